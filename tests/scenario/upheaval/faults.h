/* What can go wrong, as a table. Buyers go on buying while a fault begins, lasts and ends. */
#pragma once

#include "../harness/cluster.h"
#include "history.h"

typedef struct {
    History history;
    Cluster cluster; /* Without a `dir` for a shop on one host. */
    int primary, replica;
    const char *redis_copy;
} World;

/* A round has at most one fault of each group. They begin in this order, and end in it. */
typedef enum { IN_LIST, IN_REDIS, IN_WORKER, IN_POOLS, IN_POSTGRES, IN_ALL, GROUP_COUNT } Group;

typedef enum { ON_BOTH, ON_ONE_HOST, ON_CLUSTER } Setup;

typedef struct Fault Fault;
typedef void FaultStep(World *world, const Fault *fault);

struct Fault {
    const char *name;
    Group group;
    Setup setup;
    FaultStep *begin, *end; /* Either may be NULL. */
    const char *subject;    /* A role, or a fault_point. */
    bool loses;             /* Redis loses data, so queued claims may fail. */
};

/* Ends with an empty row. */
extern const Fault faults[];
