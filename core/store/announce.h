/* Tells the world outside what has happened to an order. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

/* Inside the transaction that caused it. `event` is as in the order's history. */
void announce_order(Store *store, const Order *order, const char *event, int64_t amount_minor);
