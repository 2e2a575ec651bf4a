#pragma once

#include "shop/order.h"
#include "store/store.h"

enum { SHIPMENT_TEXT_LENGTH_MAX = 100 };

/* Whether the order can be shipped now. */
MUST_CHECK Error shipment_check(Store *store, const Order *order);

/* Needs the transaction in which the order was read. */
MUST_CHECK Error shipment_send(Store *store, Order *order, Shipment shipment);

/* False if the order has not been shipped. */
bool shipment_of_order(Store *store, int64_t order_ref, Shipment *shipment);
