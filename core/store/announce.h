/*
 * Tells the world outside what has happened to an order: the webhook, and the buyer by mail. Each
 * call belongs inside the transaction that caused it, and does nothing while neither is set up.
 */
#pragma once

#include "shop/order.h"
#include "store/outbox.h"

#define CHANNEL_WEBHOOK "webhook"
#define KIND_ORDER_EVENT "order_event"

/* Before the payment, for one that `pays_at_once`. */
void announce_new_order(Store *store, int64_t order_ref, int64_t buyer_id, bool pays_at_once);

/* `event` is the newest line of the order's history. */
void announce_order(Store *store, const Order *order, const char *event, int64_t amount_minor);

void announce_address(Store *store, const Order *order);

typedef struct {
    const char *event, *note;
    int64_t amount_minor;
    Order order; /* With the state and the refunds that the happening left. */
} Announcement;

/* What a row of the webhook's channel stands for. */
MUST_CHECK Error announcement_load(Store *store, const OutboxRow *row, Announcement *announcement);
