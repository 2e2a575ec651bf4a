/* The codes of a digital sale. Each is one unit of stock, and is given out once. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

/* False if the sale has the code already. The caller raises the stock. */
bool codes_add(Store *store, int64_t sale_id, int64_t option, const char *code);

MUST_CHECK Error codes_give_out(Store *store, const Order *order);

/* Rows of `code`. */
Rows codes_of_order(Store *store, const Order *order);
