/* Plays the day against the scratch shop, and keeps what the crowd saw. */
#pragma once

#include "rehearse/measures.h"
#include "shop/order.h"

/* An order, as its owner was told of it. An instant of 0 is "never". */
typedef struct {
    const char *id;
    bool of_bot;
    OrderState state;    /* The last that was read. */
    int64_t given_us;    /* When its id came. */
    int64_t unpaid_us;   /* When it first read as unpaid. */
    int64_t pay_by_us;   /* As that reply said. */
    int64_t paid_us;     /* When the payment that was accepted had been sent. */
    bool is_second_unit; /* Its owner had already paid for one. */
} SeenOrder;

/* The counts are of people, not of bots. */
typedef struct {
    Measures measures;
    LinkCounts links;
    Buffer orders;          /* SeenOrder, in the order in which they were given. */
    int64_t answered;       /* Were told that they had a unit or a place, or that there was none. */
    int64_t last_answer_us; /* When the last of them was. */
    int64_t signed_up, signed_up_in_time;
    int64_t drawn_us;    /* When a status first said that the draw was made. */
    int64_t visit_bytes; /* Sent to one browser for the sale's page. */
    int64_t failed_buys; /* Also of bots. Each may have taken a unit. */
    int64_t own_cpu_us;
} Play;

/* Prints its progress, and returns early if a stop is requested. NULL, or the problem. */
MUST_CHECK const char *play_day(Play *play, Arena *arena, const Script *script, const Scene *scene);
