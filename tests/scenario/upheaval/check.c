/* The invariants of docs/architecture.md, held against what buyers were told and what SQL has. */
#include "history.h"

#define REQUIRE(condition, invariant, ...)                                 \
    do {                                                                   \
        if (!(condition))                                                  \
            return text("invariant %d: %s", invariant, text(__VA_ARGS__)); \
    } while (0)

static bool is(const char *state, const char *name)
{
    return strcmp(state, name) == 0;
}

static const char *check_reply(const Event *event)
{
    const Response reply = event->reply;
    if (reply.status == 0 || reply.status / 100 == 2 || is(reply.code, "unavailable"))
        return NULL;
    if (event->act != ACT_BUY) {
        REQUIRE(event->act != ACT_READ && is(reply.code, "wrong_state"), 4, "%s got %s",
                event->win->id, reply.body);
        return NULL;
    }
    REQUIRE(event->wish->sale == SCARCE &&
                (is(reply.code, "sold_out") || is(reply.code, "not_enough_stock") ||
                 is(reply.code, "limit_reached")),
            5, "a buy got %s", reply.body);
    return NULL;
}

/* `win->state` is final by now. */
static const char *check_promise(const Event *event)
{
    const Win *win = event->win;
    const char *shown = event_state(event);
    const bool done = event->reply.status / 100 == 2;
    REQUIRE(win->wish == event->wish, 6, "%s was given out twice", win->id);
    REQUIRE(!is(shown, "failed") || is(win->state, "failed"), 4, "%s read failed, and is %s",
            win->id, win->state);
    REQUIRE(!state_is_stored(shown) || state_is_stored(win->state), 3, "%s read %s, and is %s",
            win->id, shown, win->state);
    REQUIRE(event->act != ACT_PAY || !done || is(win->state, "paid"), 7, "%s was paid, and is %s",
            win->id, win->state);
    REQUIRE(event->act != ACT_CANCEL || !done || is(win->state, "cancelled"), 2,
            "%s was cancelled, and is %s", win->id, win->state);
    return NULL;
}

static const char *check_stays_failed(const History *history, const Event *failure)
{
    EACH (Event, later, &history->events) {
        REQUIRE(later->win != failure->win || later->act != ACT_READ ||
                    later->sent_ms <= failure->answered_ms || !is(event_state(later), "queued"),
                4, "%s read failed, and then queued", later->win->id);
    }
    return NULL;
}

static const char *check_events(const History *history)
{
    EACH (Event, event, &history->events) {
        const char *broken = check_reply(event);
        if (!broken && event->win)
            broken = check_promise(event);
        if (!broken && is(event_state(event), "failed"))
            broken = check_stays_failed(history, event);
        if (broken)
            return broken;
    }
    return NULL;
}

/* Only a buyer who knows an order's id can pay, so the wins hold every paid unit. */
static const char *check_wins(History *history, bool may_lose, int64_t *paid_units)
{
    int64_t scarce_units[BUYERS] = { 0 };
    EACH (Win, win, &history->wins) {
        const Wish *wish = win->wish;
        REQUIRE(!is(win->state, "queued"), 4, "%s stays queued", win->id);
        REQUIRE(may_lose || !is(win->state, "failed"), 3, "%s was lost", win->id);
        const int64_t paid = is(win->state, "paid") ? wish->quantity : 0;
        paid_units[wish->sale] += paid;
        history->spent[wish->buyer] += paid * PRICE;
        scarce_units[wish->buyer] += wish->sale == SCARCE ? paid : 0;
        REQUIRE(scarce_units[wish->buyer] <= SCARCE_CAP, 1, "%s passes the cap", win->id);
    }
    REQUIRE(paid_units[SCARCE] <= SCARCE_STOCK, 1, "%d units were sold", (int)paid_units[SCARCE]);
    return NULL;
}

static const char *check_records(History *history, const int64_t *paid_units)
{
    Shop *shop = history->shop;
    const int64_t stocks[SALE_COUNT] = { SCARCE_STOCK, AMPLE_STOCK };
    for (size_t i = 0; i < SALE_COUNT; i++) {
        const Listing sale = history->sales[i];
        const int64_t free = listing_figure(shop, sale, "free");
        REQUIRE(free + paid_units[i] == stocks[i], 2, "sale %s has %d free and %d paid", sale.id,
                (int)free, (int)paid_units[i]);
        REQUIRE(!shop_sql_int(shop,
                              "SELECT 1 FROM orders WHERE sale_id = %s"
                              " GROUP BY buyer_id, key_hash HAVING COUNT(*) > 1",
                              sale.id),
                6, "one key made two orders in sale %s", sale.id);
    }
    for (size_t i = 0; i < BUYERS; i++)
        REQUIRE(balance_of(shop, history->buyers[i]) == CREDIT - history->spent[i], 7,
                "the balance of buyer %s is wrong", history->buyers[i].id);
    const Outcome audit = shop_command(shop, NULL, "audit");
    return audit.status ? text("audit: %s%s", audit.out, audit.err) : NULL;
}

const char *history_check(History *history, bool may_lose)
{
    history_finish(history);
    shop_wait_until_drained(history->shop);
    WAIT_UNTIL(!shop_sql_int(history->shop, "SELECT 1 FROM orders WHERE state = 'unpaid'"
                                            " UNION ALL SELECT 1 FROM effects"));
    history_read_all(history);

    int64_t paid_units[SALE_COUNT] = { 0 };
    const char *broken = check_events(history);
    broken = broken ? broken : check_wins(history, may_lose, paid_units);
    return broken ? broken : check_records(history, paid_units);
}
