/* The products' lists in Redis, as the worker sees them. */
#pragma once

#include "store/store.h"

typedef struct {
    uint64_t unloaded_tags; /* One bit for each tag that lacks its marker. */
    uint64_t silent_tags;   /* And for each whose shard has not answered. */
    Buffer products;        /* The int64_t ids of those whose lists hold work. */
} Survey;

/* The head of one product's list, on its way into SQL. */
typedef struct {
    int64_t product_id;
    int64_t claims_max;
    Reply entries;

    /* How far intake came. */
    size_t entries_done;
    int64_t claims_done;
    Str rest;     /* Of an entry that was only begun. */
    bool suspect; /* Redis disagreed with SQL about one of the product's sales. */

    bool has_more;
} Range;

/* Even with an error, `survey` holds what the shards that answered have said. */
MUST_CHECK Error queue_survey(Store *store, Survey *survey);

/* Fills in `entries`, for each product whose lease `worker` has or can take. */
MUST_CHECK Error queue_peek(Store *store, const char *worker, Range *ranges, size_t count);

/* Drops what intake has committed, and fills in `has_more`. */
MUST_CHECK Error queue_trim(Store *store, const char *worker, Range *ranges, size_t count);

/* The claims that wait in a product's list, and the age of the oldest. */
MUST_CHECK Error queue_backlog(Store *store, int64_t product_id, int64_t *claims, int64_t *age_ms);
