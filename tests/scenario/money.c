#include "harness/harness.h"

Scenario(money, a_balance_is_credited_once_charged_once_and_never_goes_below_zero)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_buyer(shop);
    Request credit = { "POST", text("/api/accounts/%s/credits", buyer.id), shop_admin(shop).token,
                       json("{'amount':700}"), .key = "top-up" };
    cr_assert_eq(count_status(api_send_copies(shop, credit, 10), 200), 10);
    cr_assert_eq(balance_of(shop, buyer), 700);
    credit.body = json("{'amount':701}");
    ASSERT_PROBLEM(api_send(shop, credit), 422, "idempotency_mismatch");

    const Listing sale = shop_open_sale(shop, "'price':250,'shipping_fee':50,'stock':10");
    Request payments[12];
    for (size_t i = 0; i < COUNT_OF(payments); i++)
        payments[i] =
            i < 4
                ? (Request){ "POST", text("/api/orders/%s/payments", buy_unpaid(shop, buyer, sale)),
                             buyer.token, json("{'method':'balance'}") }
                : payments[i % 4];
    const Responses paid = api_send_all(shop, payments, COUNT_OF(payments));
    cr_assert_eq(count_status(paid, 200), 6);
    cr_assert_eq(count_code(paid, "insufficient_balance"), 6);
    cr_assert_eq(balance_of(shop, buyer), 100);
    cr_assert_eq(listing_figure(shop, sale, "takings"), 600);

    const Response ledger = ASSERT_OK(api_get(shop, buyer, "/api/me/ledger"));
    cr_assert_eq(response_count(ledger, "items"), 3);
    cr_assert_eq(response_int(ledger, "items.0.amount"), -300);
    cr_assert_str_eq(response_text(ledger, "items.2.kind"), "credit");
    ASSERT_AUDIT(shop);

    shop_sql(shop, "UPDATE accounts SET balance = balance + 1 WHERE id = %s", buyer.id);
    const Outcome audit = shop_command(shop, NULL, "audit");
    cr_assert_eq(audit.status, 1);
    ASSERT_CONTAINS(text("%s%s", audit.out, audit.err), "has a balance of 101");
}

Scenario(money, refunds_are_partial_or_whole_and_return_units_by_the_rules)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_funded_buyer(shop, 3000), merchant = shop_merchant(shop);
    const Listing sale = shop_open_sale(shop, "'price':1000,'stock':3");
    const char *unshipped = buy_paid(shop, buyer, sale), *kept = buy_paid(shop, buyer, sale),
               *restocked = buy_paid(shop, buyer, sale);
    WAIT_UNTIL(listing_is(shop, sale, "sold_out"));

    const Request part = { "POST", text("/api/orders/%s/refund", unshipped), merchant.token,
                           json("{'amount':300}"), .key = "sorry" };
    cr_assert_eq(count_status(api_send_copies(shop, part, 5), 200), 5);
    cr_assert_eq(balance_of(shop, buyer), 300);
    cr_assert_str_eq(response_text(order_read(shop, buyer, unshipped), "state"), "paid");
    ASSERT_PROBLEM(order_post(shop, merchant, unshipped, "refund", json("{'amount':701}")), 400,
                   "bad_input");
    cr_assert_eq(listing_figure(shop, sale, "free"), 0);

    ASSERT_OK(order_post(shop, merchant, unshipped, "refund", NULL));
    ASSERT_PROBLEM(order_post(shop, merchant, unshipped, "refund", NULL), 409, "wrong_state");
    cr_assert_eq(response_int(order_await(shop, buyer, unshipped, "refunded"), "refunded"), 1000);
    cr_assert_eq(listing_figure(shop, sale, "free"), 1);

    ASSERT_OK(order_ship(shop, kept));
    ASSERT_OK(order_ship(shop, restocked));
    ASSERT_OK(order_post(shop, merchant, kept, "refund", "{}"));
    cr_assert_eq(listing_figure(shop, sale, "free"), 1);
    ASSERT_OK(order_post(shop, merchant, restocked, "refund", json("{'restock':true}")));
    cr_assert_eq(listing_figure(shop, sale, "free"), 2);
    cr_assert_eq(balance_of(shop, buyer), 3000);
    cr_assert_eq(listing_figure(shop, sale, "takings"), 0);
    ASSERT_AUDIT(shop);
}

Scenario(money, a_sale_can_charge_the_balance_or_give_out_codes_at_once)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing charged =
        shop_open_sale(shop, "'price':500,'stock':1,'per_buyer':1,'charge_balance':true");
    const Person poor = shop_funded_buyer(shop, 499), rich = shop_funded_buyer(shop, 500);
    const char *failed = response_text(ASSERT_OK(buy(shop, poor, charged)), "id");
    cr_assert_str_eq(response_text(order_await(shop, poor, failed, "failed"), "history.2.note"),
                     "insufficient_balance");
    Response won;
    WAIT_UNTIL((won = buy(shop, rich, charged)).status == 202);
    order_await(shop, rich, response_text(won, "id"), "paid");
    cr_assert_eq(balance_of(shop, poor), 499);
    cr_assert_eq(balance_of(shop, rich), 0);

    const Listing coupons =
        shop_open_sale(shop, "'price':0,'per_buyer':1,'digital':true,'uses_codes':true");
    const Response added =
        ASSERT_OK(api_post(shop, shop_merchant(shop), text("%s/codes", coupons.path),
                           json("{'codes':['A','B','C','B',' D ','E']}")));
    cr_assert_eq(response_int(added, "added"), 5);
    const Person *buyers = shop_buyers(shop, 30);
    const Responses replies = api_send_all(shop, buy_requests(buyers, 30, coupons), 30);
    cr_assert_eq(count_status(replies, 202), 5);
    char given[6] = "";
    for (size_t i = 0; i < replies.count; i++) {
        if (replies.items[i].status != 202)
            continue;
        const char *id = response_text(replies.items[i], "id");
        const char code = *response_text(order_await(shop, buyers[i], id, "paid"), "codes.0");
        given[code - 'A'] = code;
        ASSERT_PROBLEM(order_ship(shop, id), 409, "wrong_state");
    }
    cr_assert_str_eq(given, "ABCDE");
    cr_assert_eq(
        response_int(api_get(shop, shop_merchant(shop), "/api/merchant/summary"), "to_ship"), 1);
    ASSERT_AUDIT(shop);
}
