/* Products: publishing, finding, editing and deleting them. */
#include "harness/harness.h"
#include "store/sales.h"

#include <inttypes.h>

static const char *publish(Shop *shop, Person merchant, const char *name)
{
    return response_text(
        ASSERT_OK(api_post(shop, merchant, "/api/products", json("{'name':'%s'}", name))), "id");
}

/* The names that a list holds, joined by commas. With a token or a query, it is never cached. */
static const char *names_at(Shop *shop, Person caller, const char *path)
{
    const Response page = ASSERT_OK(api_get(shop, caller, path));
    const char *names = "";
    for (size_t i = 0; i < response_count(page, "items"); i++)
        names = text("%s%s%s", names, i ? "," : "", response_text(page, text("items.%zu.name", i)));
    return names;
}

static const char *search_path(const char *list, const char *words)
{
    char *escaped = curl_easy_escape(NULL, words, 0);
    const char *path = text("%s?q=%s", list, escaped);
    curl_free(escaped);
    return path;
}

static void assert_pages_run_newest_first(Shop *shop, const char *path, size_t count)
{
    size_t seen = 0;
    int64_t last_id = INT64_MAX;
    for (const char *cursor = ""; cursor;) {
        const Response page = ASSERT_OK(api_get(shop, ANYONE, text("%s&cursor=%s", path, cursor)));
        for (size_t i = 0; i < response_count(page, "items"); i++, seen++) {
            int64_t id = 0;
            cr_assert(str_to_int(str_of(response_text(page, text("items.%zu.id", i))), &id));
            cr_assert_lt(id, last_id);
            last_id = id;
        }
        cursor = response_has(page, "next") ? response_text(page, "next") : NULL;
    }
    cr_assert_eq(seen, count);
}

Scenario(catalogue, search_finds_any_part_of_a_name_in_any_case_and_width)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person merchant = shop_merchant(shop);
    const char *const names[] = { "小米无线耳机", "Wireless ＭＯＵＳＥ", "100% cotton",
                                  "snake_case!",  "CAFÉ Straße",         "红米 Note 手机" };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        publish(shop, merchant, names[i]);

    const char *const cases[][2] = {
        { "耳", "小米无线耳机" },
        { "米", "红米 Note 手机,小米无线耳机" },
        { "手机　ｎｏｔｅ", "红米 Note 手机" },
        { "RELES", "Wireless ＭＯＵＳＥ" },
        { "mouse  wire", "Wireless ＭＯＵＳＥ" },
        { "cafe\u0301 STRASSE", "CAFÉ Straße" },
        { "%", "100% cotton" },
        { "％", "100% cotton" },
        { "_", "snake_case!" },
        { "!", "snake_case!" },
        { "w i r e l ss mouse", "Wireless ＭＯＵＳＥ" },
        { "w i r e l s z", "" },
        { "mouse cotton", "" },
        { "\\", "" },
        { "' OR 1=1 --", "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_str_eq(names_at(shop, ANYONE, search_path("/api/products", cases[i][0])),
                         cases[i][1], "%s", cases[i][0]);
        cr_assert_str_eq(
            names_at(shop, merchant, search_path("/api/merchant/products", cases[i][0])),
            cases[i][1], "%s", cases[i][0]);
    }
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/products?q=%ff"), 400, "bad_input");

    for (int i = 0; i < 100; i++)
        publish(shop, merchant, text("Mug %d", i));
    assert_pages_run_newest_first(shop, "/api/products?q=mug", 100);
    assert_pages_run_newest_first(shop, "/api/products?q=", 100 + COUNT_OF(names));
}

static void assert_out_of_reach(Shop *shop, Person rival, const char *id)
{
    const char *path = text("/api/products/%s", id);
    ASSERT_PROBLEM(api_get(shop, rival, text("/api/merchant/products/%s", id)), 404, "not_found");
    ASSERT_PROBLEM(api_patch(shop, rival, path, json("{'name':'Mine'}")), 404, "not_found");
    ASSERT_PROBLEM(api_delete(shop, rival, path), 404, "not_found");
    cr_assert_str_empty(names_at(shop, rival, "/api/merchant/products?q=mug"));
    ASSERT_PROBLEM(api_delete(shop, shop_buyer(shop), path), 403, "forbidden");
}

