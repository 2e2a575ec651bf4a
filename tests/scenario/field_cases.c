/* Failures that other shops have met. A death between stock and queue is in crashes.c. */
#include "harness/harness.h"

#include <stdlib.h>

static Request order_action(Person caller, const char *order_id, const char *action)
{
    return (Request){ .method = "POST",
                      .path = text("/api/orders/%s/%s", order_id, action),
                      .token = caller.token };
}

Scenario(field_cases, many_buyers_race_for_ten_units)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':10");
    cr_assert_eq(count_status(buy_at_once(shop, sale, 300), 202), 10);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 10);
    ASSERT_AUDIT(shop);
}

Scenario(field_cases, an_odd_quantity_moves_no_stock)
{
    static const char *const quantities[] = {
        "-1",  "0",    "1.5",  "\"1\"", "9223372036854775808",
        "1e0", "true", "null", "[1]",   "4294967297",
    };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5");
    const Person buyer = shop_buyer(shop);
    for (size_t i = 0; i < COUNT_OF(quantities); i++) {
        const Response reply =
            api_post(shop, buyer, sale.orders_path, json("{'quantity':%s}", quantities[i]));
        ASSERT_CONTAINS(response_text(ASSERT_PROBLEM(reply, 400, "bad_input"), "detail"),
                        "quantity");
    }
    ASSERT_PROBLEM(api_post(shop, buyer, sale.orders_path, json("{'quantity':6}")), 409,
                   "not_enough_stock");
    ASSERT_STATUS(api_post(shop, buyer, sale.orders_path, json("{'quantity':5}")), 202);
    ASSERT_AUDIT(shop);
}

Scenario(field_cases, a_hundred_clicks_take_one_unit_while_the_worker_is_stopped)
{
    enum { CLICKS = 100 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':50,'per_buyer':1");
    const Person buyer = shop_buyer(shop);

    shop_pause_worker(shop);
    const Responses replies = api_send_copies(shop, buy_request(buyer, sale), CLICKS);
    cr_assert_eq(count_status(replies, 202), 1);
    cr_assert_eq(count_code(replies, "limit_reached"), CLICKS - 1);

    shop_resume_worker(shop);
    shop_wait_until_drained(shop);
    ASSERT_PROBLEM(buy(shop, buyer, sale), 409, "limit_reached");
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 1);
    ASSERT_AUDIT(shop);
}

Scenario(field_cases, a_second_worker_sells_nothing_twice)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    Program *second = program_start(
        (Launch){ .arguments = ARGUMENTS(program_path("seckill-worker"), "--dir", shop->dir) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1000");

    cr_assert_eq(count_status(buy_at_once(shop, sale, 1500), 202), 1000);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 1000);
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 1000);
    ASSERT_AUDIT(shop);
    program_stop(second);
}

