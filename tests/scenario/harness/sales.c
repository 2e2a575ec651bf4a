#include "sales.h"

#include "data.h"
#include "scenario.h"
#include "store/queue.h"

Listing shop_open_sale_from(Shop *shop, const char *terms)
{
    const Person merchant = shop_merchant(shop);
    const Response product = api_post(shop, merchant, "/api/products", json("{'name':'Lamp'}"));
    return shop_add_sale(shop, response_text(ASSERT_OK(product), "id"), terms);
}

Listing shop_add_sale(Shop *shop, const char *product_id, const char *terms)
{
    const Person merchant = shop_merchant(shop);
    const Response sale =
        api_post(shop, merchant, text("/api/products/%s/sales", product_id), text("{%s}", terms));
    const char *id = response_text(ASSERT_OK(sale), "id");
    return (Listing){ id, product_id, text("/api/sales/%s", id), text("/api/sales/%s/orders", id) };
}

const char *listing_option(Listing sale, int number)
{
    return text("%s%03d", sale.id, number);
}

Request buy_request(Person buyer, Listing sale)
{
    return (Request){ .path = sale.orders_path, .token = buyer.token, .body = "{\"quantity\":1}" };
}

Request *buy_requests(const Person *buyers, size_t count, Listing sale)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = buy_request(buyers[i], sale);
    return requests;
}

Response buy(Shop *shop, Person buyer, Listing sale)
{
    return api_send(shop, buy_request(buyer, sale));
}

Response buy_patiently(Shop *shop, Person buyer, Listing sale)
{
    return api_send_patiently(shop, buy_request(buyer, sale));
}

Responses buy_at_once(Shop *shop, Listing sale, size_t count)
{
    return api_send_all(shop, buy_requests(shop_buyers(shop, count), count, sale), count);
}

const char *buy_unpaid(Shop *shop, Person buyer, Listing sale)
{
    const char *order_id = response_text(ASSERT_STATUS(buy(shop, buyer, sale), 202), "id");
    order_await(shop, buyer, order_id, "unpaid");
    return order_id;
}

Response order_read(Shop *shop, Person caller, const char *order_id)
{
    return api_get(shop, caller, text("/api/orders/%s", order_id));
}

Response order_await(Shop *shop, Person caller, const char *order_id, const char *state)
{
    for (const int64_t began_ms = clock_steady_ms();; scenario_pause(began_ms)) {
        const Response order = order_read(shop, caller, order_id);
        if (response_is(order, "state", state))
            return order;
        cr_assert(clock_steady_ms() - began_ms < WAIT_MS, "the order did not become %s: %s", state,
                  order.body);
    }
}

int64_t shop_count_orders(Shop *shop, Listing sale, const char *state)
{
    return shop_sql_int(shop, "SELECT COUNT(*) FROM orders WHERE sale_id = %s AND state LIKE '%s'",
                        sale.id, state ? state : "%");
}

static bool is_drained(Store *store)
{
    Survey survey;
    return !queue_survey(store, &survey).code && !survey.unloaded_tags && !survey.products.len;
}

void shop_wait_until_drained(Shop *shop)
{
    WAIT_UNTIL(is_drained(shop_store(shop)));
}

int64_t listing_available(Shop *shop, Listing sale)
{
    const Response status = api_get(shop, ANYONE, sale.path);
    return status.status == 200 ? response_int(status, "available") : -1;
}

bool listing_is(Shop *shop, Listing sale, const char *state)
{
    return response_is(api_get(shop, ANYONE, sale.path), "state", state);
}

Response restock(Shop *shop, Listing sale, int change)
{
    return api_post(shop, shop_merchant(shop), text("%s/stock", sale.path),
                    json("{'change':%d}", change));
}

const char *listing_add_picture(Shop *shop, Listing sale)
{
    const Str png = file_bytes(SECKILL_SOURCE_DIR "/tests/fuzz/seeds/photo/small.png");
    const Request upload = { "POST",
                             text("/api/products/%s/pictures", sale.product_id),
                             shop_merchant(shop).token,
                             png.ptr,
                             png.len,
                             .headers = { "Content-Type: image/png" } };
    return response_text(ASSERT_OK(api_send(shop, upload)), "url");
}
