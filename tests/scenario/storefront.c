/* What the shop shows of itself: its look, its pictures, and the codes that lead to its sales. */
#include "harness/harness.h"
#include "media/qr.h"

#include <unistd.h>
#include <webp/encode.h>

/* A picture of one pixel. Shades that differ enough give different files. */
static Response upload(Shop *shop, Person caller, const char *path, int shade)
{
    const uint8_t grey = (uint8_t)(shade * 20), pixel[] = { grey, grey, grey };
    uint8_t *webp = NULL;
    const size_t size = WebPEncodeLosslessRGB(pixel, 1, 1, sizeof pixel, &webp);
    scenario_defer(WebPFree, webp);
    return api_send(shop, (Request){ .method = strstr(path, "logo") ? "PUT" : "POST",
                                     .path = path,
                                     .token = caller.token,
                                     .body = (const char *)webp,
                                     .body_size = size,
                                     .headers = { "Content-Type: image/png" } });
}

static bool is_on_disk(Shop *shop, const char *url)
{
    return access(shop_path(shop, url + 1), F_OK) == 0;
}

static void assert_gone(Shop *shop, const char *url)
{
    cr_assert_not(is_on_disk(shop, url));
    ASSERT_STATUS(api_get(shop, ANYONE, url), 404);
    ASSERT_PROBLEM(api_get(shop, ANYONE, text("/api%s", url)), 404, "not_found");
}

static void assert_restored_from_sql(Shop *shop, const char *url)
{
    const Response served = ASSERT_OK(api_get(shop, ANYONE, url));
    cr_assert_str_eq(response_header(served, "Content-Type"), "image/webp");
    cr_assert_eq(unlink(shop_path(shop, url + 1)), 0);
    const Response restored = ASSERT_OK(api_get(shop, ANYONE, url));
    cr_assert(str_equal((Str){ served.body, served.body_size },
                        (Str){ restored.body, restored.body_size }));
    cr_assert(is_on_disk(shop, url));
}

Scenario(storefront, a_picture_lasts_as_long_as_something_uses_it)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person owner = shop_merchant(shop), rival = shop_person(shop, ROLE_MERCHANT);
    const Person admin = shop_admin(shop);
    const char *product =
        text("/api/products/%s", shop_open_sale(shop, "'price':1,'stock':1").product_id);
    const char *pictures = text("%s/pictures", product), *urls[10];

    ASSERT_PROBLEM(api_post(shop, owner, pictures, "<svg/>"), 400, "bad_input");
    ASSERT_PROBLEM(upload(shop, rival, pictures, 0), 404, "not_found");
    for (int i = 0; i < 10; i++)
        urls[i] = response_text(ASSERT_STATUS(upload(shop, owner, pictures, i), 201), "url");
    cr_assert(response_is(upload(shop, owner, pictures, 0), "url", urls[0]));
    ASSERT_PROBLEM(upload(shop, owner, pictures, 10), 409, "limit_reached");
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM pictures"), 10);
    cr_assert(response_is(api_get(shop, owner, product), "pictures.9", urls[9]));
    assert_restored_from_sql(shop, urls[0]);

    const char *cover = text("%s%s", product, urls[0]);
    ASSERT_PROBLEM(api_delete(shop, rival, cover), 404, "not_found");
    ASSERT_STATUS(api_delete(shop, owner, cover), 204);
    ASSERT_PROBLEM(api_delete(shop, owner, cover), 404, "not_found");
    assert_gone(shop, urls[0]);
    cr_assert(response_is(api_get(shop, owner, "/api/products"), "items.0.picture", urls[1]));

    ASSERT_PROBLEM(upload(shop, owner, "/api/shop/logo", 1), 403, "forbidden");
    cr_assert(response_is(upload(shop, admin, "/api/shop/logo", 1), "url", urls[1]));
    ASSERT_OK(api_delete(shop, owner, product));
    assert_gone(shop, urls[2]);
    cr_assert(is_on_disk(shop, urls[1]), "it is the logo too");
    cr_assert(response_is(api_get(shop, admin, "/api/shop"), "logo", urls[1]));

    ASSERT_OK(upload(shop, admin, "/api/shop/logo", 2));
    assert_gone(shop, urls[1]);

    /* What a removal on another host leaves here. */
    cr_assert_eq(link(shop_path(shop, urls[2] + 1), shop_path(shop, urls[1] + 1)), 0);
    shop_kill(shop, "worker");
    WAIT_UNTIL(!is_on_disk(shop, urls[1]));
    cr_assert(is_on_disk(shop, urls[2]));

    ASSERT_STATUS(api_delete(shop, admin, "/api/shop/logo"), 204);
    assert_gone(shop, urls[2]);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM pictures"), 0);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM actions WHERE action LIKE 'logo.%%'"), 3);
}

Scenario(storefront, an_admin_sets_the_look_and_a_sale_has_a_code_to_share)
{
    Shop *shop = shop_start((ShopOptions){
        .rules = NO_LIMITS,
        .settings = { "shop.currency=JPY", "shop.public_url=https://shop.example/" } });
    const Person admin = shop_admin(shop);
    const char *look =
        json("{'name':'秒杀 <b>','colour':'#00Aa99','footer':'f','terms':'# Terms'}");
    ASSERT_PROBLEM(api_patch(shop, shop_merchant(shop), "/api/shop", look), 403, "forbidden");
    ASSERT_PROBLEM(api_get(shop, shop_merchant(shop), "/api/admin/shop"), 403, "forbidden");
    ASSERT_STATUS(api_patch(shop, admin, "/api/shop", look), 204);
    ASSERT_OK(api_patch(shop, admin, "/api/shop", json("{'footer':'','privacy':'[a](data:b)'}")));
    const char *const colours[] = { "red", "#fff", "#00aa9g", "#00aa99;" };
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        ASSERT_PROBLEM(api_patch(shop, admin, "/api/shop", json("{'colour':'%s'}", colours[i])),
                       400, "bad_input");

    const Response shown = ASSERT_OK(api_get(shop, ANYONE, "/api/shop"));
    cr_assert(response_is(shown, "name", "秒杀 <b>"));
    cr_assert(response_is(shown, "colour", "#00Aa99"));
    cr_assert(response_is(shown, "footer", ""));
    cr_assert(response_is(shown, "payment_methods.0", "balance"));
    cr_assert_eq(response_int(shown, "currency_digits"), 0);
    const Response legal = ASSERT_OK(api_get(shop, ANYONE, "/api/shop/legal"));
    cr_assert(response_is(legal, "terms_html", "<h1>Terms</h1>\n"));
    cr_assert(response_is(legal, "privacy_html", "<p>a</p>\n"));
    cr_assert(response_is(api_get(shop, admin, "/api/admin/shop"), "terms", "# Terms"));

    const Listing sale = shop_open_sale(shop, "'price':1,'stock':1");
    const Response code = ASSERT_OK(api_get(shop, ANYONE, text("%s/qr", sale.path)));
    Buffer expected = { .arena = scenario_arena() };
    cr_assert(qr_draw(&expected, text("https://shop.example/sale?id=%s", sale.id)));
    cr_assert_str_eq(code.body, buffer_str(&expected).ptr);
    cr_assert_str_eq(response_header(code, "Content-Type"), "image/svg+xml");
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/sales/990001/qr"), 404, "not_found");
}
