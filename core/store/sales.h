/* Sales in SQL. Calls that write need a transaction, and leave an effect that tells Redis. */
#pragma once

#include "shop/sale.h"
#include "store/store.h"

/* Takes the terms and options from `sale`, and sets its id. */
MUST_CHECK Error sale_create(Store *store, int64_t product_id, Sale *sale);

MUST_CHECK Error sale_load(Store *store, int64_t sale_id, Sale *sale);

/* Rows of `id`, highest first: of one merchant, or for 0 of all. Not of deleted products. */
Rows sales_page(Store *store, int64_t merchant_id, int64_t before_id, int64_t limit);

/* Stores the sale's window and pause. */
MUST_CHECK Error sale_reschedule(Store *store, const Sale *sale);

/* Closes it now, unless it has closed. */
MUST_CHECK Error sale_close(Store *store, Sale *sale);

MUST_CHECK Error sale_raise_stock(Store *store, const Sale *sale, int64_t option, int64_t units);

/* Stores the `line` of each option. */
void sale_store_lines(Store *store, const Sale *sale);

/*
 * Raises the epoch, which bars every claim that is still queued and makes the worker rebuild the
 * sale in Redis. False if the epoch is no longer `epoch`: somebody else has done it.
 */
bool sale_distrust(Store *store, int64_t sale_id, int64_t epoch, int64_t epoch_in_redis);
void sale_distrust_product(Store *store, int64_t product_id);
