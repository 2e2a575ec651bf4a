/* A merchant who has had no answer sends the same request again. */
#include "harness/harness.h"
#include "harness/line.h"

static Request keyed(Shop *shop, const char *path, const char *body, const char *key)
{
    return (Request){ .path = path, .token = shop_merchant(shop).token, .body = body, .key = key };
}

static const char *create_twice(Shop *shop, Request request)
{
    const char *id = response_text(ASSERT_STATUS(api_send(shop, request), 201), "id");
    cr_assert_str_eq(response_text(ASSERT_STATUS(api_send(shop, request), 201), "id"), id);
    return id;
}

static int64_t stock_of(Shop *shop, Listing sale)
{
    shop_wait_until_drained(shop);
    return shop_sql_int(shop, "SELECT stock FROM options WHERE sale_id = %s", sale.id);
}

Scenario(retries, a_key_makes_one_product_and_one_sale_and_lowers_the_stock_once)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const char *product =
        create_twice(shop, keyed(shop, "/api/products", json("{'name':'Lamp'}"), "key"));
    const char *sales = text("/api/products/%s/sales", product);
    const char *terms = json("{'price':1,'stock':5}");
    ASSERT_PROBLEM(api_send(shop, keyed(shop, sales, json("{'price':1}"), "key")), 400,
                   "bad_input");
    const char *first = create_twice(shop, keyed(shop, sales, terms, "key"));
    cr_assert_str_neq(create_twice(shop, keyed(shop, sales, terms, "another")), first);
    cr_assert_str_eq(create_twice(shop, keyed(shop, sales, terms, "key")), first);
    ASSERT_PROBLEM(api_send(shop, keyed(shop, sales, json("{'price':2,'stock':5}"), "key")), 422,
                   "idempotency_mismatch");
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM sales"), 2);

    const Listing sale = shop_open_sale(shop, "'price':1,'stock':10");
    const char *path = text("%s/stock", sale.path);
    const Request lower = keyed(shop, path, json("{'change':-3}"), "key");
    const Request other = keyed(shop, path, json("{'change':-2}"), "key");
    ASSERT_PROBLEM(api_send(shop, keyed(shop, path, json("{'change':-11}"), "key")), 409,
                   "not_enough_stock");
    ASSERT_OK(api_send(shop, lower));
    ASSERT_OK(api_send(shop, lower));
    ASSERT_PROBLEM(api_send(shop, other), 422, "idempotency_mismatch");
    cr_assert_eq(stock_of(shop, sale), 7);

    /* As when Redis took the units, but answered too late for the key to be committed. */
    shop_sql(shop, "DELETE FROM request_keys");
    ASSERT_PROBLEM(api_send(shop, other), 422, "idempotency_mismatch");
    ASSERT_OK(api_send(shop, lower));
    cr_assert_eq(stock_of(shop, sale), 7);

    shop_empty_redis(shop);
    WAIT_UNTIL(api_get(shop, ANYONE, "/api/ready").status == 200);
    ASSERT_OK(api_send(shop, lower));
    cr_assert_eq(stock_of(shop, sale), 7);
    ASSERT_AUDIT(shop);
}
