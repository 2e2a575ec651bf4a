/* What nginx does by itself: pages, problems, the cache, limits for each address, and CORS. */
#include "harness/harness.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static void assert_header(Response response, const char *name, const char *part)
{
    ASSERT_CONTAINS(response_header(response, name), part);
}

Scenario(nginx, serves_pages_and_pictures_and_nothing_else_of_the_folder)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Response page = ASSERT_OK(api_get(shop, ANYONE, "/sale?id=10001"));
    assert_header(page, "Content-Type", "text/html; charset=utf-8");
    assert_header(page, "Content-Security-Policy", "default-src 'self'");
    assert_header(page, "Cache-Control", "no-cache");

    const Response script = api_send(
        shop, (Request){ .path = "/lib/chart.js", .headers = { "Accept-Encoding: gzip" } });
    assert_header(ASSERT_OK(script), "Content-Encoding", "gzip");
    assert_header(script, "Content-Type", "text/javascript");

    scenario_file(text("shop-%d/pictures/a.webp", shop->port), "pixels");
    assert_header(ASSERT_OK(api_get(shop, ANYONE, "/pictures/a.webp")), "Content-Type",
                  "image/webp");

    static const char *const hidden[] = { "/pictures/", "/pictures/../secret.key", "/secret.key",
                                          "/.shop/api/products", "/.problem/too_large" };
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        ASSERT_PROBLEM(api_get(shop, ANYONE, hidden[i]), 404, "not_found");
}

Scenario(nginx, answers_its_own_refusals_as_problems)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/%zz"), 400, "bad_input");
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/sales/1%00"), 400, "bad_input");
    ASSERT_PROBLEM(api_get(shop, ANYONE, text("/%s", repeated("a", 9000))), 400, "bad_input");
    ASSERT_PROBLEM(api_get(shop, (Person){ .token = repeated("a", 9000) }, "/api/me"), 400,
                   "bad_input");
    ASSERT_PROBLEM(api_post(shop, ANYONE, "/lib/chart.js", "{}"), 405, "method_not_allowed");

    const int peer = api_connect(shop, STR("nonsense here\r\n\r\n"));
    char reply[1024] = "";
    cr_assert_gt(recv(peer, reply, sizeof reply - 1, MSG_WAITALL), 0);
    close(peer);
    ASSERT_CONTAINS(reply, "\"code\":\"bad_input\"");

    cr_assert_eq(unlink(shop_path(shop, "run/shop.sock")), 0);
    assert_header(ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/me"), 503, "unavailable"),
                  "Retry-After", "1");
}

Scenario(nginx, a_rush_needs_no_other_pool_and_outlives_one_of_its_own_backends)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':200");
    shop_signal(shop, "shop", SIGSTOP);
    shop_signal(shop, "auth", SIGSTOP);
    cr_assert_eq(unlink(shop_path(shop, "run/rush-1.sock")), 0);

    cr_assert_eq(count_status(buy_at_once(shop, sale, 200), 202), 200);
    cr_assert_eq(listing_available(shop, sale), 0);
    assert_header(ASSERT_OK(api_get(shop, ANYONE, "/api/time")), "Cache-Control", "no-store");
}

Scenario(nginx, a_buy_pays_for_no_log_line_and_no_page_headers)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Response claim = ASSERT_STATUS(buy(shop, shop_buyer(shop), sale), 202);
    cr_assert_null(response_header(claim, "Content-Security-Policy"));
    ASSERT_OK(api_get(shop, ANYONE, sale.path));

    shop_stop(shop);
    ASSERT_CONTAINS(shop_log(shop, "access"), "/api/products");
    cr_assert_null(strstr(shop_log(shop, "access"), sale.path));
}

Scenario(nginx, caches_what_is_the_same_for_everybody_and_nothing_of_a_callers)
{
    Shop *shop = shop_start((ShopOptions){
        .rules = json("{'ClientRateLimiting':{'EnableEndpointRateLimiting':true,"
                      "'GeneralRules':[{'Endpoint':'*','Period':'1h','Limit':100}]}}") });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5");
    const Person buyer = shop_buyer(shop);

    /* Only the requests that reach a pool are counted, so the rule shows which did. */
    const char *cached[] = { sale.path, "/api/products" };
    for (size_t i = 0; i < COUNT_OF(cached); i++) {
        cr_assert_null(
            response_header(ASSERT_OK(api_get(shop, ANYONE, cached[i])), "X-Rate-Limit-Remaining"));
        cr_assert_eq(count_status(api_send_copies(shop, (Request){ .path = cached[i] }, 300), 200),
                     300);
    }
    const Request personal[] = { { .path = "/api/products", .token = buyer.token },
                                 { .path = "/api/products?q=lamp" } };
    for (size_t i = 0; i < COUNT_OF(personal); i++)
        cr_assert_gt(count_code(api_send_copies(shop, personal[i], 110), "rate_limited"), 0);

    ASSERT_STATUS(buy(shop, buyer, sale), 202);
    WAIT_WITHIN(2 * SECOND_MS, listing_available(shop, sale) == 4);
}

