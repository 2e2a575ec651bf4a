/* Finding products by their descriptions. */
#include "harness/harness.h"

#include "store/descriptions.h"

#include <inttypes.h>

static const char *publish(Shop *shop, const char *name, const char *description)
{
    const char *body = json("{'name':'%s','description':'%s'}", name, description);
    return response_text(ASSERT_OK(api_post(shop, shop_merchant(shop), "/api/products", body)),
                         "id");
}

/* The first letter of each name that is found. */
static const char *found(Shop *shop, const char *words)
{
    char *escaped = curl_easy_escape(NULL, words, 0);
    const char *path = text("/api/products?q=%s", escaped), *letters = "";
    curl_free(escaped);
    const Response page = ASSERT_OK(api_get(shop, ANYONE, path));
    for (size_t i = 0; i < response_count(page, "items"); i++)
        letters = text("%s%c", letters, *response_text(page, text("items.%zu.name", i)));
    return letters;
}

static int64_t term_of(const char *word)
{
    Buffer terms = { .arena = scenario_arena() };
    descriptions_add_terms(&terms, str_of(word));
    return *BUFFER_ITEMS(&terms, int64_t);
}

Scenario(search, descriptions_are_found_as_they_stand_and_after_an_upgrade)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Person merchant = shop_merchant(shop);
    const char *lamp =
        text("/api/products/%s", publish(shop, "Lamp", "**Walnut** base, two BULBS, USB-C."));
    publish(shop, "Desk", "Solid walnut, with room for a lamp. Café style.");
    publish(shop, "Earphones", "无线蓝牙耳机，送5号电池");

    const char *const cases[][2] = {
        { "walnut", "DL" },      { "lamp", "DL" },      { "lam", "L" },   { "esk WALNUT", "D" },
        { "bulb", "L" },         { "styles", "D" },     { "usb-c", "L" }, { "usb-a", "" },
        { "walnut 蓝牙", "" },   { "cafe\u0301", "D" }, { "蓝", "E" },    { "无线蓝牙耳机", "E" },
        { "蓝牙 ear 5号", "E" }, { "牙蓝", "" },        { "%", "" },      { "wal", "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(found(shop, cases[i][0]), cases[i][1], "%s", cases[i][0]);

    ASSERT_OK(api_patch(shop, merchant, lamp, json("{'description':'Oak base'}")));
    cr_assert_str_eq(found(shop, "walnut"), "D");
    cr_assert_str_eq(found(shop, "oak base"), "L");
    ASSERT_OK(api_patch(shop, merchant, lamp, json("{'listed':false}")));
    cr_assert_str_empty(found(shop, "oak"));
    const int64_t entries = shop_sql_int(shop, "SELECT COUNT(*) FROM description_terms");
    ASSERT_OK(api_delete(shop, merchant, lamp));
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM description_terms"), entries - 2);

    /* Once a word is common, it is looked up in another way. */
    shop_sql(shop,
             "WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < %d)"
             " INSERT INTO description_terms (entry) SELECT %" PRId64 " + i FROM n",
             100 + COMMON_TERM_COUNT, term_of("walnut"));
    cr_assert_str_eq(found(shop, "walnut"), "D");

    /* As the migration leaves a shop of an earlier format. */
    shop_sql(shop, "DELETE FROM description_terms");
    shop_sql(shop, "INSERT INTO descriptions_to_index (product_id) SELECT id FROM products");
    WAIT_UNTIL(!shop_sql_int(shop, "SELECT COUNT(*) FROM descriptions_to_index"));
    cr_assert_str_eq(found(shop, "walnut"), "D");
    cr_assert_str_eq(found(shop, "电池"), "E");
}
