/* Tries at paying with a provider. Each live one has a row in the outbox, which drives it. */
#pragma once

#include "shop/order.h"
#include "shop/payment.h"
#include "store/outbox.h"

/* The kinds of a provider's rows in the outbox. The subject of each is a checkout, unless noted. */
#define KIND_CHECKOUT "checkout"
#define KIND_MISMATCH "mismatch"
#define KIND_REFUND "refund" /* Of a refund. */
#define KIND_REFUND_LIST "refund_list"
/* These only tell a person. */
#define KIND_REFUSAL "refusal" /* One for each provider. */
#define KIND_DISPUTE "dispute"
#define KIND_OUTSIDE_REFUND "outside_refund"

OutboxRow checkout_outbox_row(const Checkout *checkout, const char *kind);

/* Each of these is false if there is none. */
bool checkout_load(Store *store, int64_t id, Checkout *checkout);
bool checkout_latest(Store *store, int64_t order_ref, Checkout *checkout);
bool checkout_that_paid(Store *store, int64_t order_ref, Checkout *checkout);
bool checkout_of_report(Store *store, const char *provider, const Report *report,
                        Checkout *checkout);

/*
 * Until when a checkout that prepares or closes keeps its order's units. The grace runs from its
 * first failure; or, while it waits its turn, from the provider's last answer to anybody. So a
 * queue of any length costs no unit, and a dead provider holds none for long.
 */
int64_t checkout_grace_ends_ms(Store *store, const Checkout *checkout);

/* All that follow need a transaction. */

void checkouts_note_answer(Store *store, const char *provider);

void checkout_save(Store *store, const Checkout *checkout);

/* Adds a checkout with the provider, style and payer of `checkout`, and withdraws the others. */
MUST_CHECK Error checkout_open(Store *store, const Order *order, Checkout *checkout);

/* Asks the provider for a target, or a fresh one. */
void checkout_prepare(Store *store, Checkout *checkout);

/* True while an earlier checkout of its order may still be paid. */
bool checkout_has_rival(Store *store, const Checkout *checkout);

/* Gives the order back the time that this took. */
void checkout_ready(Store *store, Checkout *checkout);

/* For when nobody can pay it any more. `failure` may be NULL. */
void checkout_close(Store *store, Checkout *checkout, const char *failure);

/* Closes it here if it has no target, and otherwise at the provider. */
void checkout_withdraw(Store *store, Checkout *checkout, const char *failure);
void checkouts_withdraw(Store *store, const Order *order);

/* For an order that is due: until when it waits for a provider, or 0 if it may time out now. */
int64_t checkouts_at_deadline(Store *store, const Order *order);
