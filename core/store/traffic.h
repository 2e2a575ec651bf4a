/* Counts of replies, which every process of every host adds to one record in Redis. */
#pragma once

#include "store/store.h"

enum { LATENCY_BUCKETS = 12 };

/* The longest time that each bucket holds. The last holds all that is slower. */
extern const int64_t latency_bounds_ms[LATENCY_BUCKETS];

typedef struct {
    int64_t replies[ERROR_COUNT];
    int64_t latencies[LATENCY_BUCKETS];
    int64_t total_ms;
} Traffic;

void traffic_count(Traffic *traffic, ErrorCode code, int64_t took_ms);

/* Sending a `reporter`'s latest `number` again adds nothing. */
Call traffic_add_call(Arena *arena, const char *pool, Traffic traffic, int64_t reporter,
                      int64_t number);

/* Fills in one of `sums` for each of `pools`. */
MUST_CHECK Error traffic_read(Store *store, const char *const *pools, size_t count, Traffic *sums);
