/* Orders go out as CSV, and come back with their tracking numbers. */
#include "harness/harness.h"

static Response export(Shop *shop, Person merchant, const char *query)
{
    return api_get(shop, merchant, text("/api/merchant/export?%s", query));
}

static Response import(Shop *shop, Person merchant, const char *query, const char *file)
{
    return api_post(shop, merchant, text("/api/merchant/shipments?%s", query), file);
}

static size_t count_of(const char *whole, const char *part)
{
    size_t count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}

/* Types a shipment into each row of an export whose last two cells are empty. */
static const char *filled_in(const char *file)
{
    Buffer filled = { .arena = scenario_arena() };
    int number = 0;
    for (const char *end; (end = strstr(file, ",,\r\n")); file = end + strlen(",,\r\n"))
        buffer_printf(&filled, "%.*s,顺丰,%015d\r\n", (int)(end - file), file, ++number);
    buffer_add_text(&filled, file);
    return filled.ptr;
}

static const char *buy_with_address(Shop *shop, Person buyer, Listing sale, const char *phone,
                                    const char *address)
{
    const char *id = buy_unpaid(shop, buyer, sale);
    ASSERT_OK(api_put(
        shop, buyer, text("/api/orders/%s/address", id),
        json("{'recipient':'=王()','phone':'%s','country':'CN','address':'%s'}", phone, address)));
    return id;
}

Scenario(spreadsheets, an_export_is_filled_in_and_imported)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "shop.currency=KWD" } });
    const Person merchant = shop_merchant(shop), rival = shop_person(shop, ROLE_MERCHANT);
    const Person buyer = shop_buyer(shop);
    const Listing sale = shop_open_sale(shop, "'price':1250,'shipping_fee':5,'stock':9");
    shop_sql(shop, "UPDATE accounts SET subject = '0042' WHERE id = %s", buyer.id);
    const char *paid = buy_with_address(shop, buyer, sale, "13800138000", "一路,\\n2号");
    const char *unpaid = buy_unpaid(shop, buyer, sale);
    add_balance(shop, buyer, 1255);
    ASSERT_OK(order_pay(shop, buyer, paid));

    const Response all = ASSERT_OK(export(shop, merchant, ""));
    ASSERT_CONTAINS(response_header(all, "Content-Disposition"), "attachment; filename=\"orders-");
    cr_assert(str_starts_with(str_of(all.body), STR("\uFEFForder,state,")));
    ASSERT_CONTAINS(all.body, text(",1,1.250,0.005,1.255,0.000,KWD,%s,%s,%s,\"0042\t\",'=王(),"
                                   "\"13800138000\t\",CN,,,\"一路,\n2号\",,,\r\n",
                                   sale.id, buyer.id, buyer.name));
    cr_assert_eq(count_of(export(shop, merchant, "state=to_ship").body, "\r\n"), 2);
    cr_assert_eq(count_of(export(shop, rival, text("sale=%s", sale.id)).body, "\r\n"), 1);
    ASSERT_PROBLEM(export(shop, merchant, "state=lost"), 400, "bad_input");
    cr_assert_eq(response_int(import(shop, merchant, "", all.body), "skipped"), 2);

    const char *file = filled_in(all.body);
    cr_assert(response_is(import(shop, rival, "", file), "rows.1.error.code", "not_found"));
    ASSERT_PROBLEM(import(shop, merchant, "preview=yes", file), 400, "bad_input");
    ASSERT_PROBLEM(import(shop, merchant, "charset=ascii", file), 400, "bad_input");
    const Response preview = ASSERT_OK(import(shop, merchant, "preview=true", file));
    cr_assert(response_is(preview, "rows.0.order", unpaid));
    cr_assert(response_is(preview, "rows.0.error.code", "wrong_state"));
    cr_assert(response_int(preview, "rows.1.row") == 3 && !response_has(preview, "rows.1.error"));
    cr_assert(response_is(order_read(shop, buyer, paid), "state", "paid"));

    cr_assert_str_eq(import(shop, merchant, "", file).body, preview.body);
    cr_assert(response_is(order_read(shop, buyer, paid), "shipment.tracking", "000000000000002"));
    const Response after = export(shop, merchant, "");
    ASSERT_CONTAINS(after.body, ",顺丰,\"000000000000002\t\"\r\n");
    cr_assert_eq(response_int(import(shop, merchant, "", after.body), "skipped"), 2);
    const Response other = import(shop, merchant, "", text("订单号;快递;运单号\n%s;EMS;1", paid));
    ASSERT_CONTAINS(response_text(other, "rows.0.error.detail"), "already been shipped");
    ASSERT_AUDIT(shop);
}

Scenario(spreadsheets, a_long_export_is_whole_or_visibly_broken)
{
    enum { ORDERS = 600 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person merchant = shop_merchant(shop);
    const Listing sale = shop_open_sale(shop, "'price':0,'stock':%d", ORDERS);
    cr_assert_eq(count_status(buy_at_once(shop, sale, ORDERS), 202), ORDERS);
    shop_wait_until_drained(shop);

    const char *file = filled_in(ASSERT_OK(export(shop, merchant, "")).body);
    cr_assert_eq(count_of(export(shop, shop_admin(shop), "").body, ",paid,"), ORDERS);
    const Response shipped = import(shop, merchant, "", file);
    cr_assert(response_count(shipped, "rows") == ORDERS && !response_int(shipped, "skipped"));
    cr_assert_eq(shop_count_orders(shop, sale, "shipped"), ORDERS);
    cr_assert_eq(
        response_int(import(shop, merchant, "", export(shop, merchant, "").body), "skipped"),
        ORDERS);
    ASSERT_AUDIT(shop);

    shop_crash_at(shop, "mid_export");
    cr_assert_eq(export(shop, merchant, "").status, 0, "the client took half a file for a whole");
    cr_assert(shop_has_crashed_at(shop, "mid_export"));
}

Scenario(spreadsheets, winners_who_share_an_address_or_a_phone_are_shown)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':9");
    const Person *buyers = shop_buyers(shop, 6);
    buy_with_address(shop, buyers[0], sale, "138 0013 8000", "1 Main St.");
    buy_with_address(shop, buyers[1], sale, "+86 13800138000", "１ MAIN ST");
    buy_with_address(shop, buyers[2], sale, "13800138000", "2 Main St");
    buy_with_address(shop, buyers[3], sale, "-", "3 Main St");
    buy_with_address(shop, buyers[3], sale, "-", "3 Main St");
    buy_with_address(shop, buyers[4], sale, "/", "4 Main St");
    buy_with_address(shop, buyers[5], shop_open_sale(shop, "'price':1,'stock':1"), "5",
                     "4 Main St");
    const char *dropped = buy_with_address(shop, buyers[5], sale, "13800138000", "2 Main St");
    order_cancel(shop, buyers[5], dropped);

    const Response found =
        api_get(shop, shop_merchant(shop), text("/api/merchant/sales/%s/duplicates", sale.id));
    cr_assert_eq(response_count(found, "items"), 2, "%s", found.body);
    cr_assert(response_is(found, "items.0.kind", "phone"));
    cr_assert_eq(response_count(found, "items.0.orders"), 3);
    cr_assert(response_is(found, "items.1.value", "1 Main St."));
    cr_assert(response_is(found, "items.1.orders.1.buyer.id", buyers[1].id));
}
