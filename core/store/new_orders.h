/* The one maker of orders. Many of one sale are made between a begin and an end. */
#pragma once

#include "shop/claim.h"
#include "shop/sale.h"
#include "store/holdings.h"

typedef struct {
    Sale sale;      /* Its options' `held` counts the orders added so far. */
    int64_t *units; /* Added, by option. */
    int64_t count;
    Holdings holdings;
    Buffer unwritten; /* The Values of rows that wait to be inserted together. */
    size_t unwritten_count;
} NewOrders;

NewOrders new_orders_begin(Store *store, const Sale *sale);

/* Optional: reads in few queries what the first `count` claims of `entry` will need. */
void new_orders_expect(Store *store, NewOrders *orders, const Entry *entry, size_t count);

/*
 * Makes an unpaid order, and pays it at once where the sale says so. Refuses one that would pass
 * the stock or the cap. Redis is taken to have counted the units already.
 */
MUST_CHECK Error new_orders_add(Store *store, NewOrders *orders, Claim claim, ClaimStamp stamp);

/* Only after this are all of the orders in SQL. */
void new_orders_end(Store *store, NewOrders *orders);
