/*
 * The worker is a few jobs that take turns on one thread. Each step of a job is short and bounded,
 * and keeps all that matters in SQL or Redis, so the process may be killed at any instant.
 */
#pragma once

#include "id_set.h"
#include "store/store.h"

typedef struct {
    Store store;
    const char *name;       /* The holder of its leases. A restarted worker has the same one. */
    IdSet busy_products;    /* Those whose lists may hold work. */
    IdSet suspect_products; /* Those with a sale about which Redis and SQL may disagree. */
} Worker;

typedef struct {
    const char *name;
    int64_t every_ms;  /* In whole tenths of a second. */
    size_t state_size; /* Each step gets the same zeroed state of this size. */

    /* May lower `*again_in_ms`, which starts as `every_ms`. After an error it runs again soon. */
    Error (*step)(Worker *worker, void *state, int64_t *again_in_ms);

    bool wakes;                 /* Also runs whenever Redis announces work. */
    void (*close)(void *state); /* Optional. */
} Job;
