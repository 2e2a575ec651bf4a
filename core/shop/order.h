/*
 * An order's life. Every change is one row of the table in order.c.
 *
 *   queued -> unpaid -> paid -> shipped -> received
 *     |         |        |         |          |
 *     v         v        +---------+----------+--> return_requested -> back, if declined
 *   failed  cancelled    |                                |
 *           expired      +--> refunding <-----------------+
 *                                 +--> refunded
 */
#pragma once

#include "shop/ids.h"

typedef enum {
    ORDER_QUEUED,
    ORDER_UNPAID,
    ORDER_PAID,
    ORDER_SHIPPED,
    ORDER_RECEIVED,
    ORDER_RETURN_REQUESTED,
    ORDER_REFUNDING,
    ORDER_REFUNDED,
    ORDER_FAILED,
    ORDER_CANCELLED,
    ORDER_EXPIRED,
    ORDER_STATE_COUNT,
    ORDER_AS_BEFORE, /* In the table only: the state from which a return was asked. */
} OrderState;

typedef enum {
    EVENT_PAYMENT,
    EVENT_SHORTFALL, /* The sale charges the balance, and it was too low. */
    EVENT_CANCEL,
    EVENT_TIMEOUT,
    EVENT_SHIPMENT,
    EVENT_RECEIPT,
    EVENT_RETURN,
    EVENT_DECLINE,
    EVENT_REFUND,
    EVENT_REFUND_AND_RESTOCK,
    EVENT_REFUND_SETTLED,
    EVENT_COUNT
} OrderEvent;

typedef enum { UNITS_STAY, UNITS_SETTLE, UNITS_RETURN } UnitsEffect;

typedef struct {
    OrderState from;
    OrderEvent event;
    OrderState to;
    UnitsEffect units;
} Transition;

typedef struct {
    int64_t ref; /* 0 for a claim that is not in SQL: one that is queued, or was lost. */
    const char *id;
    int64_t sale_id, buyer_id, merchant_id, option, quantity;
    const char *product_name, *option_label, *buyer_name, *buyer_subject;
    int64_t price_minor, shipping_fee_minor, total_minor, refunded_minor;
    const char *countries;
    bool digital, uses_codes, address_required;
    OrderState state, returned_from;
    bool holds; /* Whether its units count against the stock and the buyer's cap. */
    const char *paid_with;
    int64_t checkouts; /* Tries at paying with a provider. */
    bool on_hold;      /* A dispute or a refund at the provider keeps it from being shipped. */
    int64_t claimed_at_ms, created_at_ms, pay_by_ms;
    int64_t due_at_ms; /* When EVENT_TIMEOUT comes: expiry, or receipt by itself. */
} Order;

typedef struct {
    const char *carrier, *tracking;
} Shipment;

extern const char *const order_state_names[ORDER_STATE_COUNT];

/* ORDER_STATE_COUNT for a name that is no state. */
OrderState order_state_parse(const char *name);

static inline bool order_was_paid(OrderState state)
{
    return state >= ORDER_PAID && state <= ORDER_REFUNDED;
}

/* Of an order that is not yet being refunded. */
static inline bool order_was_shipped(const Order *order)
{
    const OrderState state =
        order->state == ORDER_RETURN_REQUESTED ? order->returned_from : order->state;
    return state == ORDER_SHIPPED || state == ORDER_RECEIVED;
}

/* NULL where the event changes nothing, which is what makes a repeated event harmless. */
const Transition *order_transition(OrderState from, OrderEvent event);

/* For messages: "cannot be <verb>". */
const char *order_event_verb(OrderEvent event);
