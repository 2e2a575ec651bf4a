/* Holds Redis against SQL, and rebuilds each sale that is missing, behind, or of another epoch. */
#pragma once

#include "store/store.h"

/*
 * Looks at up to `limit` sales with ids after `*after_id` and up to `last_id`, and moves
 * `*after_id` on; to 0 when none is left. Fails if another worker is rebuilding one of them.
 */
MUST_CHECK Error repair_sales(Store *store, const char *worker, int64_t *after_id, int64_t last_id,
                              int64_t limit);

/* Marks the start and the end of a pass over all sales. At the end, these tags count as loaded. */
MUST_CHECK Error repair_mark(Store *store, uint64_t tags, bool is_end);
