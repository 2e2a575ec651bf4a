/* Processes die, and Redis forgets: no claim is lost or doubled, and selling resumes. */
#include "harness/harness.h"

#include <signal.h>

enum { BUYERS = 2000, STOCK = 1500, KILLS = 3, REPLY_WITHIN_MS = 2000 };

typedef struct {
    Shop *shop;
    Listing sale;
    const Person *buyers;
    Request *requests;
} Rush;

static Rush prepare_rush(void)
{
    Rush rush = { .shop = shop_start((ShopOptions){ .rules = NO_LIMITS }) };
    rush.sale = shop_open_sale(rush.shop, "'price':100,'stock':%d,'per_buyer':1", STOCK);
    rush.buyers = shop_buyers(rush.shop, BUYERS);
    rush.requests = buy_requests(rush.buyers, BUYERS, rush.sale);
    for (size_t i = 0; i < BUYERS; i++)
        rush.requests[i].key = "the-one-try";
    return rush;
}

static bool is_decided(Response reply)
{
    return reply.status == 202 || strcmp(reply.code, "sold_out") == 0;
}

/* As a page does: whoever got no verdict asks again with the same key. */
static Response retry_until_decided(const Rush *rush, size_t index, Response reply)
{
    cr_assert(is_decided(reply) || reply.status == 0 || strcmp(reply.code, "unavailable") == 0,
              "%d %s", reply.status, reply.body);
    if (!is_decided(reply))
        WAIT_UNTIL(is_decided(reply = api_send(rush->shop, rush->requests[index])));
    return reply;
}

static void assert_each_win_is_one_order(const Rush *rush, Responses replies)
{
    const char **wins = ARENA_NEW(scenario_arena(), const char *, BUYERS);
    size_t win_count = 0;
    for (size_t i = 0; i < BUYERS; i++) {
        const Response reply = retry_until_decided(rush, i, replies.items[i]);
        if (reply.status == 202)
            wins[win_count++] = text("%s %s", rush->buyers[i].id, response_text(reply, "id"));
    }
    shop_wait_until_drained(rush->shop);

    /* Buyers were made in the order of the requests. */
    const Rows orders =
        shop_sql(rush->shop, "SELECT buyer_id || ' ' || id AS win FROM orders ORDER BY buyer_id");
    cr_assert_eq(win_count, STOCK, "%zu buyers won", win_count);
    cr_assert_eq(orders.count, STOCK, "there are %zu orders", orders.count);
    EACH_ROW (order, orders)
        cr_assert_str_eq(row_text(order, "win"), wins[order.index]);
    cr_assert_eq(shop_count_orders(rush->shop, rush->sale, "unpaid"), STOCK);
    ASSERT_AUDIT(rush->shop);
}

static Responses rush_while_killing(const char *role)
{
    const Rush rush = prepare_rush();
    Crowd *crowd = crowd_start(rush.shop, rush.requests, BUYERS);
    for (size_t i = 1; i <= KILLS; i++) {
        crowd_advance(crowd, i * STOCK / (KILLS + 1));
        shop_kill(rush.shop, role);
    }
    const Responses replies = crowd_finish(crowd);
    assert_each_win_is_one_order(&rush, replies);
    return replies;
}

Scenario(crashes, killing_a_rush_process_costs_only_its_requests_in_flight)
{
    cr_assert_leq(count_status(rush_while_killing("rush"), 503), (size_t)KILLS * CROWD_CONNECTIONS);
}

Scenario(crashes, killing_the_worker_fails_no_request)
{
    cr_assert_eq(count_status(rush_while_killing("worker"), 202), STOCK);
}

Scenario(crashes, killing_redis_loses_no_claim)
{
    rush_while_killing("redis");
}

Scenario(crashes, killing_everything_loses_no_claim)
{
    const Rush rush = prepare_rush();
    Crowd *crowd = crowd_start(rush.shop, rush.requests, BUYERS);
    crowd_advance(crowd, STOCK / 2);
    shop_kill_all(rush.shop);
    shop_run(rush.shop);
    assert_each_win_is_one_order(&rush, crowd_finish(crowd));
}

static void rush_with_a_crash_at(const char *point)
{
    const Rush rush = prepare_rush();
    shop_crash_at(rush.shop, point);
    assert_each_win_is_one_order(&rush, api_send_all(rush.shop, rush.requests, BUYERS));
    cr_assert(shop_has_crashed_at(rush.shop, point));
}

