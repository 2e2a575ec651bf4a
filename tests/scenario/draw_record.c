/* A draw's way to its record, and the record's way to a crowd. */
#include "harness/harness.h"
#include "harness/line.h"

#include "store/draws.h"
#include "store/intake.h"

/* Closing a sale before its opening takes the opening away, so this always gives the same one. */
static void open_by_closing(Shop *shop, Listing sale)
{
    ASSERT_OK(api_post(shop, shop_merchant(shop), text("%s/close", sale.path), NULL));
    ASSERT_OK(reschedule(shop, sale, "'closes_at':null"));
}

/* One turn of the worker's consumer, and of none of its other jobs. */
static void drain_by_hand(Shop *shop, Listing sale)
{
    Store *store = shop_store(shop);
    Range range = { .claims_max = 100 };
    cr_assert(str_to_int(str_of(sale.product_id), &range.product_id));
    ASSERT_DONE(queue_peek(store, "test", &range, 1));
    ASSERT_DONE(intake_commit(store, &range, 1));
    cr_assert_gt(range.claims_done, 0);
}

Scenario(draw_record, an_opening_that_returns_still_freezes_and_the_record_is_written_once)
{
    enum { CALLERS = 20 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(
        shop, "'price':1,'stock':1,'mode':'draw','public_source':'Dice','opens_at':'%s'",
        time_in(HOUR_MS));
    const char *path = text("%s/draw", sale.path);

    /* The mark reaches SQL while the opening is away, and is ignored. */
    shop_pause_worker(shop);
    enter_all(shop, shop_buyers(shop, 3), 3, sale);
    open_by_closing(shop, sale);
    ASSERT_DONE(draws_ask_to_freeze(shop_store(shop)));
    ASSERT_OK(reschedule(shop, sale, "'opens_in_s':3600"));
    drain_by_hand(shop, sale);
    open_by_closing(shop, sale);
    shop_resume_worker(shop);
    WAIT_UNTIL(response_is(api_get(shop, ANYONE, path), "state", "listed"));

    ASSERT_OK(api_post(shop, shop_merchant(shop), path, json("{'public_value':'6'}")));
    cr_assert(response_is(api_get(shop, ANYONE, path), "public_value", "6"));
    Response record;
    WAIT_UNTIL(response_is(record = api_get(shop, ANYONE, path), "state", "drawn"));
    cr_assert_eq(response_count(record, "order"), 3);

    /* Nobody reads the lists from SQL again. */
    shop_sql(shop, "DELETE FROM draw_chunks");
    for (int i = 0; i < CALLERS; i++)
        cr_assert_str_eq(ASSERT_OK(api_get(shop, ANYONE, path)).body, record.body);
    ASSERT_PROBLEM(api_get(shop, ANYONE, text("/.draw/%s/0", sale.id)), 404, "not_found");
}
