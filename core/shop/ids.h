/*
 * Each id names what it belongs to, so that a rush process finds a sale's Redis keys without SQL:
 * product 12 has sale 120001, which has option 120001002 and order ref 12000100000007.
 */
#pragma once

#include "base/secret.h"

enum { TAG_COUNT = 64, ORDER_ID_LENGTH = 30 };

#define PRODUCT_ID_MAX INT64_C(9000000)
#define SALES_PER_PRODUCT INT64_C(10000)
#define OPTIONS_PER_SALE INT64_C(1000)
#define CLAIMS_PER_SALE INT64_C(100000000)
#define SALE_ID_MAX ((PRODUCT_ID_MAX + 1) * SALES_PER_PRODUCT - 1)

static inline int64_t id_product_of_sale(int64_t sale_id)
{
    return sale_id / SALES_PER_PRODUCT;
}

static inline int id_tag_of_product(int64_t product_id)
{
    return (int)(product_id % TAG_COUNT);
}

static inline int id_tag_of_sale(int64_t sale_id)
{
    return id_tag_of_product(id_product_of_sale(sale_id));
}

/* Inside a sale, an option goes by its number, from 1. */
static inline int64_t id_of_option(int64_t sale_id, int64_t option)
{
    return sale_id * OPTIONS_PER_SALE + option;
}

/* An order's key in SQL. The orders of one sale, and of one product, are a range of refs. */
static inline int64_t id_order_ref(int64_t sale_id, int64_t number)
{
    return sale_id * CLAIMS_PER_SALE + number;
}

/* Redis numbers a sale's claims. Numbers are used again after it loses data; the time is not. */
typedef struct {
    int64_t sale_id, number, at_ms;
} ClaimStamp;

/* The id that buyers see: time, sale, number, and a keyed hash of those and the buyer. */
typedef struct {
    char text[ORDER_ID_LENGTH + 1];
} OrderId;

OrderId id_format_order(const Key *key, ClaimStamp stamp, int64_t buyer_id);

/* Says nothing of whose it is: for that, format it again and compare. */
bool id_parse_order(Str text, ClaimStamp *stamp);
