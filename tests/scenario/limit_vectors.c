/* The rule format's test vectors, each on a route of the rush pool and on one of the shop pool. */
#include "harness/harness.h"

#include <stdlib.h>

enum { BURST_MAX = 11 };

typedef struct {
    Shop *shop;
    Request routes[2];
} Stage;

/* Requests of one account, one after another and all within a second. */
typedef struct {
    Request request;
    int64_t began_ms, ended_ms;
    Response replies[BURST_MAX];
    char outcomes[BURST_MAX + 1]; /* + passed, - refused. */
} Burst;

static const char *rule(const char *endpoint, int limit, const char *period)
{
    return json("{'Endpoint':'%s','Limit':%d,'Period':'%s'},", endpoint, limit, period);
}

/* The whitelist lets the merchant open sales under any rule. */
static Stage stage_of(const char *options, const char *general_rules, const char *policies)
{
    Shop *shop = shop_start((ShopOptions){
        .rules = json("{'ClientRateLimiting':{'EnableEndpointRateLimiting':true,%s"
                      "'EndpointWhitelist':['post:/api/products*'],'GeneralRules':[%s]},"
                      "'ClientRateLimitPolicies':{'ClientRules':[%s]}}",
                      options, general_rules, policies) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1000");
    return (Stage){ shop, { buy_request(ANYONE, sale), { .path = "/api/orders" } } };
}

#define EACH_ROUTE(stage, route) \
    for (const Request *route = (stage).routes; route < (stage).routes + 2; route++)

static bool try_burst(Shop *shop, Burst *burst, size_t count)
{
    burst->request.token = shop_buyer(shop).token;
    burst->began_ms = clock_steady_ms();
    for (size_t i = 0; i < count; i++) {
        Request request = burst->request;
        request.headers[0] = text("X-ClientId: client-%zu", i); /* Must change nothing. */
        const Response reply = burst->replies[i] = api_send(shop, request);
        if (reply.status != 429)
            ASSERT_OK(reply);
        burst->outcomes[i] = reply.status == 429 ? '-' : '+';
    }
    burst->ended_ms = clock_steady_ms();
    return burst->ended_ms - burst->began_ms < 900;
}

/* On a busy machine a burst may outlast its window. A new account then tries again. */
static Burst burst_of(Shop *shop, const Request *route, size_t count)
{
    Burst burst = { .request = *route };
    WAIT_UNTIL(try_burst(shop, &burst, count));
    return burst;
}

static Response send_after(Shop *shop, const Burst *burst, int64_t delay_ms)
{
    WAIT_UNTIL(clock_steady_ms() >= burst->ended_ms + delay_ms);
    return api_send(shop, burst->request);
}

static void assert_header(Response reply, const char *name, const char *expected)
{
    cr_assert_str_eq(str_of(response_header(reply, name)).ptr, expected, "%s in:\n%s", name,
                     reply.head);
}

static int64_t reset_of(Response reply)
{
    int64_t reset_ms;
    cr_assert(clock_parse(str_of(response_header(reply, "X-Rate-Limit-Reset")), &reset_ms));
    return reset_ms;
}

Scenario(limit_vectors, one_a_second_for_each_account_whatever_its_headers_say)
{
    const Stage stage = stage_of("", rule("*", 1, "1s"), "");
    EACH_ROUTE(stage, route)
    {
        const int64_t before_ms = clock_now_ms();
        const Burst burst = burst_of(stage.shop, route, 2);
        cr_assert_str_eq(burst.outcomes, "+-");
        assert_header(burst.replies[0], "X-Rate-Limit-Limit", "1s");
        assert_header(burst.replies[0], "X-Rate-Limit-Remaining", "0");
        const int64_t reset_ms = reset_of(burst.replies[0]);
        cr_assert(reset_ms >= before_ms + SECOND_MS && reset_ms <= clock_now_ms() + SECOND_MS);

        ASSERT_PROBLEM(burst.replies[1], 429, "rate_limited");
        assert_header(burst.replies[1], "Retry-After", "1");
        assert_header(burst.replies[1], "X-Rate-Limit-Limit", "");

        cr_assert_str_eq(burst_of(stage.shop, route, 1).outcomes, "+");
        ASSERT_OK(send_after(stage.shop, &burst, SECOND_MS));
    }
}

/* False if the machine was too slow to keep each request in its window. */
static bool try_winning_late_in_a_window(Shop *shop, Request buying)
{
    buying.token = shop_buyer(shop).token;
    Request greedy = buying;
    greedy.body = json("{'quantity':1001}");
    const int64_t reset_ms =
        reset_of(ASSERT_PROBLEM(api_send(shop, greedy), 409, "not_enough_stock"));

    WAIT_UNTIL(clock_now_ms() >= reset_ms - SECOND_MS / 2);
    const Response won = ASSERT_OK(api_send(shop, buying));
    if (clock_now_ms() >= reset_ms)
        return false;
    assert_header(won, "X-Rate-Limit-Remaining", "1");

    WAIT_UNTIL(clock_now_ms() >= reset_ms);
    assert_header(ASSERT_OK(api_send(shop, buying)), "X-Rate-Limit-Remaining", "2");
    return true;
}

static bool try_copies_at_once(Shop *shop, Request buying)
{
    buying.token = shop_buyer(shop).token;
    const int64_t began_ms = clock_steady_ms();
    const size_t won = count_status(api_send_copies(shop, buying, 40), 202);
    const int next_status = api_send(shop, buying).status;
    if (clock_steady_ms() - began_ms >= SECOND_MS)
        return false;
    cr_assert_eq(won, 3);
    cr_assert_eq(next_status, 429);
    return true;
}

Scenario(limit_vectors, a_first_win_counts_once_and_only_in_its_own_window)
{
    const Stage stage = stage_of("", rule("*", 3, "1s"), "");
    WAIT_UNTIL(try_winning_late_in_a_window(stage.shop, stage.routes[0]));
    WAIT_UNTIL(try_copies_at_once(stage.shop, stage.routes[0]));
}

Scenario(limit_vectors, refusals_do_not_extend_a_window)
{
    const Stage stage = stage_of("", rule("*", 1, "1s"), "");
    EACH_ROUTE(stage, route)
    {
        const Burst burst = burst_of(stage.shop, route, 1);
        WAIT_UNTIL(api_send(stage.shop, burst.request).status != 429);
        cr_assert_geq(clock_steady_ms() - burst.began_ms, SECOND_MS - 1);
    }
}

Scenario(limit_vectors, a_refused_request_does_not_use_up_a_longer_period)
{
    const Stage stage = stage_of("", text("%s%s", rule("*", 2, "1s"), rule("*", 5, "1m")), "");
    EACH_ROUTE(stage, route)
    {
        const Burst burst = burst_of(stage.shop, route, 10);
        cr_assert_str_eq(burst.outcomes, "++--------");
        const Response last = ASSERT_OK(send_after(stage.shop, &burst, SECOND_MS));
        assert_header(last, "X-Rate-Limit-Limit", "1m");
        assert_header(last, "X-Rate-Limit-Remaining", "2");
    }
}

Scenario(limit_vectors, with_stacking_it_does)
{
    const Stage stage = stage_of("\"StackBlockedRequests\":true,",
                                 text("%s%s", rule("*", 2, "1s"), rule("*", 5, "1m")), "");
    EACH_ROUTE(stage, route)
    {
        const Burst burst = burst_of(stage.shop, route, 10);
        cr_assert_str_eq(burst.outcomes, "++--------");
        for (size_t i = 2; i < 10; i++)
            ASSERT_CONTAINS(burst.replies[i].body, i < 5 ? "2 per 1s" : "5 per 1m");

        const Response last = ASSERT_STATUS(send_after(stage.shop, &burst, 2 * SECOND_MS), 429);
        const int64_t wait_s = strtol(response_header(last, "Retry-After"), NULL, 10);
        cr_assert_leq(wait_s, 58);
        cr_assert_geq(wait_s * SECOND_MS, MINUTE_MS - (clock_steady_ms() - burst.began_ms) - 1);
    }
}

Scenario(limit_vectors, each_path_has_one_allowance_however_it_is_spelt)
{
    const Stage stage =
        stage_of("", text("%s%s", rule("*:/api/orders/*", 1, "1h"), rule("*/orders", 1, "1h")), "");
    Shop *shop = stage.shop;
    const Person buyer = shop_buyer(shop);
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':9");
    const char *first = response_text(ASSERT_OK(buy(shop, buyer, sale)), "id");
    const Listing other = shop_open_sale(shop, "'price':100,'stock':9");
    const char *second = response_text(ASSERT_OK(buy(shop, buyer, other)), "id");

    ASSERT_OK(order_read(shop, buyer, first));
    ASSERT_OK(order_read(shop, buyer, second));
    ASSERT_STATUS(api_get(shop, buyer, text("/api/orders/%s?a=b", first)), 429);
    ASSERT_STATUS(api_get(shop, buyer, "/api/orders/abc"), 404);
    ASSERT_STATUS(api_get(shop, buyer, "/api/orders/ABC"), 429);

    const struct {
        const char *path;
        int status;
    } spellings[] = {
        { text("/api/sales/%s/orders?a=b", sale.id), 429 },
        { text("/api/sales/%%3%s/orders", sale.id), 429 },
        { text("/api//sales/./%s/orders", sale.id), 429 },
        { text("/api/sales/0%s/orders", sale.id), 404 },
        { text("/api/SALES/%s/orders", sale.id), 404 },
        { text("/api/sales/%s/orders/", sale.id), 404 },
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ASSERT_STATUS(api_post(shop, buyer, spellings[i].path, "{\"quantity\":1}"),
                      spellings[i].status);
}

Scenario(limit_vectors, a_more_specific_general_rule_cannot_loosen)
{
    const Stage stage =
        stage_of("", text("%s%s", rule("*", 5, "1s"), rule("*:/api/*orders", 10, "1s")), "");
    EACH_ROUTE(stage, route)
    cr_assert_str_eq(burst_of(stage.shop, route, 6).outcomes, "+++++-");
}

/* One for each account that the bursts may come to use. */
static const char *policies_of(const char *rules)
{
    Buffer policies = { .arena = scenario_arena() };
    for (int id = 1; id <= 50; id++)
        buffer_add_text(&policies, json("{'ClientId':'%d','Rules':[%s]},", id, rules));
    return buffer_str(&policies).ptr;
}

Scenario(limit_vectors, a_policy_can_loosen)
{
    const Stage stage = stage_of("", rule("*", 2, "1s"), policies_of(rule("*", 10, "1s")));
    EACH_ROUTE(stage, route)
    cr_assert_str_eq(burst_of(stage.shop, route, 11).outcomes, "++++++++++-");
}

Scenario(limit_vectors, but_only_the_period_with_the_same_text)
{
    const Stage stage = stage_of("", rule("*", 2, "60s"), policies_of(rule("*", 10, "1m")));
    EACH_ROUTE(stage, route)
    {
        const Burst burst = burst_of(stage.shop, route, 3);
        cr_assert_str_eq(burst.outcomes, "++-");
        ASSERT_CONTAINS(burst.replies[2].body, "2 per 1m");
    }
}

Scenario(limit_vectors, a_limit_of_zero_refuses_for_good)
{
    const Stage stage = stage_of("", rule("*", 0, "1s"), "");
    EACH_ROUTE(stage, route)
    assert_header(burst_of(stage.shop, route, 1).replies[0], "Retry-After", "2147483647");
}

Scenario(limit_vectors, monitor_mode_logs_and_lets_through)
{
    const Stage stage =
        stage_of("", json("{'Endpoint':'*','Limit':1,'Period':'1m','MonitorMode':true}"), "");
    EACH_ROUTE(stage, route)
    {
        const Burst burst = burst_of(stage.shop, route, 2);
        cr_assert_str_eq(burst.outcomes, "++");
        assert_header(burst.replies[1], "X-Rate-Limit-Remaining", "-1");
    }
    const char *line = "MonitorMode: ClientRateLimiting.GeneralRules[0] (*, 1 per 1m) would refuse";
    ASSERT_CONTAINS(shop_log(stage.shop, "shop"), line);
    ASSERT_CONTAINS(shop_log(stage.shop, "rush"), line);
}
