/* Frequency limits in a running shop: backends, reloads, proxies and shared addresses. */
#include "harness/harness.h"

#include <stdlib.h>

/* `section` is Client or Ip. */
static const char *hourly(const char *section, const char *endpoint, int limit)
{
    return json("'%sRateLimiting':{'EnableEndpointRateLimiting':true,"
                "'GeneralRules':[{'Endpoint':'%s','Period':'1h','Limit':%d}]},",
                section, endpoint, limit);
}

Scenario(limits, all_backends_share_one_allowance)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.rush=3", "pools.shop=3" },
                                           .rules = hourly("Client", "*orders", 7) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':100");
    const Person buyer = shop_buyer(shop);
    const Request listing = { .path = "/api/orders", .token = buyer.token };

    const Responses buys = api_send_copies(shop, buy_request(buyer, sale), 100);
    cr_assert_eq(count_status(buys, 202), 7);
    cr_assert_eq(count_code(buys, "rate_limited"), 93);
    cr_assert_eq(count_status(api_send_copies(shop, listing, 100), 200), 7);

    shop_kill_all(shop);
    shop_run(shop);
    ASSERT_STATUS(buy(shop, buyer, sale), 429);
    ASSERT_STATUS(api_send(shop, listing), 429);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 7);
    ASSERT_AUDIT(shop);
}

