#include "rehearse/measures.h"

#include <sys/param.h>

enum { PERIODS_PER_DAY = 90, PERIOD_STEP_US = 250000 };

static size_t bucket_of(uint32_t value)
{
    const int shift = MAX(31 - __builtin_clz(value | 1) - BUCKET_BITS, 0);
    return ((size_t)shift << BUCKET_BITS) + (value >> shift);
}

static int64_t highest_in(size_t bucket)
{
    const size_t shift = MAX(bucket >> BUCKET_BITS, 1) - 1;
    return (int64_t)((bucket - (shift << BUCKET_BITS) + 1) << shift) - 1;
}

static void histogram_add(Histogram *histogram, int64_t value_us)
{
    histogram->buckets[bucket_of((uint32_t)MIN(MAX(value_us, 0), UINT32_MAX))]++;
    histogram->max_us = MAX(histogram->max_us, value_us);
    histogram->count++;
}

int64_t histogram_percentile_us(const Histogram *histogram, double percent)
{
    int64_t seen = 0;
    size_t bucket = 0;
    while ((double)(seen += histogram->buckets[bucket]) * 100 < (double)histogram->count * percent)
        bucket++;
    return MIN(highest_in(bucket), histogram->max_us);
}

static void timings_add(Timings *timings, const Fetch *fetch, int64_t now_us)
{
    const int64_t whole_us = now_us - fetch->due_us,
                  in_shop_us = fetch->arrived_us - fetch->sent_us;
    histogram_add(&timings->whole, whole_us);
    histogram_add(&timings->in_shop, in_shop_us);
    histogram_add(&timings->own, whole_us - in_shop_us);
}

void measures_open(Measures *measures, Arena *arena, const Script *script)
{
    *measures = (Measures){
        .period_us = roundup(script->closes_us / PERIODS_PER_DAY, PERIOD_STEP_US),
    };
    measures->periods = ARENA_NEW(arena, Period, script->ends_us / measures->period_us + 1);
    measures->period_max = (size_t)(script->ends_us / measures->period_us);
}

static Period *period_at(Measures *measures, int64_t instant_us)
{
    const size_t index =
        MIN((size_t)(MAX(instant_us, 0) / measures->period_us), measures->period_max);
    measures->period_count = MAX(measures->period_count, index + 1);
    return &measures->periods[index];
}

void measures_add(Measures *measures, const Fetch *fetch, Topic topic, ReplyKind kind,
                  int64_t now_us)
{
    Period *const counted_in[] = { &measures->total, period_at(measures, fetch->arrived_us) };
    for (size_t i = 0; i < COUNT_OF(counted_in); i++) {
        counted_in[i]->replies[kind]++;
        counted_in[i]->bytes_in += (int64_t)fetch->sent_size;
        counted_in[i]->bytes_out += (int64_t)fetch->received_size;
    }
    measures->failures[topic] += kind == KIND_FAILED;
    timings_add(&measures->topics[topic], fetch, now_us);
    if (topic != TOPIC_BOT) {
        timings_add(&measures->total.timings, fetch, now_us);
        timings_add(&period_at(measures, fetch->due_us)->timings, fetch, now_us);
    }
}

int64_t period_replies(const Period *period)
{
    int64_t sum = 0;
    for (ReplyKind kind = 0; kind < KIND_COUNT; kind++)
        sum += period->replies[kind];
    return sum;
}
