#include "harness/harness.h"

static const char *history_of(Response order)
{
    const char *events = "";
    for (size_t i = 0; i < response_count(order, "history"); i++)
        events = text("%s%s ", events, response_text(order, text("history.%zu.event", i)));
    return events;
}

Scenario(fulfilment, an_order_goes_from_address_to_return_and_keeps_its_history)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_funded_buyer(shop, 1000), merchant = shop_merchant(shop);
    const Listing sale = shop_open_sale(
        shop, "'price':900,'stock':1,'address_required':true,'countries':['CN','sg']");
    const char *order = buy_unpaid(shop, buyer, sale),
               *address_path = text("/api/orders/%s/address", order);

    ASSERT_CONTAINS(ASSERT_PROBLEM(order_pay(shop, buyer, order), 409, "wrong_state").body,
                    "address");
    ASSERT_PROBLEM(order_ship(shop, order), 409, "wrong_state");
    ASSERT_CONTAINS(api_put(shop, buyer, address_path,
                            json("{'recipient':'R','phone':'1','country':'US','address':'A'}"))
                        .body,
                    "US is not served");
    ASSERT_OK(api_put(shop, buyer, address_path, json("{" AN_ADDRESS "}")));
    cr_assert_str_eq(response_text(api_get(shop, buyer, "/api/me"), "address.country"), "CN");
    ASSERT_OK(order_pay(shop, buyer, order));
    ASSERT_PROBLEM(order_post(shop, buyer, order, "cancel", NULL), 409, "wrong_state");
    cr_assert_eq(response_int(api_get(shop, merchant, "/api/merchant/summary"), "to_ship"), 1);

    ASSERT_OK(order_ship(shop, order));
    cr_assert_eq(response_int(api_get(shop, merchant, "/api/merchant/summary"), "to_ship"), 0);
    ASSERT_PROBLEM(api_put(shop, buyer, address_path, json("{" AN_ADDRESS "}")), 409,
                   "wrong_state");
    ASSERT_OK(order_post(shop, merchant, order, "tracking", json("{'note':'At the depot'}")));
    ASSERT_OK(order_post(shop, buyer, order, "receipt", NULL));
    ASSERT_OK(order_post(shop, buyer, order, "return", json("{'reason':'Too small'}")));
    const Response declined =
        ASSERT_OK(order_post(shop, merchant, order, "decline", json("{'reason':'Worn'}")));
    cr_assert_str_eq(response_text(declined, "state"), "received");
    ASSERT_OK(order_post(shop, buyer, order, "return", json("{'reason':'Not worn'}")));
    ASSERT_OK(order_post(shop, merchant, order, "refund", NULL));

    const Response shown = order_await(shop, buyer, order, "refunded");
    cr_assert_str_eq(response_text(shown, "shipment.tracking"), "T1");
    cr_assert_str_eq(history_of(shown),
                     "queued unpaid paid shipped tracking received return_requested "
                     "return_declined return_requested refunding refunded ");
    ASSERT_AUDIT(shop);
}

Scenario(fulfilment, deadlines_end_the_time_to_pay_and_confirm_receipt)
{
    Shop *shop =
        shop_start((ShopOptions){ .settings = { "shop.receipt_after_s=1" }, .rules = NO_LIMITS });
    const Person buyer = shop_funded_buyer(shop, 1000);
    const char *shipped = buy_paid(shop, buyer, shop_open_sale(shop, "'price':100,'stock':1"));
    ASSERT_OK(order_ship(shop, shipped));
    order_await(shop, buyer, shipped, "received");

    /* With the worker frozen nothing expires, and the deadline must hold by itself. */
    const char *late = buy_unpaid(shop, buyer, shop_open_sale(shop, "'price':100,'stock':1"));
    shop_pause_worker(shop);
    order_falls_due(shop, late, -1);
    ASSERT_PROBLEM(order_pay(shop, buyer, late), 409, "wrong_state");
    shop_resume_worker(shop);
    order_await(shop, buyer, late, "expired");
    cr_assert_eq(balance_of(shop, buyer), 900);
    ASSERT_AUDIT(shop);
}

Scenario(fulfilment, every_filter_pages_through_its_orders_once)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person regular = shop_funded_buyer(shop, 1000), merchant = shop_merchant(shop);
    const Listing first = shop_open_sale(shop, "'price':1,'stock':200");
    const Listing free = shop_open_sale(shop, "'price':0,'stock':200");
    const Responses crowd = buy_at_once(shop, first, 120);
    for (int i = 0; i < 55; i++)
        ASSERT_OK(buy(shop, regular, i % 2 ? first : free));
    shop_wait_until_drained(shop);

    const char *chosen = json("'no-such-order'");
    for (size_t i = 0; i < 60; i++)
        chosen = json("%s,'%s'", chosen, response_text(crowd.items[i], "id"));
    const char *body = json("{'orders':[%s]}", chosen);
    const Response cancelled =
        ASSERT_OK(api_post(shop, merchant, "/api/merchant/cancellations", body));
    cr_assert_eq(response_int(cancelled, "cancelled"), 60);
    cr_assert_eq(response_int(cancelled, "skipped"), 1);

    cr_assert_eq(api_count_listed(shop, regular, "/api/orders?"), 55);
    cr_assert_eq(api_count_listed(shop, merchant, text("%s?", first.orders_path)), 147);
    const struct {
        const char *query;
        size_t count;
    } filters[] = {
        { "", 175 },
        { "state=cancelled", 60 },
        { "state=to_ship", 28 },
        { text("product=%s", free.product_id), 28 },
        { text("sale=%s&state=unpaid", first.id), 87 },
        { text("q=%s", response_text(crowd.items[0], "id")), 1 },
        { "q=nobody", 0 },
    };
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        const char *path = text("/api/merchant/orders?%s", filters[i].query);
        cr_assert_eq(api_count_listed(shop, merchant, path), filters[i].count, "%s", path);
        cr_assert_eq(api_count_listed(shop, shop_admin(shop), path), filters[i].count, "admin: %s",
                     path);
    }
    ASSERT_PROBLEM(api_get(shop, merchant, "/api/merchant/orders?cursor=x"), 400, "bad_input");
    ASSERT_PROBLEM(api_get(shop, merchant, "/api/merchant/orders?state=lost"), 400, "bad_input");
    ASSERT_AUDIT(shop);
}