Scenario(limits, an_accounts_refused_requests_leave_its_address_alone)
{
    Shop *shop = shop_start((ShopOptions){
        .rules = text("%s%s", hourly("Client", "*orders", 1), hourly("Ip", "*orders", 2)) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':100");
    const Request routes[] = { buy_request(ANYONE, sale), { .path = "/api/orders" } };
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        Request request = routes[i];
        request.token = shop_buyer(shop).token;
        cr_assert_eq(count_status(api_send_copies(shop, request, 10), 429), 9);
        request.token = shop_buyer(shop).token;
        ASSERT_OK(api_send(shop, request));
        request.token = shop_buyer(shop).token;
        ASSERT_CONTAINS(ASSERT_STATUS(api_send(shop, request), 429).body, "2 per 1h");
    }
}

Scenario(limits, a_rush_route_outside_a_sale_is_counted_too)
{
    Shop *shop = shop_start((ShopOptions){ .rules = hourly("Client", "get:/api/time", 1) });
    const Response first = ASSERT_OK(api_get(shop, ANYONE, "/api/time"));
    cr_assert(response_has(first, "now"));
    cr_assert_str_eq(response_header(first, "X-Rate-Limit-Remaining"), "0");
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/time"), 429, "rate_limited");
    ASSERT_OK(api_send(shop, (Request){ .path = "/api/time", .from = "127.0.0.2" }));
}

Scenario(limits, a_large_set_of_counters_is_left_to_expire_and_still_counts)
{
    Shop *shop = shop_start((ShopOptions){ .rules = hourly("Client", "*orders", 1) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':9");
    const Person buyer = shop_buyer(shop);
    ASSERT_OK(buy(shop, buyer, sale));

    /* As if 50,000 others had been here, and the key were due for a longer life. */
    const char *key = text("sk:{%s}:counters:%s", sale.product_id, sale.id);
    shop_redis(shop, "EVAL", "for i = 1, 50000 do redis.call('HSET', KEYS[1], i, '') end", "1",
               key);
    shop_redis(shop, "EXPIRE", key, "600");
    ASSERT_OK(buy(shop, shop_buyer(shop), sale));

    ASSERT_STATUS(buy(shop, buyer, sale), 429);
    cr_assert_eq(strtol(shop_redis(shop, "HLEN", key), NULL, 10), 1);
    const char *older_key = text("sk:{%s}:older-counters:%s", sale.product_id, sale.id);
    cr_assert_gt(strtol(shop_redis(shop, "TTL", older_key), NULL, 10), 3000);
}

Scenario(limits, cached_replies_are_not_counted_and_carry_no_header)
{
    Shop *shop = shop_start((ShopOptions){ .rules = hourly("Ip", "get:*", 0) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const char *const paths[] = { sale.path, "/api/products", "/api/shop", "/api/ready" };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        cr_assert_not(strstr(ASSERT_OK(api_get(shop, ANYONE, paths[i])).head, "X-Rate-Limit"));
    ASSERT_STATUS(api_get(shop, ANYONE, "/api/products?q=shoes"), 429);
}

Scenario(limits, a_refusal_has_the_files_status_and_body)
{
    Shop *shop = shop_start((ShopOptions){
        .rules = json(
            "'ClientRateLimiting':{'EnableEndpointRateLimiting':true,'HttpStatusCode':418,"
            "'DisableRateLimitHeaders':true,'GeneralRules':["
            "{'Endpoint':'get:/api/orders','Period':'1h','Limit':0},"
            "{'Endpoint':'post:*/orders','Period':'90m','Limit':1,'QuotaExceededResponse':"
            "{'StatusCode':503,'ContentType':'application/json','Content':'{{\\'per\\':\\'{1}\\'}}'}}]}") });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':9");
    const Person buyer = shop_buyer(shop);

    cr_assert_not(strstr(ASSERT_OK(buy(shop, buyer, sale)).head, "X-Rate-Limit"));
    const Response own = ASSERT_STATUS(buy(shop, buyer, sale), 503);
    cr_assert_str_eq(own.body, "{\"per\":\"1h30m\"}");
    cr_assert_str_eq(response_header(own, "Content-Type"), "application/json");

    const Response usual = ASSERT_PROBLEM(api_get(shop, buyer, "/api/orders"), 418, "rate_limited");
    cr_assert_eq(response_int(usual, "status"), 418);
    cr_assert_null(response_header(usual, "Retry-After"));
}

static void save_rules(Shop *shop, const char *content)
{
    const char *path = shop_store(shop)->settings.limits_rules;
    file_put(path, str_of(content));
}

/* True if every process of both pools holds a new account to `limit`. */
static bool is_in_force(Shop *shop, Listing sale, size_t limit)
{
    const Person buyer = shop_buyer(shop);
    const Request listing = { .path = "/api/orders", .token = buyer.token };
    return count_status(api_send_copies(shop, buy_request(buyer, sale), 20), 202) == limit &&
           count_status(api_send_copies(shop, listing, 20), 200) == limit;
}

Scenario(limits, rules_reload_and_a_bad_file_leaves_the_old_ones)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.rush=1", "pools.shop=1" },
                                           .rules = hourly("Client", "*orders", 2) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':100000");
    cr_assert(is_in_force(shop, sale, 2));

    save_rules(shop,
               text("%s%s", hourly("Client", "*orders", 3), hourly("Ip", "*:/api/odrers", 1)));
    const int64_t saved_ms = clock_steady_ms();
    WAIT_UNTIL(clock_steady_ms() >= saved_ms + SECOND_MS);
    cr_assert(is_in_force(shop, sale, 3));
    ASSERT_CONTAINS(shop_log(shop, "rush"),
                    "IpRateLimiting.GeneralRules[0] (*:/api/odrers) can match no route");

    save_rules(shop, json("'IpRateLimiting':{'GeneralRules':[{'Endpoint':'*','Period':'1H'}]}"));
    const char *place = "IpRateLimiting.GeneralRules[0].Period '1H'";
    WAIT_UNTIL(strstr(shop_log(shop, "rush"), place));
    cr_assert(is_in_force(shop, sale, 3));
    shop_kill(shop, "rush");
    shop_kill(shop, "shop");
    WAIT_UNTIL(is_in_force(shop, sale, 3));

    save_rules(shop, hourly("Client", "*orders", 1));
    WAIT_UNTIL(is_in_force(shop, sale, 1));
}

Scenario(limits, a_shop_does_not_start_on_a_bad_file)
{
    Shop *shop = shop_new((ShopOptions){ .rules = "{\n\"IpRateLimiting\" {} }" });
    ASSERT_CONTAINS(shop_run_refused(shop).err, "line 2");
}

static int status_from(Shop *shop, Request request, const char *peer, const char *header)
{
    request.from = peer;
    request.headers[0] = header;
    return api_send(shop, request).status;
}

Scenario(limits, forwarding_headers_count_only_from_a_trusted_proxy)
{
    const char *proxy = "127.0.0.2", *outsider = "127.0.0.3";
    Shop *shop = shop_start((ShopOptions){ .settings = { "nginx.trusted_proxies=127.0.0.2/32" },
                                           .rules = hourly("Ip", "*orders", 1) });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':100");
    const Person buyer = shop_buyer(shop);
    const Request routes[] = { buy_request(buyer, sale),
                               { .path = "/api/orders", .token = buyer.token } };
    const struct {
        const char *peer, *header;
        bool passes;
    } steps[] = {
        { outsider, "X-Forwarded-For: 192.0.2.1", true },
        { outsider, "X-Forwarded-For: 192.0.2.2", false },
        { outsider, "X-Real-IP: 192.0.2.3", false },
        { outsider, "Proxy-Addr: 127.0.0.2", false },
        { proxy, "X-Forwarded-For: 192.0.2.1", true },
        { proxy, "X-Forwarded-For: 192.0.2.9, 192.0.2.1", false },
        { proxy, "X-Forwarded-For: ::ffff:192.0.2.1", false },
        { proxy, "X-Real-IP: 192.0.2.1:4711", false },
        { proxy, "X-Real-IP: 192.0.2.2", true },
        { proxy, "X-Forwarded-For: 2001:db8::1", true },
        { proxy, "X-Forwarded-For: 2001:db8::2", false },
        { proxy, "X-Forwarded-For: 2001:db8:0:1::1", true },
    };
    for (size_t route = 0; route < COUNT_OF(routes); route++) {
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            const int status = status_from(shop, routes[route], steps[i].peer, steps[i].header);
            cr_assert(steps[i].passes ? status / 100 == 2 : status == 429, "%s from %s gave %d",
                      steps[i].header, steps[i].peer, status);
        }
    }
}

Scenario(limits, only_a_trusted_proxy_names_the_client)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "nginx.trusted_proxies=127.0.0.2" },
                                           .rules = hourly("Client", "*orders", 1) });
    const Request request =
        buy_request(shop_buyer(shop), shop_open_sale(shop, "'price':100,'stock':100"));
    cr_assert_eq(status_from(shop, request, "127.0.0.3", "X-ClientId: a"), 202);
    cr_assert_eq(status_from(shop, request, "127.0.0.3", "X-ClientId: b"), 429);
    cr_assert_eq(status_from(shop, request, "127.0.0.2", "X-ClientId: b"), 202);
    cr_assert_eq(status_from(shop, request, "127.0.0.2", "X-ClientId: b"), 429);
}
