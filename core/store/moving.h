/* The steps that take a stopped shop from SQLite to PostgreSQL. */
#pragma once

#include "store/store.h"

/* Finds a wrong URL before anything has changed. */
MUST_CHECK Error moving_check_target(Arena *arena, const char *url);

/* Commits all queued claims. `*drained` stays false while a stopped worker's lease lasts. */
MUST_CHECK Error moving_drain(Store *store, bool *drained);

MUST_CHECK Error moving_copy(Store *store, const char *url);
