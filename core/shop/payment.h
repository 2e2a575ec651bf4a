/*
 * Paying with a provider, in no provider's own words. A checkout only moves forward, except that a
 * target which has grown stale is prepared again:
 *
 *   preparing -> ready -> closing -> closed        and from any of these -> paid
 */
#pragma once

#include "base/str.h"

typedef enum {
    CHECKOUT_PREPARING,
    CHECKOUT_READY,
    CHECKOUT_CLOSING,
    CHECKOUT_CLOSED,
    CHECKOUT_PAID,
    CHECKOUT_STATE_COUNT
} CheckoutState;

/* How the buyer gets to pay. */
typedef enum { STYLE_REDIRECT, STYLE_QR, STYLE_IN_APP, STYLE_COUNT } CheckoutStyle;

typedef struct {
    int64_t id, order_ref, amount_minor;
    const char *order_id, *provider;
    CheckoutStyle style;
    CheckoutState state;
    const char *number;  /* Ours, and random. A call that is sent again has the same. */
    const char *failure; /* Why it closed: unavailable, refused, sign_in or mismatch. */
    const char *payer_address, *sign_in_code, *payer;
    const char *parameters; /* The body of the call that creates it, fixed before the first try. */
    const char *provider_id, *transaction_id;
    const char *target; /* What the buyer needs to pay. While there is none, nobody can. */
    bool stray;         /* Its money came late, or second, and so goes back. */
    bool unsure;        /* Closing failed, so the next call asks how it stands. */
    int64_t changed_at_ms, checked_at_ms;
} Checkout;

typedef enum {
    REFUND_PENDING,
    REFUND_SUCCEEDED,
    REFUND_FAILED, /* The money is still owed. */
    REFUND_VOID,   /* It failed, and nothing is owed under its number. */
    REFUND_STATE_COUNT
} RefundState;

typedef struct {
    int64_t id, checkout_id, amount_minor;
    const char *number, *provider_id;
    RefundState state;
    int64_t round; /* Rises each time that the provider is found not to have it. */
    bool unsure;   /* It may or may not have been made, so the next call looks for it. */
    int64_t sent_at_ms;
} Refund;

/* These two are stored as numbers. */
typedef enum {
    TOPIC_PAYMENT,
    TOPIC_REFUND,
    TOPIC_DISPUTE,
    TOPIC_SOME_REFUND, /* Only a hint that the payment's refunds have changed. */
} Topic;

typedef enum {
    STATUS_OPEN,
    STATUS_SUCCEEDED, /* Paid, refunded, or of a dispute: the buyer has won. */
    STATUS_ENDED,     /* For good, and no money has moved. */
    STATUS_ABNORMAL,  /* The merchant must sort it out at the provider. */
} Status;

/* What a provider has verifiably said, in a notification or in an answer. NULL is "not said". */
typedef struct {
    Topic topic;
    Status status;
    const char *number, *provider_id, *transaction_id, *order_id;
    int64_t amount_minor;
    const char *currency;
    bool foreign; /* It names another merchant, application or mode. */
} Report;

extern const char *const checkout_state_names[CHECKOUT_STATE_COUNT];
extern const char *const checkout_style_names[STYLE_COUNT];
extern const char *const refund_state_names[REFUND_STATE_COUNT];

/* The position of a stored name in one of those lists. */
int payment_name_index(const char *const *names, int count, const char *name);

/* A new number for a checkout or a refund: 32 letters and digits. */
const char *payment_new_number(Arena *arena);

/* NULL if a report of payment fits the checkout; else what differs. */
const char *payment_mismatch(const Checkout *checkout, const Report *report, const char *currency);
