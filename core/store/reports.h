/* The one way in for what providers say, in notifications and in answers alike. */
#pragma once

#include "shop/payment.h"
#include "store/store.h"

/* Needs a transaction. A report that is repeated, late or about nothing of ours changes nothing. */
MUST_CHECK Error report_take(Store *store, const char *provider, const Report *report);
