/* Disputes at a provider, and the hold on shipping. All writes need a transaction. */
#pragma once

#include "store/checkouts.h"

bool disputes_are_open(Store *store, int64_t order_ref);

/* Orders that would be shipped but for a hold. A `merchant_id` of 0 is every merchant. */
int64_t disputes_count_held(Store *store, int64_t merchant_id);

/* An order is on hold while it is disputed, or nobody has seen a refund made at the provider. */
void disputes_update_hold(Store *store, int64_t order_ref);

/* A dispute that the buyer wins counts as a refund. `order` is the checkout's. */
MUST_CHECK Error dispute_take_report(Store *store, const Checkout *checkout, Order *order,
                                     const Report *report);
