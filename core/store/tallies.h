/* Running counts of orders by state, kept with each change so that no dashboard counts rows. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

typedef struct {
    int64_t sale_id, merchant_id;
    OrderState state;
    bool digital;
} TallyKey;

typedef struct {
    int64_t orders, units, amount_minor;
} Tally;

typedef struct {
    Tally of[ORDER_STATE_COUNT];
    int64_t to_ship; /* Paid orders that are not digital. */
} Tallies;

void tallies_add(Store *store, TallyKey key, Tally difference);

/* Counts an order in (`sign` 1) or out (-1), as it stands. */
void tallies_count(Store *store, const Order *order, int sign);

/* Of one sale; or for sale 0, of one merchant; or for merchant 0 too, of the whole shop. */
Tallies tallies_read(Store *store, int64_t sale_id, int64_t merchant_id);

/* Payments less refunds. */
int64_t tallies_takings_minor(const Tallies *tallies);
