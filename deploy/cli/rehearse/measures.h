/* Counts and times of the requests, in all and over time. */
#pragma once

#include "rehearse/browsers.h"
#include "rehearse/script.h"

typedef enum {
    KIND_PAGE,
    KIND_STATUS,
    KIND_ACCEPTED,
    KIND_SOLD_OUT,
    KIND_OTHER,
    KIND_LIMITED,
    KIND_FAILED, /* A 5xx, or no reply. */
    KIND_COUNT
} ReplyKind;

typedef enum {
    TOPIC_FILE,
    TOPIC_PAGE_DATA,
    TOPIC_SIGN_UP,
    TOPIC_STATUS,
    TOPIC_BUY,
    TOPIC_PLACE,
    TOPIC_ORDER,
    TOPIC_BOT,
    TOPIC_COUNT
} Topic;

/* Each doubling has 16 buckets, so a percentile is at most 6% too high. */
enum { BUCKET_BITS = 4, BUCKET_COUNT = 32 << BUCKET_BITS };

typedef struct {
    int64_t count, max_us;
    uint32_t buckets[BUCKET_COUNT];
} Histogram;

typedef struct {
    Histogram whole;   /* From the intended start until the reply was read. */
    Histogram in_shop; /* From sending until the reply arrived. */
    Histogram own;     /* The rest, for which the rehearsal is to blame. */
} Timings;

typedef struct {
    int64_t replies[KIND_COUNT];
    int64_t bytes_in, bytes_out; /* As the shop sees them. */
    Timings timings;             /* Of people, not of bots. */
} Period;

typedef struct {
    Period total, *periods;
    size_t period_count, period_max; /* Those in use, and the index of the last there is. */
    int64_t period_us;
    Timings topics[TOPIC_COUNT];
    int64_t failures[TOPIC_COUNT];
} Measures;

void measures_open(Measures *measures, Arena *arena, const Script *script);
void measures_add(Measures *measures, const Fetch *fetch, Topic topic, ReplyKind kind,
                  int64_t now_us);

int64_t period_replies(const Period *period);

/* 0 for an empty histogram. */
int64_t histogram_percentile_us(const Histogram *histogram, double percent);
