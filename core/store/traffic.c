#include "store/traffic.h"

#include <inttypes.h>

enum { TRAFFIC_TAG = 0, COUNTERS = ERROR_COUNT + LATENCY_BUCKETS + 1 };

const int64_t latency_bounds_ms[LATENCY_BUCKETS] = { 2,   5,   10,   25,   50,    100,
                                                     250, 500, 1000, 2500, 10000, INT64_MAX };

void traffic_count(Traffic *traffic, ErrorCode code, int64_t took_ms)
{
    size_t bucket = 0;
    while (took_ms > latency_bounds_ms[bucket])
        bucket++;
    traffic->replies[code]++;
    traffic->latencies[bucket]++;
    traffic->total_ms += took_ms;
}

typedef struct {
    const char *name; /* In Redis. It says what it counts, and so outlasts an upgrade. */
    int64_t *amount;
} Counter;

static Counter counter_at(Arena *arena, const char *pool, Traffic *traffic, size_t place)
{
    if (place < ERROR_COUNT)
        return (Counter){ arena_printf(arena, "%s:%s", pool, error_rows[place].name),
                          &traffic->replies[place] };
    place -= ERROR_COUNT;
    if (place < LATENCY_BUCKETS)
        return (Counter){ arena_printf(arena, "%s:%" PRId64 "ms", pool, latency_bounds_ms[place]),
                          &traffic->latencies[place] };
    return (Counter){ arena_printf(arena, "%s:total_ms", pool), &traffic->total_ms };
}

Call traffic_add_call(Arena *arena, const char *pool, Traffic traffic, int64_t reporter,
                      int64_t number)
{
    Call call = call_of(arena, "add_traffic", TRAFFIC_TAG);
    call_key(&call, "traffic", 0);
    call_key(&call, "reporter", reporter);
    call_add_int(&call, number);
    for (size_t place = 0; place < COUNTERS; place++) {
        const Counter counter = counter_at(arena, pool, &traffic, place);
        if (*counter.amount) {
            call_add(&call, str_of(counter.name));
            call_add_int(&call, *counter.amount);
        }
    }
    return call;
}

static int64_t amount_of(Reply record, const char *name)
{
    size_t field = 0;
    while (field < record.count && !str_is(record.items[field].text, name))
        field += 2;
    return reply_int(reply_item(record, field + 1));
}

Error traffic_read(Store *store, const char *const *pools, size_t count, Traffic *sums)
{
    Call call = call_of(store->arena, "traffic", TRAFFIC_TAG);
    call_key(&call, "traffic", 0);
    TRY(redis_run(store->redis, &call, 1));
    for (size_t pool = 0; pool < count; pool++) {
        for (size_t place = 0; place < COUNTERS; place++) {
            const Counter counter = counter_at(store->arena, pools[pool], &sums[pool], place);
            *counter.amount = amount_of(call.reply, counter.name);
        }
    }
    return OK;
}
