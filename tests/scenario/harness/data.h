/* The shop's data, reached behind its back: to look, to prepare cheaply, or to tamper. */
#pragma once

#include "shop.h"
#include "shop/account.h"

/* For a call of the product's own libraries. */
#define ASSERT_DONE(call)                                           \
    do {                                                            \
        const Error failure = (call);                               \
        cr_assert_eq(failure.code, ERR_NONE, "%s", failure.detail); \
    } while (0)

/* The product's own hold on the data. It makes the shop's folder the working directory. */
Store *shop_store(Shop *shop);

/* One statement, with its values in the text. A failure fails the scenario. */
Rows shop_sql(Shop *shop, const char *format, ...) PRINTF_LIKE(2);
#define shop_sql_int(shop, ...) db_first_int(shop_sql(shop, __VA_ARGS__))

/* One command: shop_redis(shop, "HGET", key, "field"). An array gives one line for each item. */
#define shop_redis(shop, ...) shop_redis_from(shop, ARGUMENTS(__VA_ARGS__))
const char *shop_redis_from(Shop *shop, const char *const *words);

/* Kills Redis and deletes its files. Returns when an empty one has been started. */
void shop_empty_redis(Shop *shop);

/* A copy of Redis's files as they are now; and the same as shop_empty_redis, to go back to one. */
const char *shop_copy_redis(Shop *shop);
void shop_restore_redis(Shop *shop, const char *copy);

/* New accounts, signed in, without passwords. */
Person shop_person(Shop *shop, Role role);
Person shop_buyer(Shop *shop);
Person shop_admin(Shop *shop);
const Person *shop_buyers(Shop *shop, size_t count); /* These have a NULL name. */

/* The same one each time: the merchant of shop_open_sale. For another, use shop_person. */
Person shop_merchant(Shop *shop);
