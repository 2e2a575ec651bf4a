/* The one way in which an order comes to be. Many of one sale are made between a begin and an end.
 */
#pragma once

#include "shop/claim.h"
#include "shop/sale.h"
#include "store/store.h"

typedef struct {
    Sale sale;      /* Its options' `held` counts the orders added so far. */
    int64_t *units; /* Added, by option. */
    int64_t count, amount_minor;
} NewOrders;

NewOrders new_orders_begin(Store *store, const Sale *sale);

/*
 * Makes an unpaid order, and pays it at once where the sale says so. Refuses one that would pass
 * the stock or the cap. Redis is taken to have counted the units already.
 */
MUST_CHECK Error new_orders_add(Store *store, NewOrders *orders, Claim claim, ClaimStamp stamp);

void new_orders_end(Store *store, const NewOrders *orders);
