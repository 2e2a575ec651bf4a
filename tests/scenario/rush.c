/* Crowds, and what they must never cause. */
#include "harness/harness.h"

#include <sys/socket.h>
#include <unistd.h>

Scenario(rush, fifty_thousand_buyers_get_five_hundred_units)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.rush=3" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':500,'per_buyer':1");

    const Responses replies = buy_at_once(shop, sale, 50000);
    cr_assert_eq(count_status(replies, 202), 500);
    cr_assert_eq(count_code(replies, "sold_out"), 49500);

    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 500);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(DISTINCT buyer_id) FROM orders"), 500);
    WAIT_UNTIL(listing_is(shop, sale, "all_held"));
    ASSERT_AUDIT(shop);
}

Scenario(rush, a_buyer_who_races_for_every_option_gets_one_unit)
{
    enum { BUYERS = 40, OPTIONS = 4, TRIES = BUYERS * OPTIONS };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale =
        shop_open_sale(shop, "'price':100,'per_buyer':1,'options':["
                             "{'label':'S','stock':50},{'label':'M','stock':50},"
                             "{'label':'L','stock':50},{'label':'XL','stock':50}]");
    const Person *buyers = shop_buyers(shop, BUYERS);
    Request requests[TRIES];
    for (int i = 0; i < TRIES; i++) {
        requests[i] = buy_request(buyers[i / OPTIONS], sale);
        requests[i].body =
            json("{'quantity':1,'option':'%s'}", listing_option(sale, i % OPTIONS + 1));
    }

    const Responses replies = api_send_all(shop, requests, TRIES);
    cr_assert_eq(count_status(replies, 202), BUYERS);
    cr_assert_eq(count_code(replies, "limit_reached"), TRIES - BUYERS);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(DISTINCT buyer_id) FROM orders"), BUYERS);
    ASSERT_AUDIT(shop);
}

Scenario(rush, many_products_sell_at_once)
{
    enum { SALES = 70, STOCK = 3, TRIES = SALES * 10 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    Listing sales[SALES];
    for (int i = 0; i < SALES; i++)
        sales[i] = shop_open_sale(shop, "'price':100,'stock':%d", STOCK);
    const Person *buyers = shop_buyers(shop, TRIES);
    Request *requests = ARENA_NEW(scenario_arena(), Request, TRIES);
    for (int i = 0; i < TRIES; i++)
        requests[i] = buy_request(buyers[i], sales[i % SALES]);

    cr_assert_eq(count_status(api_send_all(shop, requests, TRIES), 202), (size_t)SALES * STOCK);
    shop_wait_until_drained(shop);
    for (int i = 0; i < SALES; i++)
        cr_assert_eq(shop_count_orders(shop, sales[i], "unpaid"), STOCK);
    ASSERT_AUDIT(shop);
}

/* Leaves after `missing` bytes short of a whole buy; with a reset, if `abruptly`. */
static void hang_up(Shop *shop, Person buyer, Listing sale, size_t missing, bool abruptly)
{
    const Str request = str_of(text("POST %s HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\n"
                                    "Content-Length: 14\r\n\r\n{\"quantity\":1}",
                                    sale.orders_path, buyer.token));
    const int peer = api_connect(shop, (Str){ request.ptr, request.len - missing });
    setsockopt(peer, SOL_SOCKET, SO_LINGER, &(struct linger){ abruptly, 0 }, sizeof(struct linger));
    close(peer);
}

Scenario(rush, clients_that_hang_up_disturb_nobody)
{
    enum { QUITTERS = 600, STAYERS = 1800 };
    static const size_t missing[] = { 0, 5, 40 }; /* Before the reply, in the body, in the head. */
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':10000");
    const Person *quitters = shop_buyers(shop, QUITTERS);
    const Pids before = shop_pids(shop, NULL);

    Crowd *crowd =
        crowd_start(shop, buy_requests(shop_buyers(shop, STAYERS), STAYERS, sale), STAYERS);
    for (size_t i = 0; i < QUITTERS; i++) {
        crowd_advance(crowd, i * (STAYERS / QUITTERS));
        hang_up(shop, quitters[i], sale, missing[i % COUNT_OF(missing)], i % 2);
    }
    cr_assert_eq(count_status(crowd_finish(crowd), 202), STAYERS);

    shop_wait_until_drained(shop);
    cr_assert_leq(shop_count_orders(shop, sale, NULL), STAYERS + QUITTERS / 3);
    cr_assert_arr_eq(shop_pids(shop, NULL).items, before.items, sizeof before.items);
    ASSERT_AUDIT(shop);
}

Scenario(rush, the_audit_raises_no_false_alarm_during_a_rush)
{
    enum { BUYERS = 3000, AUDITS = 5 };
    Shop *shop = shop_start((ShopOptions){ .settings = { "worker.orders_per_second=1000" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2500,'pay_within_s':1");

    Crowd *crowd = crowd_start(shop, buy_requests(shop_buyers(shop, BUYERS), BUYERS, sale), BUYERS);
    for (size_t i = 1; i <= AUDITS; i++) {
        crowd_advance(crowd, i * (BUYERS / AUDITS));
        ASSERT_AUDIT(shop);
    }
    WAIT_UNTIL(shop_count_orders(shop, sale, "expired") > 0);
    ASSERT_AUDIT(shop);
}
