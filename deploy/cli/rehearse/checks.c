/* Each check counts only what a reply proves, so that a slow machine raises no false alarm. */
#include "rehearse/checks.h"

#include "rehearse/agenda.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* The shop counts whole milliseconds, and on another clock. */
#define CLOCK_SLACK_US (20 * MILLISECOND_US)

typedef struct {
    int64_t paid, lost, second_units, too_early, too_late;
} Sightings;

static Sightings count_sightings(const Script *script, const SeenOrder *orders, size_t count)
{
    Sightings seen = { 0 };
    for (const SeenOrder *order = orders; order < orders + count; order++) {
        seen.paid += order->paid_us != 0;
        seen.lost +=
            order->state == ORDER_FAILED || (order->paid_us && order->state == ORDER_EXPIRED);
        seen.second_units += order->is_second_unit;
        seen.too_early += order->given_us < script->opens_us - CLOCK_SLACK_US;
        seen.too_late += order->paid_us && order->paid_us > order->pay_by_us + CLOCK_SLACK_US;
    }
    return seen;
}

/* An order that read as unpaid holds its unit from then until `pay_by`, or for good once paid. */
static int64_t most_held_at_once(Arena *arena, const SeenOrder *orders, size_t count)
{
    static int taken = 1, returned = -1;
    Agenda changes = { .heap = { .arena = arena } };
    for (const SeenOrder *order = orders; order < orders + count; order++) {
        const int64_t until_us = order->pay_by_us - CLOCK_SLACK_US;
        if (!order->unpaid_us || (!order->paid_us && until_us <= order->unpaid_us))
            continue;
        agenda_add(&changes, order->unpaid_us, &taken);
        if (!order->paid_us)
            agenda_add(&changes, until_us, &returned);
    }
    int64_t held = 0, most = 0;
    while (changes.heap.len) {
        held += *(const int *)agenda_take(&changes);
        most = MAX(most, held);
    }
    return most;
}

static int compare_ids(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static int64_t repeated_ids(Arena *arena, const SeenOrder *orders, size_t count)
{
    const char **ids = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = orders[i].id;
    qsort(ids, count, sizeof *ids, compare_ids);
    int64_t repeats = 0;
    for (size_t i = 1; i < count; i++)
        repeats += strcmp(ids[i - 1], ids[i]) == 0;
    return repeats;
}

static Check check(Arena *arena, const char *promise, int64_t count, const char *of_what)
{
    return (Check){ promise,
                    count > 0 ? arena_printf(arena, "%s: %" PRId64, of_what, count) : NULL };
}

int checks_make(Check checks[CHECK_COUNT], Arena *arena, const Script *script, const Play *play,
                const Books *books)
{
    const SeenOrder *orders = BUFFER_ITEMS(&play->orders, SeenOrder);
    const size_t count = BUFFER_COUNT(&play->orders, SeenOrder);
    const Sightings seen = count_sightings(script, orders, count);
    const bool said_sold_out =
        script->mode == MODE_RUSH && play->measures.total.replies[KIND_SOLD_OUT];
    const int64_t unsold = said_sold_out ? script->stock - (int64_t)count - play->failed_buys : 0;

    const Check made[CHECK_COUNT] = {
        check(arena, "No more units were held than the stock",
              most_held_at_once(arena, orders, count) - script->stock, "units over the stock"),
        check(arena, "Nobody got a second unit", seen.second_units, "second units"),
        check(arena, "\"Sold out\" was true", unsold, "units that nobody got"),
        check(arena, "No accepted order was lost", seen.lost, "orders lost"),
        check(arena, "No order id was given twice", repeated_ids(arena, orders, count),
              "repeated ids"),
        check(arena, "Nothing was sold before the opening, or paid after its deadline",
              seen.too_early + seen.too_late, "orders out of time"),
        check(arena, "Each accepted payment is in the records", seen.paid - books->paid_orders,
              "payments missing"),
        check(arena, "The audit finds that stock and money add up", books->audit_differences,
              "differences"),
    };
    int broken = 0;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        checks[i] = made[i];
        broken += made[i].breach != NULL;
    }
    return broken;
}
