#include "orders.h"

#include "data.h"
#include "scenario.h"

#include <inttypes.h>

void add_balance(Shop *shop, Person buyer, int64_t amount_minor)
{
    ASSERT_OK(api_post(shop, shop_admin(shop), text("/api/accounts/%s/credits", buyer.id),
                       json("{'amount':%" PRId64 "}", amount_minor)));
}

Person shop_funded_buyer(Shop *shop, int64_t amount_minor)
{
    const Person buyer = shop_buyer(shop);
    add_balance(shop, buyer, amount_minor);
    return buyer;
}

int64_t balance_of(Shop *shop, Person person)
{
    return response_int(ASSERT_OK(api_get(shop, person, "/api/me")), "balance");
}

Response order_post(Shop *shop, Person caller, const char *order_id, const char *step,
                    const char *body)
{
    return api_post(shop, caller, text("/api/orders/%s/%s", order_id, step), body);
}

void order_cancel(Shop *shop, Person buyer, const char *order_id)
{
    ASSERT_OK(order_post(shop, buyer, order_id, "cancel", NULL));
}

void order_falls_due(Shop *shop, const char *order_id, int64_t in_ms)
{
    const int64_t due_ms = clock_now_ms() + in_ms;
    shop_sql(shop,
             "UPDATE orders SET created_at = created_at - due_at + %" PRId64 ", due_at = %" PRId64
             " WHERE id = '%s'",
             due_ms, due_ms, order_id);
}

Response order_pay(Shop *shop, Person buyer, const char *order_id)
{
    return order_post(shop, buyer, order_id, "payments", json("{'method':'balance'}"));
}

Response order_ship(Shop *shop, const char *order_id)
{
    return order_post(shop, shop_merchant(shop), order_id, "shipment",
                      json("{'carrier':'Post','tracking':'T1'}"));
}

const char *buy_paid(Shop *shop, Person buyer, Listing sale)
{
    const char *order_id = buy_unpaid(shop, buyer, sale);
    ASSERT_OK(order_pay(shop, buyer, order_id));
    return order_id;
}

int64_t listing_figure(Shop *shop, Listing sale, const char *name)
{
    const Response shown =
        ASSERT_OK(api_get(shop, shop_merchant(shop), text("/api/merchant/sales/%s", sale.id)));
    return response_int(shown, text("figures.%s", name));
}