Scenario(crashes, a_worker_that_dies_before_its_commit_loses_no_claim)
{
    rush_with_a_crash_at("before-commit");
}

Scenario(crashes, a_worker_that_dies_before_its_trim_doubles_no_order)
{
    rush_with_a_crash_at("after-commit");
}

/* Freezes Redis under a crowd, and sells again. Returns how long the slowest refusal took. */
static int64_t slowest_refusal_ms(Shop *shop, Listing sale)
{
    enum { CROWD = 100 };
    const Request *requests = buy_requests(shop_buyers(shop, CROWD), CROWD, sale);
    shop_signal(shop, "redis", SIGSTOP);
    const Responses replies = api_send_all(shop, requests, CROWD);
    int64_t slowest_ms = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const Response reply = ASSERT_PROBLEM(replies.items[i], 503, "unavailable");
        cr_assert_not_null(response_header(reply, "Retry-After"));
        slowest_ms = reply.took_ms > slowest_ms ? reply.took_ms : slowest_ms;
    }
    shop_signal(shop, "redis", SIGCONT);
    WAIT_UNTIL(count_status(buy_at_once(shop, sale, CROWD), 202) == CROWD);
    return slowest_ms;
}

/* The shop waits nearly all of this time, so a busy machine may need several outages to show it. */
Scenario(crashes, a_frozen_redis_gives_unavailable_in_time_and_selling_resumes)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1000000");
    WAIT_UNTIL(slowest_refusal_ms(shop, sale) < REPLY_WITHIN_MS);
    ASSERT_AUDIT(shop);
}

Scenario(crashes, a_dead_redis_gives_unavailable_and_selling_resumes)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);

    const pid_t redis = shop_pids(shop, "redis").items[0];
    kill(shop->supervisor->pid, SIGSTOP);
    kill(redis, SIGKILL);
    WAIT_UNTIL(!process_is_alive(redis));
    cr_assert_lt(ASSERT_PROBLEM(buy(shop, buyer, sale), 503, "unavailable").took_ms,
                 REPLY_WITHIN_MS);

    kill(shop->supervisor->pid, SIGCONT);
    WAIT_UNTIL(buy(shop, buyer, sale).status == 202);
    ASSERT_AUDIT(shop);
}

Scenario(crashes, an_emptied_redis_is_rebuilt_and_its_queued_claims_fail)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':3,'per_buyer':1");
    const Person safe = shop_buyer(shop), unlucky = shop_buyer(shop);
    const char *stored = buy_unpaid(shop, safe, sale);
    shop_wait_until_drained(shop);

    shop_pause_worker(shop);
    const char *lost = response_text(ASSERT_STATUS(buy(shop, unlucky, sale), 202), "id");
    shop_empty_redis(shop);
    ASSERT_PROBLEM(buy(shop, unlucky, sale), 503, "unavailable");

    shop_resume_worker(shop);
    order_await(shop, unlucky, lost, "failed");
    WAIT_UNTIL(strcmp(buy(shop, safe, sale).code, "limit_reached") == 0);
    Response again;
    WAIT_UNTIL((again = buy(shop, unlucky, sale)).status == 202);
    cr_assert_str_neq(response_text(again, "id"), lost);
    order_await(shop, unlucky, response_text(again, "id"), "unpaid");

    cr_assert(response_is(order_read(shop, unlucky, lost), "state", "failed"));
    cr_assert(response_is(order_read(shop, safe, stored), "state", "unpaid"));
    WAIT_UNTIL(listing_available(shop, sale) == 1);
    ASSERT_AUDIT(shop);
}

Scenario(crashes, flushing_redis_during_a_rush_oversells_nothing)
{
    const Rush rush = prepare_rush();
    Crowd *crowd = crowd_start(rush.shop, rush.requests, BUYERS);
    crowd_advance(crowd, STOCK / 2);
    shop_redis(rush.shop, "FLUSHALL");
    crowd_finish(crowd);

    /* Everybody asks again: stored winners get their orders back, and the rest is sold. */
    Responses replies;
    WAIT_UNTIL(count_status(replies = api_send_all(rush.shop, rush.requests, BUYERS), 503) == 0);
    assert_each_win_is_one_order(&rush, replies);
}
