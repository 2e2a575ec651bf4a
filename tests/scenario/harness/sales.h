/* The steps that most stories share: open a sale, buy, and wait for the order. */
#pragma once

#include "crowd.h"

typedef struct {
    const char *id, *product_id;
    const char *path, *orders_path; /* /api/sales/ID and /api/sales/ID/orders */
} Listing;

/* A new product of shop_merchant, with one sale. `terms` is as for `json`, without the braces. */
#define shop_open_sale(shop, ...) shop_open_sale_from(shop, json(__VA_ARGS__))
Listing shop_open_sale_from(Shop *shop, const char *terms);

/* Another sale of a product. `terms` is JSON, without the braces. */
Listing shop_add_sale(Shop *shop, const char *product_id, const char *terms);

/* The id of an option, counted from 1. */
const char *listing_option(Listing sale, int number);

/* For one unit. Change the request to buy otherwise. */
Request buy_request(Person buyer, Listing sale);
Request *buy_requests(const Person *buyers, size_t count, Listing sale);

Response buy(Shop *shop, Person buyer, Listing sale);
Response buy_patiently(Shop *shop, Person buyer, Listing sale);

/* `count` new buyers ask for one unit each. */
Responses buy_at_once(Shop *shop, Listing sale, size_t count);

/* Buys one unit, waits until the order is unpaid, and returns its id. */
const char *buy_unpaid(Shop *shop, Person buyer, Listing sale);

Response order_read(Shop *shop, Person caller, const char *order_id);

/* Returns the order once it is in that state. */
Response order_await(Shop *shop, Person caller, const char *order_id, const char *state);

/* Orders in SQL; for a NULL state, all of them. */
int64_t shop_count_orders(Shop *shop, Listing sale, const char *state);

/* Returns when no claim waits in any list. */
void shop_wait_until_drained(Shop *shop);

/* What the status says, which may be 2 s old: wait for a value, rather than assert it. */
int64_t listing_available(Shop *shop, Listing sale);
bool listing_is(Shop *shop, Listing sale, const char *state);

/* PATCH by the merchant. `changes` is as for shop_open_sale. */
#define reschedule(shop, sale, ...) \
    api_patch(shop, shop_merchant(shop), (sale).path, text("{%s}", json(__VA_ARGS__)))

Response restock(Shop *shop, Listing sale, int change);

/* Gives the product a picture, and returns its URL. */
const char *listing_add_picture(Shop *shop, Listing sale);