Scenario(field_cases, a_cancelled_unit_is_sold_again_by_every_backend)
{
    enum { ROUNDS = 4, SOLD_WITHIN_MS = 1000, SHOWN_WITHIN_MS = 3000 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    const char *order_id = buy_unpaid(shop, buyer, sale);

    /* Each round, every backend first learns that the sale is sold out. */
    for (int round = 0; round < ROUNDS; round++) {
        const size_t crowd = 20 + (size_t)round;
        cr_assert_eq(count_code(buy_at_once(shop, sale, crowd), "sold_out"), crowd);
        order_cancel(shop, buyer, order_id);
        Response again;
        WAIT_WITHIN(SOLD_WITHIN_MS, (again = buy(shop, buyer, sale)).status == 202);
        order_await(shop, buyer, order_id = response_text(again, "id"), "unpaid");
    }

    WAIT_UNTIL(listing_is(shop, sale, "all_held"));
    order_cancel(shop, buyer, order_id);
    WAIT_WITHIN(SHOWN_WITHIN_MS, listing_available(shop, sale) == 1);
    ASSERT_AUDIT(shop);
}

Scenario(field_cases, cancel_expiry_and_refund_at_once_return_a_unit_once)
{
    enum { ORDERS = 30, ACTIONS = 3 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':%d,'pay_within_s':1", ORDERS);
    const Person *buyers = shop_buyers(shop, ORDERS), merchant = shop_merchant(shop);
    const Responses wins = api_send_all(shop, buy_requests(buyers, ORDERS, sale), ORDERS);
    shop_wait_until_drained(shop);

    /* The orders are taken one by one across their deadline, so that each event wins some. */
    const int64_t due_ms = shop_sql_int(shop, "SELECT MIN(created_at) FROM orders") + SECOND_MS;
    for (int64_t i = 0; i < ORDERS; i++) {
        WAIT_UNTIL(clock_now_ms() >= due_ms + (i - ORDERS / 3) * 30);
        const char *order_id = response_text(wins.items[i], "id");
        const Request actions[ACTIONS] = { order_action(buyers[i], order_id, "cancel"),
                                           order_action(merchant, order_id, "cancel"),
                                           order_action(merchant, order_id, "refund") };
        cr_assert_eq(count_status(api_send_all(shop, actions, ACTIONS), 503), 0);
    }

    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 0);
    WAIT_UNTIL(listing_available(shop, sale) == ORDERS);
    cr_assert_eq(count_status(buy_at_once(shop, sale, ORDERS + 1), 202), ORDERS);
    ASSERT_AUDIT(shop);
}

Scenario(field_cases, a_sale_opens_at_one_instant_in_every_time_zone)
{
    /* On this day New York repeats the hour from 1:00 to 2:00. */
    static const char *const spellings[] = { "2040-11-04T01:30:00-05:00",
                                             "2040-11-04T02:30:00-04:00",
                                             "2040-11-04T14:30:00+08:00", "2040-11-04T06:30:00Z" };
    setenv("TZ", "ACST-9:30", true);
    Shop *shop = shop_start((ShopOptions){ 0 });
    Listing sale = { 0 };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        sale = shop_open_sale(shop, "'price':100,'stock':1,'opens_at':'%s'", spellings[i]);
        cr_assert_str_eq(response_text(api_get(shop, ANYONE, sale.path), "opens_at"),
                         "2040-11-04T06:30:00Z");
    }

    const Response ambiguous =
        api_post(shop, shop_merchant(shop), text("/api/products/%s/sales", sale.product_id),
                 json("{'price':100,'stock':1,'opens_at':'2040-11-04T01:30:00'}"));
    ASSERT_CONTAINS(response_text(ASSERT_PROBLEM(ambiguous, 400, "bad_input"), "detail"), "offset");
}

Scenario(field_cases, a_script_cannot_buy_before_the_opening_or_after_the_close)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_buyer(shop);
    const Listing later =
        shop_open_sale(shop, "'price':1,'stock':1,'opens_at':'%s'", time_in(HOUR_MS));
    ASSERT_PROBLEM(buy(shop, buyer, later), 409, "not_open");
    cr_assert(listing_is(shop, later, "upcoming"));

    const int64_t opens_at_ms = clock_now_ms() + SECOND_MS;
    const Listing soon =
        shop_open_sale(shop, "'price':1,'stock':1000,'opens_at':'%s'", time_in(SECOND_MS));
    Response first;
    WAIT_UNTIL(strcmp((first = buy(shop, buyer, soon)).code, "not_open") != 0);
    ASSERT_STATUS(first, 202);
    cr_assert_geq(clock_now_ms(), opens_at_ms);

    ASSERT_OK(reschedule(shop, soon, "'closes_at':'%s'", time_in(SECOND_MS)));
    WAIT_UNTIL(listing_is(shop, soon, "closed"));
    ASSERT_PROBLEM(buy(shop, buyer, soon), 409, "closed");
    ASSERT_AUDIT(shop);
}
