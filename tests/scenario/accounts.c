/* An admin finds, changes and anonymises accounts. */
#include "harness/harness.h"

#include "store/accounts.h"

#include <inttypes.h>

static Response search(Shop *shop, Person admin, const char *query)
{
    return ASSERT_OK(api_get(shop, admin, text("/api/admin/accounts?%s", query)));
}

static size_t count_found(Shop *shop, Person admin, const char *words)
{
    return api_count_listed(shop, admin, text("/api/admin/accounts?q=%s", words));
}

static Person external_buyer(Shop *shop, const char *subject)
{
    Account account;
    ASSERT_DONE(account_of_subject(shop_store(shop), subject, &account));
    return (Person){ text("%" PRId64, account.id), account.name,
                     account_token(shop_store(shop), &account) };
}

Scenario(accounts, are_found_by_name_id_and_subject)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person admin = shop_admin(shop), chinese = external_buyer(shop, "王小明");
    const Person numbered = external_buyer(shop, "2"),
                 unnamed = external_buyer(shop, repeated("x", 99));
    shop_buyers(shop, 120);

    cr_assert_eq(count_found(shop, admin, ""), 124);
    cr_assert_eq(count_found(shop, admin, "LOAD+T"), 120);
    cr_assert_eq(count_found(shop, admin, "%25"), 0);
    cr_assert(response_is(search(shop, admin, "q=%E7%8E%8B"), "items.0.id", chinese.id));
    cr_assert(response_is(search(shop, admin, text("q=%s", repeated("x", 99))), "items.0.id",
                          unnamed.id));
    cr_assert_str_eq(chinese.id, numbered.name);
    cr_assert_eq(count_found(shop, admin, numbered.name), 2);
    ASSERT_PROBLEM(api_get(shop, admin, "/api/admin/accounts?q=%FF"), 400, "bad_input");

    const Response first = search(shop, admin, "q=load");
    ASSERT_OK(
        api_delete(shop, admin, text("/api/accounts/%s", response_text(first, "items.49.id"))));
    const char *next = response_text(first, "next");
    cr_assert_eq(response_count(search(shop, admin, text("q=load&cursor=%s", next)), "items"), 50);
    ASSERT_STATUS(api_get(shop, admin, text("/api/admin/accounts?q=x&cursor=%s", next)), 400);

    const Person other = shop_admin(shop);
    const char *own = text("/api/accounts/%s", admin.id), *demotion = json("{'role':'buyer'}");
    ASSERT_STATUS(api_patch(shop, admin, own, demotion), 403);
    ASSERT_STATUS(api_delete(shop, admin, own), 403);
    const Request duel[] = { { "PATCH", own, other.token, demotion },
                             { "PATCH", text("/api/accounts/%s", other.id), admin.token,
                               demotion } };
    cr_assert_eq(count_status(api_send_all(shop, duel, COUNT_OF(duel)), 204), 1);
}

static bool database_holds(Shop *shop, const char *part)
{
    static const char *const tables[] = { "accounts", "addresses", "orders",
                                          "actions",  "ledger",    "order_events" };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const Rows rows = shop_sql(shop, "SELECT * FROM %s", tables[i]);
        for (size_t cell = 0; cell < rows.count * rows.column_count; cell++) {
            if (strcasestr(str_of(rows.cells[cell].text).ptr, part))
                return true;
        }
    }
    return false;
}

Scenario(accounts, anonymising_leaves_orders_and_money_but_no_person)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Person admin = shop_admin(shop), merchant = shop_merchant(shop);
    const Person buyer = external_buyer(shop, "Quill-7"), leaver = shop_admin(shop);
    const char *account = text("/api/accounts/%s", buyer.id);
    const char *id = buy_unpaid(shop, buyer, shop_open_sale(shop, "'price':100,'stock':1"));
    const char *order = text("/api/orders/%s", id);
    ASSERT_OK(api_post(shop, leaver, text("%s/credits", account), json("{'amount':250}")));
    ASSERT_OK(api_post(shop, buyer, text("%s/payments", order), json("{'method':'balance'}")));
    ASSERT_OK(
        api_put(shop, buyer, text("%s/address", order),
                json("{'recipient':'Quill','phone':'1','country':'GB','address':'Quill St'}")));
    ASSERT_OK(api_post(shop, buyer, text("%s/return", order), json("{'reason':'I am Quill'}")));
    ASSERT_OK(api_post(shop, merchant, text("%s/decline", order), json("{'reason':'No, Quill'}")));
    ASSERT_OK(api_post(shop, leaver, "/api/admin/keys", json("{'name':'Made by Wren'}")));
    cr_assert(database_holds(shop, "quill") && database_holds(shop, "wren"));

    ASSERT_OK(api_delete(shop, admin, account));
    ASSERT_OK(api_delete(shop, admin, text("/api/accounts/%s", leaver.id)));
    cr_assert_not(database_holds(shop, "quill") || database_holds(shop, "wren") ||
                  database_holds(shop, leaver.name));
    const Response kept = api_get(shop, merchant, text("/api/merchant/orders/%s", id));
    cr_assert(response_is(kept, "state", "paid"));
    cr_assert(response_is(kept, "buyer.name", text("anonymous %s", buyer.id)));
    cr_assert_str_neq(external_buyer(shop, "Quill-7").id, buyer.id);

    const Response log = api_get(shop, admin, "/api/admin/log");
    cr_assert(response_is(log, "items.1.actor", admin.name));
    cr_assert(response_is(log, "items.1.action", "account.anonymise"));
    cr_assert(response_is(log, "items.1.target", buyer.id));
    cr_assert(response_is(log, "items.4.detail", "250"));
    ASSERT_AUDIT(shop);
}
