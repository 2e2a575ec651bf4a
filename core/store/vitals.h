/* How the shop's data is faring, for the metrics and the doctor. Nothing here writes. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t lists, claims; /* That wait for the worker. */
    int64_t oldest_ms;
    int64_t unloaded_tags;
} ListVitals;

MUST_CHECK Error vitals_of_lists(Store *store, ListVitals *vitals);

/* Of the primaries, together. */
typedef struct {
    int64_t memory_size;
    int64_t fullest_percent; /* Of `maxmemory`; 0 where there is none. */
    int64_t skew_ms;         /* The clock that is farthest from ours. */
} RedisVitals;

MUST_CHECK Error vitals_of_redis(Store *store, RedisVitals *vitals);

/* A row for each channel that has calls to make: `channel`, `due`, `oldest_ms`, `stuck`. */
Rows vitals_of_outbox(Store *store);

/* Rows of `state` and `orders`. */
Rows vitals_of_orders(Store *store);

/* Effects that Redis has not been told of. */
int64_t vitals_waiting_effects(Store *store);

/* By how much the most overdue order has passed its deadline. */
int64_t vitals_overdue_ms(Store *store);

int64_t vitals_unreadable_entries(Store *store);

/* These two are for PostgreSQL only. */
int64_t vitals_database_skew_ms(Store *store);
bool vitals_database_is_durable(Store *store);
