/* What the shop lets go of as time passes. */
#include "harness/harness.h"

#include "store/shrinking.h"

#include <inttypes.h>

static void set_closing(Shop *shop, Listing sale, int64_t offset_ms)
{
    ASSERT_OK(reschedule(shop, sale, "'closes_at':'%s'", time_in(offset_ms)));
}

static bool has_buyers(Shop *shop, Listing sale)
{
    return *shop_redis(shop, "KEYS", text("*:buyers:%s", sale.id));
}

Scenario(tidying, a_sale_shrinks_a_day_after_it_closes_and_grows_again_if_reopened)
{
    enum { CROWD = 1100 }; /* More than one call of a rebuild. */
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2000,'per_buyer':1");
    const Listing recent = shop_open_sale(shop, "'price':100,'stock':1");
    const Person keeper = shop_buyer(shop), leaver = shop_buyer(shop);
    Request keyed = buy_request(keeper, sale);
    keyed.key = "first";
    const char *kept = response_text(ASSERT_OK(api_send(shop, keyed)), "id");
    const char *left = buy_unpaid(shop, leaver, sale);
    buy_unpaid(shop, keeper, recent);

    /* The worker comes back after more than a day, to claims that are still queued. */
    shop_pause_worker(shop);
    cr_assert_eq(count_status(buy_at_once(shop, sale, CROWD), 202), CROWD);
    set_closing(shop, recent, -DAY_MS + HOUR_MS);
    set_closing(shop, sale, -DAY_MS - MINUTE_MS);
    bool more;
    ASSERT_DONE(shrinking_step(shop_store(shop), &more));
    cr_assert_eq(shop_sql_int(shop, "SELECT SUM(shrunk) FROM sales"), 0);
    shop_resume_worker(shop);

    WAIT_UNTIL(!strchr(shop_redis(shop, "KEYS", text("*:%s", sale.id)), '\n'));
    cr_assert(!has_buyers(shop, sale) && has_buyers(shop, recent));
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), CROWD + 2);
    cr_assert(listing_is(shop, sale, "closed"));
    ASSERT_PROBLEM(api_send(shop, keyed), 409, "closed");
    order_await(shop, keeper, kept, "unpaid");

    order_cancel(shop, leaver, left);
    cr_assert(!has_buyers(shop, sale));
    ASSERT_AUDIT(shop);
    shop_empty_redis(shop);
    WAIT_UNTIL(api_get(shop, ANYONE, "/api/ready").status == 200);
    cr_assert(!has_buyers(shop, sale) && has_buyers(shop, recent));

    shop_pause_worker(shop); /* The reply itself promises that the change is in force. */
    set_closing(shop, sale, HOUR_MS);
    ASSERT_PROBLEM(buy_patiently(shop, keeper, sale), 409, "limit_reached");
    cr_assert_str_eq(response_text(ASSERT_OK(api_send_patiently(shop, keyed)), "id"), kept);
    ASSERT_STATUS(buy_patiently(shop, leaver, sale), 202);
    shop_resume_worker(shop);
    WAIT_UNTIL(shop_count_orders(shop, sale, "unpaid") == CROWD + 2);
    ASSERT_AUDIT(shop);
}

Scenario(tidying, a_request_key_is_forgotten_after_30_days)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Person buyer = shop_buyer(shop);
    Request credit = { .path = text("/api/accounts/%s/credits", buyer.id),
                       .token = shop_admin(shop).token,
                       .body = json("{'amount':100}"),
                       .key = "old" };
    ASSERT_OK(api_send(shop, credit));
    shop_sql(shop, "UPDATE request_keys SET used_at = used_at - %" PRId64, 2 * DAY_MS);
    credit.key = "recent";
    ASSERT_OK(api_send(shop, credit));
    shop_sql(shop, "UPDATE request_keys SET used_at = used_at - %" PRId64, 29 * DAY_MS);

    WAIT_UNTIL(shop_sql_int(shop, "SELECT COUNT(*) FROM request_keys") == 1);
    ASSERT_OK(api_send(shop, credit));
    cr_assert_eq(balance_of(shop, buyer), 200);
}
