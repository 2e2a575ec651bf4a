/* One process's hold on the shop's data. Only core/store speaks SQL or Redis. */
#pragma once

#include "base/secret.h"
#include "base/settings.h"
#include "store/db.h"
#include "store/redis.h"

typedef enum {
    STORE_REDIS_ONLY, /* For the rush pool. */
    STORE_EXISTING,
    STORE_CREATE, /* Also makes the secret and the database, and migrates. */
} StoreMode;

typedef struct {
    Settings settings;
    Key secret, token_key, order_key;
    Db *db;
    Redis *redis;
    Arena *arena;   /* Holds all that the store returns, until the next round. */
    int64_t now_ms; /* When the round began. */

    /* Left by a transaction, for its caller to act on after the commit. */
    int64_t changed_sale_id; /* The last sale that got an effect. */
    bool revoked;

    Arena round, lasting;
} Store;

/* Works in the current directory. `store` must not move; close it also after a failure. */
MUST_CHECK Error store_open(Store *store, StoreMode mode);
void store_close(Store *store);

/* Starts a request or a batch: ends the last one's memory, and reads the clock. */
void store_next_round(Store *store);

/* OK once SQL answers and Redis holds all that buying needs. */
MUST_CHECK Error store_check_ready(Store *store);
