/* The scenario's own Redis Cluster, with replicas, and PostgreSQL, from deploy/example/data. */
#pragma once

#include "sales.h"

#define EXAMPLE_FOLDER SECKILL_SOURCE_DIR "/deploy/example"

/* Nodes count from 1. */
enum { CLUSTER_NODES = 6, CLUSTER_SHARDS = 3 };

typedef struct {
    const char *dir, *address, *password;
} Cluster;

/*
 * A loopback address that is this scenario's alone, so that fixed ports on it are free. It also
 * opens the scenario's folder to PostgreSQL's user.
 */
const char *cluster_address(void);

Cluster cluster_start(void);

/* The lines of seckill.ini that name both. */
const char *cluster_settings(Cluster cluster);

/* A running shop whose settings name both. */
Shop *cluster_open_shop(Cluster cluster, ShopOptions options);

/* What redis-cli prints, with every right. */
#define cluster_ask(cluster, node, ...) cluster_ask_from(cluster, node, ARGUMENTS(__VA_ARGS__))
const char *cluster_ask_from(Cluster cluster, int node, const char *const *words);

/* The key of a sale's state. */
const char *cluster_key_of(Listing sale);

/* The primary that has the sale, and its replica, once each node that is asked knows its place. */
int cluster_primary_of(Cluster cluster, Listing sale);
int cluster_replica_of(Cluster cluster, int primary);
bool cluster_leads(Cluster cluster, int node);

pid_t cluster_pid(Cluster cluster, int node);

/* Each returns when it is done. */
void cluster_kill(Cluster cluster, int node);
void cluster_revive(Cluster cluster, int node);
void cluster_crash_postgres(Cluster cluster);
void cluster_revive_postgres(Cluster cluster);

/* Whether a replica may follow its primary. What it has missed is lost if it takes over. */
void cluster_link(Cluster cluster, int replica, bool linked);
