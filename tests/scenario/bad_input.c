/* A bad request gets a problem that names the cause, and changes nothing. */
#include "harness/harness.h"
#include "shop/token.h"

static void assert_nothing_was_sold(Shop *shop, Listing sale)
{
    ASSERT_STATUS(buy(shop, shop_buyer(shop), sale), 202); /* Its only unit. */
    ASSERT_AUDIT(shop);
}

static void assert_names(Response reply, int status, const char *code, const char *cause)
{
    ASSERT_CONTAINS(response_text(ASSERT_PROBLEM(reply, status, code), "detail"), cause);
}

Scenario(bad_input, a_malformed_body_is_refused_by_every_pool)
{
    const struct {
        Str body;
        const char *cause;
    } cases[] = {
        { STR("{\"quantity\":1"), "JSON" },
        { STR("{\"quantity\":1} x"), "JSON" },
        { STR("{\"quantity\":1,}"), "JSON" },
        { STR("quantity=1"), "JSON" },
        { STR("[1]"), "object" },
        { STR("{\"name\":\"\xff\"}"), "UTF-8" },
        { STR("{\"name\":\"\xc0\xaf\"}"), "UTF-8" },
        { STR("{\"quantity\":1}\0x"), "NUL" },
        { STR("{\"name\":\"a\\u0000b\"}"), "NUL" },
        { str_of(repeated("[", 200)), "JSON" },
    };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Request routes[] = {
        { .path = sale.orders_path, .token = shop_buyer(shop).token },
        { .path = "/api/products", .token = shop_merchant(shop).token },
        { .path = "/api/accounts" },
    };
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(routes); i++) {
        Request request = routes[i % COUNT_OF(routes)];
        request.body = cases[i / COUNT_OF(routes)].body.ptr;
        request.body_size = cases[i / COUNT_OF(routes)].body.len;
        assert_names(api_send(shop, request), 400, "bad_input", cases[i / COUNT_OF(routes)].cause);
    }
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM products"), 1);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM accounts"), 2);
    assert_nothing_was_sold(shop, sale);
}

Scenario(bad_input, a_wrong_term_is_named_and_makes_no_sale)
{
    static const struct {
        const char *terms, *cause;
    } cases[] = {
        { "\"price\":\"100\",\"stock\":1", "price" },
        { "\"price\":-1,\"stock\":1", "price" },
        { "\"price\":9.99,\"stock\":1", "price" },
        { "\"price\":1", "stock" },
        { "\"price\":1,\"stock\":1,\"per_buyer\":0", "per_buyer" },
        { "\"price\":1,\"stock\":1,\"perbuyer\":1", "perbuyer" },
        { "\"price\":1,\"stock\":1,\"pay_within_s\":0", "pay_within_s" },
        { "\"price\":1,\"stock\":1,\"opens_at\":1900000000", "opens_at" },
        { "\"price\":1,\"options\":[{\"label\":7,\"stock\":1}]", "label" },
    };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const char *path = text("/api/products/%s/sales", sale.product_id);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_names(api_post(shop, shop_merchant(shop), path, text("{%s}", cases[i].terms)), 400,
                     "bad_input", cases[i].cause);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM sales"), 1);
}

Scenario(bad_input, a_huge_body_is_too_large)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    const char *padded = json("{'quantity':1%s}", repeated(" ", 5000));
    const char *huge = json("{'name':'%s'}", repeated("0123456789", 30000));

    assert_names(api_post(shop, buyer, sale.orders_path, padded), 413, "too_large", "body");
    const Request chunked = { .path = sale.orders_path,
                              .token = buyer.token,
                              .body = padded,
                              .headers = { "Transfer-Encoding: chunked" } };
    assert_names(api_send(shop, chunked), 413, "too_large", "body");
    assert_names(api_post(shop, shop_merchant(shop), "/api/products", huge), 413, "too_large",
                 "body");
    assert_names(api_post(shop, ANYONE, "/api/sessions", huge), 413, "too_large", "body");
    assert_nothing_was_sold(shop, sale);
}

Scenario(bad_input, only_a_buyer_with_a_sound_token_buys)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    Account account = { 0 };
    cr_assert(str_to_int(str_of(buyer.id), &account.id));

    Arena *arena = scenario_arena();
    const Key *key = &shop_store(shop)->token_key, wrong_key = { { 1 } };
    char *altered = arena_printf(arena, "%s", buyer.token);
    altered[0] = altered[0] == 'A' ? 'B' : 'A';
    const struct {
        const char *token, *cause;
    } cases[] = {
        { NULL, "sign in" },
        { "nonsense", "malformed" },
        { altered, "signed" },
        { token_issue(arena, &wrong_key, &account, clock_now_ms() + HOUR_MS), "signed" },
        { token_issue(arena, key, &account, clock_now_ms() - MINUTE_MS), "expired" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Person caller = { .token = cases[i].token };
        assert_names(buy(shop, caller, sale), 401, "unauthenticated", cases[i].cause);
        assert_names(api_get(shop, caller, "/api/orders"), 401, "unauthenticated", cases[i].cause);
    }
    ASSERT_PROBLEM(buy(shop, shop_merchant(shop), sale), 403, "forbidden");
    ASSERT_PROBLEM(api_post(shop, buyer, "/api/products", json("{'name':'Mine'}")), 403,
                   "forbidden");
    assert_nothing_was_sold(shop, sale);
}

Scenario(bad_input, a_cookie_buys_only_from_the_shops_own_pages)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    Request request = buy_request(ANYONE, sale);
    request.headers[0] = text("Cookie: theme=dark; session=%s", shop_buyer(shop).token);
    ASSERT_PROBLEM(api_send(shop, request), 403, "forbidden");
    request.headers[1] = "Origin: https://elsewhere.example";
    ASSERT_PROBLEM(api_send(shop, request), 403, "forbidden");
    request.headers[1] = text("Origin: %s", shop->url);
    ASSERT_STATUS(api_send(shop, request), 202);
}

Scenario(bad_input, an_id_that_names_nothing_is_not_found)
{
    static const char *const ids[] = { "0", "10002", "990001", "x", "-1", "99999999999999999999" };
    Shop *shop = shop_start((ShopOptions){ 0 });
    shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const Listing none = { .orders_path = text("/api/sales/%s/orders", ids[i]) };
        ASSERT_PROBLEM(buy(shop, buyer, none), 404, "not_found");
        ASSERT_PROBLEM(api_get(shop, ANYONE, text("/api/sales/%s", ids[i])), 404, "not_found");
        ASSERT_PROBLEM(order_read(shop, buyer, ids[i]), 404, "not_found");
    }
}
