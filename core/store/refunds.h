/*
 * Refunds at a provider. An order counts one as refunded from the moment that it is asked for; the
 * ledger, once the provider confirms. All writes need a transaction.
 */
#pragma once

#include "store/checkouts.h"

#define REFUND_FAILED_PROBLEM "The provider could not pay the refund out"
#define REFUND_ABNORMAL_PROBLEM "The refund must be sorted out in the provider's console"

bool refund_load(Store *store, int64_t id, Refund *refund);
void refund_save(Store *store, const Refund *refund);

/* Queues one. */
void refund_start(Store *store, const Checkout *checkout, int64_t amount_minor);

/* Voids a refund that has failed, and queues another under a new number. */
void refund_replace(Store *store, const Checkout *checkout, Refund *refund);

/* Of one of ours, or of one that was made at the provider. `order` is the checkout's. */
MUST_CHECK Error refund_take_report(Store *store, const Checkout *checkout, Order *order,
                                    const Report *report);
