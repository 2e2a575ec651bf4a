/* Holds Redis against SQL, and rebuilds each sale that is missing, behind, or of another epoch. */
#pragma once

#include "store/store.h"

/* A walk over the sales with ids after `after_id`, and up to `last_id`. */
typedef struct {
    const char *worker;
    int64_t after_id, last_id; /* `after_id` moves on; to 0 when no sale is left. */
    uint64_t skipped_tags;     /* It passes over their sales. */
    uint64_t missed_tags;      /* Their shard was silent, or another worker is rebuilding. */
    bool found_most_wrong;     /* In the last step, so the next spares a look. */
} RepairWalk;

/* Looks at the next `limit` sales. */
MUST_CHECK Error repair_sales(Store *store, RepairWalk *walk, int64_t limit);

/* The order of a pass: sets of tags, which together are all. */
typedef struct {
    uint64_t stages[8];
    size_t count;
} RepairPlan;

/* A tag sells once it is marked, so those lead whose open sales were last bought or opened. */
RepairPlan repair_plan(Store *store, uint64_t unloaded_tags);

/* Marks the start and the end of a pass over all sales. At the end, these tags count as loaded. */
MUST_CHECK Error repair_mark(Store *store, const char *worker, uint64_t tags, bool is_end);