Scenario(nginx, two_hundred_people_behind_one_address_all_get_in)
{
    enum { PEOPLE = 200, FILES_EACH = 25 };
    Shop *shop = shop_start((ShopOptions){ .settings = { "nginx.requests_per_second=1000" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':%d", PEOPLE);
    const size_t files = (size_t)PEOPLE * FILES_EACH;
    cr_assert_eq(count_status(api_send_copies(shop, (Request){ .path = "/" }, files), 200), files);
    cr_assert_eq(count_status(buy_at_once(shop, sale, PEOPLE), 202), PEOPLE);
}

/* Sends more than the burst of a shop whose rate is 2 a second. */
static bool flood_is_limited(Shop *shop, Request request)
{
    return count_code(api_send_copies(shop, request, 100), "rate_limited") > 0;
}

static Request forwarded(const char *proxy, const char *client)
{
    return (Request){ .path = "/api/time",
                      .from = proxy,
                      .headers = { text("X-Forwarded-For: %s", client) } };
}

Scenario(nginx, limits_each_address_and_believes_only_trusted_proxies)
{
    Shop *shop = shop_start((ShopOptions){
        .settings = { "nginx.requests_per_second=2", "nginx.trusted_proxies=127.0.0.8/30" } });
    static const struct {
        const char *proxy, *noisy, *same, *other;
    } cases[] = {
        { "127.0.0.9", "192.0.2.1", "198.51.100.7, ::ffff:192.0.2.1", "::ffff:192.0.2.2" },
        { "127.0.0.9", "2001:db8:0:1::1", "2001:db8:0:1:a::b", "2001:db8:0:2::1" },
        { "127.0.0.2", "192.0.2.3", "192.0.2.4", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert(flood_is_limited(shop, forwarded(cases[i].proxy, cases[i].noisy)));
        const Responses same = api_send_copies(shop, forwarded(cases[i].proxy, cases[i].same), 12);
        cr_assert_gt(count_code(same, "rate_limited"), 0, "%s", cases[i].same);
        if (cases[i].other)
            cr_assert_eq(
                count_status(api_send_copies(shop, forwarded(cases[i].proxy, cases[i].other), 12),
                             200),
                12);
    }
}

Scenario(nginx, limits_passwords_more_strictly)
{
    Shop *shop = shop_start(
        (ShopOptions){ .settings = { "nginx.requests_per_second=20" }, .rules = NO_LIMITS });
    const Request sign_in = { .path = "/api/sessions", .body = "{}", .from = "127.0.0.2" };
    cr_assert_not(flood_is_limited(shop, (Request){ .path = "/api/time", .from = "127.0.0.3" }));
    cr_assert(flood_is_limited(shop, sign_in));

    Response refusal;
    WAIT_UNTIL((refusal = api_send(shop, sign_in)).status == 429);
    assert_header(ASSERT_PROBLEM(refusal, 429, "rate_limited"), "Retry-After", "1");
}

Scenario(nginx, lets_only_listed_origins_call_the_api)
{
    Shop *shop = shop_start((ShopOptions){
        .settings = { "shop.allowed_origins=https://Blog.example:443/, http://localhost:3000" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const char *listed = "Origin: https://blog.example", *allow = "Access-Control-Allow-Origin";

    const Request preflight = { .method = "OPTIONS",
                                .path = sale.orders_path,
                                .headers = { listed, "Access-Control-Request-Method: POST" } };
    assert_header(ASSERT_STATUS(api_send(shop, preflight), 204), "Access-Control-Allow-Headers",
                  "Idempotency-Key");

    const Request calls[] = { preflight,
                              buy_request(shop_buyer(shop), sale),
                              { .path = sale.path },
                              { .path = "/api/orders" },
                              { .path = sale.orders_path, .body = repeated(" ", 5000) } };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        Request call = calls[i];
        call.headers[0] = listed;
        const Response allowed = api_send(shop, call);
        assert_header(allowed, allow, "https://blog.example");
        cr_assert_null(response_header(allowed, "Access-Control-Allow-Credentials"));

        call.headers[0] = "Origin: https://blog.example.net";
        cr_assert_null(response_header(api_send(shop, call), allow));
    }
}