Scenario(catalogue, only_its_merchant_or_an_admin_edits_unlists_and_deletes_a_product)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person owner = shop_merchant(shop), rival = shop_person(shop, ROLE_MERCHANT);
    const Person admin = shop_admin(shop);
    const char *id = publish(shop, owner, "Mug"), *path = text("/api/products/%s", id);
    publish(shop, rival, "Kettle");
    assert_out_of_reach(shop, rival, id);
    cr_assert_str_eq(names_at(shop, rival, "/api/merchant/products"), "Kettle");
    cr_assert_str_eq(names_at(shop, admin, "/api/merchant/products"), "Kettle,Mug");

    ASSERT_OK(api_patch(shop, owner, path, json("{'description':'**Big** <b>','listed':false}")));
    ASSERT_OK(api_patch(shop, admin, path, json("{'name':'Cup'}")));
    ASSERT_PROBLEM(api_patch(shop, owner, path, json("{'name':' '}")), 400, "bad_input");
    ASSERT_PROBLEM(api_patch(shop, owner, path, json("{'description':'%s'}", repeated(">", 99))),
                   400, "bad_input");
    const Response unlisted = ASSERT_OK(api_get(shop, ANYONE, path));
    cr_assert(response_is(unlisted, "name", "Cup"));
    cr_assert_not(response_bool(unlisted, "listed"));
    cr_assert(response_is(unlisted, "description_html", "<p><strong>Big</strong> &lt;b&gt;</p>\n"));
    cr_assert_str_eq(names_at(shop, ANYONE, "/api/products"), "Kettle");
    cr_assert_str_eq(names_at(shop, owner, "/api/merchant/products?q=cup"), "Cup");
    cr_assert_str_empty(names_at(shop, owner, "/api/merchant/products?q=mug"));

    ASSERT_OK(api_patch(shop, owner, path, json("{'description':null,'listed':true}")));
    cr_assert(response_is(api_get(shop, owner, text("/api/merchant/products/%s", id)),
                          "description", ""));
    cr_assert_str_eq(names_at(shop, owner, "/api/products"), "Kettle,Cup");

    ASSERT_STATUS(api_delete(shop, owner, path), 204);
    ASSERT_PROBLEM(api_get(shop, owner, path), 404, "not_found");
    cr_assert_str_eq(names_at(shop, admin, "/api/merchant/products"), "Kettle");
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM actions WHERE target = '%s'", id), 5);
}

static Error add_sales(Store *store, int64_t product_id, size_t count, int64_t closes_at_ms)
{
    for (size_t i = 0; i < count; i++) {
        Sale sale = { .price_minor = 500,
                      .pay_within_s = 60,
                      .closes_at_ms = closes_at_ms,
                      .options = &(SaleOption){ .label = "", .stock = 1 },
                      .option_count = 1 };
        TRY(sale_create(store, product_id, &sale));
    }
    return OK;
}

Scenario(catalogue, deleting_a_product_closes_every_sale_and_keeps_its_orders)
{
    enum { CLOSED = 60, OPEN = 2040 }; /* More than is shown, and than is delivered in a batch. */
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person merchant = shop_merchant(shop), buyer = shop_buyer(shop);
    const Listing first = shop_open_sale(shop, "'price':100,'stock':5");
    const Listing other = shop_open_sale(shop, "'price':100,'stock':5");
    const char *path = text("/api/products/%s", first.product_id);
    const char *order = buy_unpaid(shop, buyer, first);
    const char *name = response_text(order_read(shop, buyer, order), "product_name");

    Store *store = shop_store(shop);
    const int64_t product_id = shop_sql_int(shop, "SELECT MIN(id) FROM products");
    ASSERT_DONE(DB_WRITE(store->db, add_sales(store, product_id, CLOSED, 1)));
    const Response product = ASSERT_OK(api_get(shop, merchant, path));
    cr_assert_eq(response_count(product, "sales"), 51);
    cr_assert(response_is(product, "sales.50.id", first.id), "old, but still open");
    cr_assert(response_is(api_get(shop, merchant, "/api/products"), "items.1.sale.id", first.id));
    const char *hidden = text("%" PRId64, product_id * SALES_PER_PRODUCT + 2);
    cr_assert(
        response_is(api_get(shop, ANYONE, text("%s?sale=%s", path, hidden)), "sales.0.id", hidden));
    ASSERT_PROBLEM(api_get(shop, ANYONE, text("%s?sale=%s", path, other.id)), 404, "not_found");

    ASSERT_DONE(DB_WRITE(store->db, add_sales(store, product_id, OPEN, 0)));
    WAIT_UNTIL(shop_sql_int(shop, "SELECT COUNT(*) FROM effects") == 0);
    shop_pause_worker(shop);
    ASSERT_OK(api_patch(shop, merchant, path, json("{'name':'Renamed'}")));
    ASSERT_STATUS(api_delete(shop, merchant, path), 204);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM effects"), 0);
    for (int64_t number = 1; number <= 1 + CLOSED + OPEN; number += 60) {
        const Listing sale = { .orders_path = text("/api/sales/%" PRId64 "/orders",
                                                   product_id * SALES_PER_PRODUCT + number) };
        ASSERT_PROBLEM(buy(shop, buyer, sale), 409, "closed");
    }
    ASSERT_STATUS(buy(shop, buyer, other), 202);
    shop_resume_worker(shop);

    const Response kept = order_read(shop, buyer, order);
    cr_assert(response_is(kept, "product_name", name));
    cr_assert_eq(response_int(kept, "price"), 100);
    ASSERT_AUDIT(shop);
}
