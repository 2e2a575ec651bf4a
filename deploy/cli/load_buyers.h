/* Accounts for a load test or a rehearsal, in any number. */
#pragma once

#include "store/accounts.h"

/* The token lasts only until the call returns. False stops the work. */
typedef bool (*BuyerTaker)(void *context, int64_t id, const char *token);

/* Makes its own transactions, and hands each buyer to `take` once that buyer is stored. */
MUST_CHECK Error load_buyers_add(Store *store, int64_t count, BuyerTaker take, void *context);
