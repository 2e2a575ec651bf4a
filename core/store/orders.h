/* Single orders: reading one, and the one function that changes its state. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

/* Selects all that order_from_row needs. `orders` is named `o`. */
#define ORDER_SELECT                                                                           \
    "SELECT o.*, s.price, s.shipping_fee, s.pay_within_s, s.uses_codes,"                       \
    " s.address_required, s.countries, p.label, a.name AS buyer_name, a.subject FROM orders o" \
    " LEFT JOIN sales s ON s.id = o.sale_id"                                                   \
    " LEFT JOIN options p ON p.sale_id = o.sale_id AND p.number = o.option_number"             \
    " LEFT JOIN accounts a ON a.id = o.buyer_id "

Order order_from_row(Row row);

MUST_CHECK Error order_load(Store *store, int64_t ref, Order *order);

/* By the id that buyers see, among the orders in SQL. */
MUST_CHECK Error order_load_by_id(Store *store, Str id, Order *order);

/* The same, and also this buyer's claims that are still queued or were lost. */
MUST_CHECK Error order_find(Store *store, Str id, int64_t buyer_id, Order *order);

/*
 * Applies one row of the transition table, with its history, counts and effect on Redis, inside the
 * transaction in which `order` was read. `wrong_state`, and no change, where there is no such row.
 */
MUST_CHECK Error order_apply(Store *store, Order *order, OrderEvent event, const char *note);

/* Whether order_apply would succeed. */
MUST_CHECK Error order_check(Store *store, const Order *order, OrderEvent event);

/* Adds a line to the order's history, and announces it. `order` is as the happening left it. */
void order_record(Store *store, const Order *order, const char *event, const char *note,
                  int64_t amount_minor);

/* Rows of `at`, `event`, `note` and `amount`, oldest first, from after the order was made. */
Rows order_history(Store *store, const Order *order);

/* Times out a batch of the orders that are due, in its own transaction. */
MUST_CHECK Error orders_time_out(Store *store, bool *more);
