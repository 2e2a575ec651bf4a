/* Paying for orders and refunding them, in the transaction in which the order was read. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

/* Whether the order can be paid now. */
MUST_CHECK Error payment_check(Store *store, const Order *order);

/* Books the order's total, marks it paid, and gives out its codes. */
MUST_CHECK Error payment_take(Store *store, Order *order, const char *method);

/* For a new order that is free or charges the balance. Too little balance fails the order. */
MUST_CHECK Error payment_take_at_once(Store *store, Order *order);

/* An amount of 0 is all that is left. Then unshipped units return, and on `restock` others. */
MUST_CHECK Error payment_refund(Store *store, Order *order, int64_t amount_minor, bool restock);

/* The order's side of a refund alone, for one that was made at the provider. */
MUST_CHECK Error payment_book_refund(Store *store, Order *order, int64_t amount_minor,
                                     bool restock);
