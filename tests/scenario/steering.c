/* A merchant changes a sale while it runs. */
#include "harness/harness.h"

Scenario(steering, a_pause_a_new_window_and_a_close_are_in_force_when_answered)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_buyer(shop), merchant = shop_merchant(shop);
    const Listing sale =
        shop_open_sale(shop, "'price':100,'stock':10,'opens_at':'%s'", time_in(HOUR_MS));
    shop_pause_worker(shop);

    ASSERT_PROBLEM(buy(shop, buyer, sale), 409, "not_open");
    ASSERT_OK(reschedule(shop, sale, "'opens_in_s':0"));
    ASSERT_STATUS(buy(shop, buyer, sale), 202);
    ASSERT_OK(reschedule(shop, sale, "'paused':true"));
    ASSERT_PROBLEM(buy(shop, buyer, sale), 409, "paused");
    ASSERT_OK(reschedule(shop, sale, "'paused':false,'opens_at':null"));
    ASSERT_STATUS(buy(shop, buyer, sale), 202);
    ASSERT_PROBLEM(reschedule(shop, sale, "'opens_in_s':60,'closes_at':'%s'", time_in(0)), 400,
                   "bad_input");
    ASSERT_CONTAINS(reschedule(shop, sale, "'price':1").body, "price is not a field");
    ASSERT_OK(api_post(shop, merchant, text("%s/close", sale.path), NULL));
    ASSERT_PROBLEM(buy(shop, buyer, sale), 409, "closed");

    cr_assert_eq(listing_figure(shop, sale, "queued"), 2);
    cr_assert_gt(listing_figure(shop, sale, "queue_age_ms"), 0);
    cr_assert_eq(listing_figure(shop, sale, "refusals.paused"), 1);
    shop_resume_worker(shop);
    WAIT_UNTIL(listing_figure(shop, sale, "unpaid") == 2);
    ASSERT_AUDIT(shop);
}

Scenario(steering, stock_rises_and_falls_in_the_middle_of_a_rush)
{
    enum { BUYERS = 3000 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2000,'per_buyer':1");
    const char *stock_path = text("%s/stock", sale.path);
    Crowd *crowd = crowd_start(shop, buy_requests(shop_buyers(shop, BUYERS), BUYERS, sale), BUYERS);

    crowd_advance(crowd, 300);
    ASSERT_OK(restock(shop, sale, -1000));
    ASSERT_PROBLEM(restock(shop, sale, -1000), 409, "not_enough_stock");
    crowd_advance(crowd, 1500);
    const Request raise = { "POST", stock_path, shop_merchant(shop).token, json("{'change':250}"),
                            .key = "once" };
    ASSERT_OK(api_send(shop, raise));
    ASSERT_OK(api_send(shop, raise));
    ASSERT_AUDIT(shop);

    cr_assert_eq(count_status(crowd_finish(crowd), 202), 1250);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 1250);
    cr_assert_eq(shop_sql_int(shop, "SELECT stock FROM options WHERE sale_id = %s", sale.id), 1250);
    ASSERT_AUDIT(shop);
}
