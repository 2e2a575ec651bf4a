/* From the 202 to an order, and on to its end: the backlog, the pace, expiry and repeated keys. */
#include "harness/harness.h"

Scenario(queue, an_order_is_readable_from_its_202_by_its_owner_alone)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':250,'stock':5");
    const Person owner = shop_buyer(shop), stranger = shop_buyer(shop);

    shop_pause_worker(shop);
    const Response claim = api_post(shop, owner, sale.orders_path, json("{'quantity':2}"));
    const char *id = response_text(ASSERT_STATUS(claim, 202), "id");
    const Response queued = ASSERT_OK(order_read(shop, owner, id));
    cr_assert(response_is(queued, "state", "queued") && !response_has(queued, "pay_by"));
    ASSERT_PROBLEM(order_read(shop, stranger, id), 404, "not_found");

    shop_resume_worker(shop);
    const Response unpaid = order_await(shop, owner, id, "unpaid");
    cr_assert(response_int(unpaid, "total") == 500 && response_has(unpaid, "pay_by"));
    ASSERT_PROBLEM(order_read(shop, stranger, id), 404, "not_found");

    cr_assert(response_is(api_get(shop, owner, "/api/orders"), "items.0.id", id));
    cr_assert_eq(response_count(api_get(shop, stranger, "/api/orders"), "items"), 0);
    const Response of_sale = api_get(shop, shop_merchant(shop), sale.orders_path);
    cr_assert(response_is(of_sale, "items.0.buyer.name", owner.name), "%s", of_sale.body);
    ASSERT_AUDIT(shop);
}

Scenario(queue, a_full_backlog_answers_busy_and_takes_nothing)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "queue.backlog_max=10" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':100,'per_buyer':1");
    const Listing other = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);

    shop_pause_worker(shop);
    const Responses replies = buy_at_once(shop, sale, 50);
    cr_assert_eq(count_status(replies, 202), 10);
    cr_assert_eq(count_code(replies, "busy"), 40);
    cr_assert(response_header(ASSERT_PROBLEM(buy(shop, buyer, sale), 503, "busy"), "Retry-After"));
    ASSERT_STATUS(buy(shop, buyer, other), 202);
    cr_assert_eq(listing_available(shop, sale), 90);

    shop_resume_worker(shop);
    shop_wait_until_drained(shop);
    ASSERT_STATUS(buy(shop, buyer, sale), 202);
    ASSERT_AUDIT(shop);
}

Scenario(queue, the_worker_keeps_its_pace_and_starves_no_product)
{
    enum { PACE = 100, ORDERS = 400 };
    Shop *shop =
        shop_start((ShopOptions){ .settings = { text("worker.orders_per_second=%d", PACE) } });
    const Listing hot = shop_open_sale(shop, "'price':100,'stock':%d", ORDERS);
    const Listing quiet = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);

    cr_assert_eq(count_status(buy_at_once(shop, hot, ORDERS), 202), ORDERS);
    buy_unpaid(shop, buyer, quiet);
    shop_wait_until_drained(shop);

    cr_assert_eq(shop_count_orders(shop, hot, "unpaid"), ORDERS);
    const char *last = "SELECT MAX(created_at) FROM orders WHERE sale_id =";
    const int64_t hot_done_ms = shop_sql_int(shop, "%s %s", last, hot.id);
    cr_assert_lt(shop_sql_int(shop, "%s %s", last, quiet.id), hot_done_ms);

    /* One second's worth may go at once. */
    const int64_t took_ms = hot_done_ms - shop_sql_int(shop, "SELECT MIN(created_at) FROM orders");
    cr_assert_geq(took_ms, (ORDERS - PACE) * SECOND_MS / PACE, "it took %d ms", (int)took_ms);
    ASSERT_AUDIT(shop);
}

Scenario(queue, an_unpaid_order_expires_and_returns_its_unit_and_allowance)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale =
        shop_open_sale(shop, "'price':100,'stock':1,'per_buyer':1,'pay_within_s':2");
    const Person buyer = shop_buyer(shop);
    const char *id = buy_unpaid(shop, buyer, sale);
    int64_t pay_by_ms = 0;
    cr_assert(
        clock_parse(str_of(response_text(order_read(shop, buyer, id), "pay_by")), &pay_by_ms));

    const int64_t allowed_ms = pay_by_ms + 2 * SECOND_MS - clock_now_ms();
    WAIT_WITHIN(allowed_ms, buy(shop, buyer, sale).status == 202);
    cr_assert_geq(clock_now_ms(), pay_by_ms);
    cr_assert(response_is(order_read(shop, buyer, id), "state", "expired"));
    ASSERT_PROBLEM(api_post(shop, buyer, text("/api/orders/%s/cancel", id), NULL), 409,
                   "wrong_state");
    ASSERT_AUDIT(shop);
}

static void assert_replays(Shop *shop, Request request, const char *id, const char *state)
{
    const Response reply = ASSERT_STATUS(api_send(shop, request), 202);
    cr_assert(response_is(reply, "id", id) && response_is(reply, "state", state), "%s", reply.body);
}

Scenario(queue, one_key_gives_one_order_through_all_its_states)
{
    enum { TRIES = 20 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2");
    const Person buyer = shop_buyer(shop);
    Request keyed = buy_request(buyer, sale), tries[TRIES];
    keyed.key = "one";
    for (size_t i = 0; i < TRIES; i++)
        tries[i] = keyed;

    shop_pause_worker(shop);
    const Responses replies = api_send_all(shop, tries, TRIES);
    const char *id = response_text(replies.items[0], "id");
    for (size_t i = 0; i < TRIES; i++)
        cr_assert(response_is(ASSERT_STATUS(replies.items[i], 202), "id", id));
    assert_replays(shop, keyed, id, "queued");

    Request other_buyer = keyed, other_body = keyed;
    other_buyer.token = shop_buyer(shop).token;
    other_body.body = json("{'quantity':2}");
    cr_assert_not(response_is(ASSERT_STATUS(api_send(shop, other_buyer), 202), "id", id));
    ASSERT_PROBLEM(api_send(shop, other_body), 422, "idempotency_mismatch");

    shop_resume_worker(shop);
    shop_wait_until_drained(shop);
    assert_replays(shop, keyed, id, "unpaid");
    ASSERT_OK(api_post(shop, buyer, text("/api/orders/%s/cancel", id), NULL));
    assert_replays(shop, keyed, id, "cancelled");

    shop_empty_redis(shop);
    WAIT_UNTIL(api_send(shop, keyed).status == 202);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 2);
    WAIT_UNTIL(response_is(api_send(shop, keyed), "id", id));
    WAIT_UNTIL(listing_available(shop, sale) == 1);
    ASSERT_AUDIT(shop);
}
