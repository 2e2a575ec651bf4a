#include "meter.h"

#include "base/clock.h"
#include "base/stop.h"

#include <sodium.h>

/* A blocking process must not spend its time waiting for a Redis that is frozen. */
enum { REPORT_EVERY_MS = 900, RETRY_MS = 5000 };

void meter_count(Meter *meter, ErrorCode code, int64_t took_ms)
{
    traffic_count(&meter->counting, code, took_ms);
    meter->has_counted = true;
}

static void begin_report(Meter *meter)
{
    if (!meter->reporter)
        meter->reporter = (int64_t)randombytes_random() << 31 | randombytes_random() | 1;
    meter->reporting = meter->counting;
    meter->counting = (Traffic){ 0 };
    meter->has_counted = false;
    meter->is_unconfirmed = true;
    meter->report_number++;
}

void meter_add_call(Meter *meter, Pool pool, Buffer *calls)
{
    if (!(meter->has_counted || meter->is_unconfirmed) ||
        (clock_steady_ms() < meter->due_ms && !stop_requested()))
        return;
    if (!meter->is_unconfirmed)
        begin_report(meter);
    meter->calls = calls;
    meter->place = BUFFER_COUNT(calls, Call);
    const Call call = traffic_add_call(calls->arena, pool_names[pool], meter->reporting,
                                       meter->reporter, meter->report_number);
    *BUFFER_PUSH(calls, Call) = call;
}

void meter_take_reply(Meter *meter, const Buffer *calls)
{
    if (meter->calls != calls)
        return;
    meter->calls = NULL;
    meter->is_unconfirmed = BUFFER_ITEMS(calls, Call)[meter->place].error.code != ERR_NONE;
    meter->due_ms = clock_steady_ms() + (meter->is_unconfirmed ? RETRY_MS : REPORT_EVERY_MS);
}

void meter_report(Meter *meter, Pool pool, Redis *redis)
{
    Arena arena = { 0 };
    Buffer calls = { .arena = &arena };
    meter_add_call(meter, pool, &calls);
    const Error kept_in_the_call =
        redis_run(redis, BUFFER_ITEMS(&calls, Call), BUFFER_COUNT(&calls, Call));
    (void)kept_in_the_call;
    meter_take_reply(meter, &calls);
    arena_close(&arena);
}
