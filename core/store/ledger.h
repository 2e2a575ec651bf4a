/* The append-only record of money. A balance changes only through it. */
#pragma once

#include "store/store.h"

#define METHOD_BALANCE "balance"
#define BALANCE_MAX_MINOR INT64_C(1000000000000000)

typedef enum {
    LEDGER_CREDIT,
    LEDGER_PAYMENT,
    LEDGER_REFUND,
    LEDGER_REFUND_UNDONE, /* A provider's refund that failed after it had succeeded. */
    LEDGER_STRAY,         /* Money that paid for nothing. */
    LEDGER_STRAY_REFUND,
    LEDGER_STRAY_REFUND_UNDONE,
    LEDGER_DISPUTE, /* Money that the provider withholds. */
    LEDGER_DISPUTE_ENDED,
} LedgerKind;

typedef struct {
    LedgerKind kind;
    const char *method;
    int64_t account_id, order_ref, amount_minor;
    const char *once; /* If given, no second row can ever have it. */
} Movement;

/* Needs a transaction. Refuses, with no change, to overdraw. Ignores an amount of 0. */
MUST_CHECK Error ledger_add(Store *store, Movement movement);

/* A movement at a provider, which moves no balance. */
void ledger_record(Store *store, Movement movement);

/* Rows of `id`, `at`, `kind`, `change` and `order_id`: an account's balance, newest first. */
Rows ledger_page(Store *store, int64_t account_id, int64_t before_id, int64_t limit);
