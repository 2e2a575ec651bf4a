/* The rows of the outbox that need a person. A `merchant_id` of 0 sees them all. */
#pragma once

#include "store/store.h"

typedef struct {
    bool retry, dismiss;
} AlertActions;

/* A notice has nothing to try again, and money that is owed cannot be dismissed. */
AlertActions alert_actions(const char *kind);

/* Rows of the outbox with their `order_id`, newest first. */
Rows alerts_page(Store *store, int64_t merchant_id, int64_t before_id, int64_t limit);

/* These need a transaction. An id of 0 retries all. */
MUST_CHECK Error alerts_retry(Store *store, int64_t merchant_id, int64_t id);
MUST_CHECK Error alert_dismiss(Store *store, int64_t merchant_id, int64_t id);
