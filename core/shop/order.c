#include "shop/order.h"

#include "base/names.h"

// clang-format off
static const Transition transitions[] = {
    /* from,                  event,                    to,                     units */
    { ORDER_UNPAID,           EVENT_PAYMENT,            ORDER_PAID,             UNITS_SETTLE },
    { ORDER_UNPAID,           EVENT_SHORTFALL,          ORDER_FAILED,           UNITS_RETURN },
    { ORDER_UNPAID,           EVENT_CANCEL,             ORDER_CANCELLED,        UNITS_RETURN },
    { ORDER_UNPAID,           EVENT_TIMEOUT,            ORDER_EXPIRED,          UNITS_RETURN },
    { ORDER_PAID,             EVENT_SHIPMENT,           ORDER_SHIPPED,          UNITS_STAY },
    { ORDER_PAID,             EVENT_RETURN,             ORDER_RETURN_REQUESTED, UNITS_STAY },
    { ORDER_PAID,             EVENT_REFUND,             ORDER_REFUNDING,        UNITS_STAY },
    { ORDER_PAID,             EVENT_REFUND_AND_RESTOCK, ORDER_REFUNDING,        UNITS_RETURN },
    { ORDER_SHIPPED,          EVENT_RECEIPT,            ORDER_RECEIVED,         UNITS_STAY },
    { ORDER_SHIPPED,          EVENT_TIMEOUT,            ORDER_RECEIVED,         UNITS_STAY },
    { ORDER_SHIPPED,          EVENT_RETURN,             ORDER_RETURN_REQUESTED, UNITS_STAY },
    { ORDER_SHIPPED,          EVENT_REFUND,             ORDER_REFUNDING,        UNITS_STAY },
    { ORDER_SHIPPED,          EVENT_REFUND_AND_RESTOCK, ORDER_REFUNDING,        UNITS_RETURN },
    { ORDER_RECEIVED,         EVENT_RETURN,             ORDER_RETURN_REQUESTED, UNITS_STAY },
    { ORDER_RECEIVED,         EVENT_REFUND,             ORDER_REFUNDING,        UNITS_STAY },
    { ORDER_RECEIVED,         EVENT_REFUND_AND_RESTOCK, ORDER_REFUNDING,        UNITS_RETURN },
    { ORDER_RETURN_REQUESTED, EVENT_DECLINE,            ORDER_AS_BEFORE,        UNITS_STAY },
    { ORDER_RETURN_REQUESTED, EVENT_REFUND,             ORDER_REFUNDING,        UNITS_STAY },
    { ORDER_RETURN_REQUESTED, EVENT_REFUND_AND_RESTOCK, ORDER_REFUNDING,        UNITS_RETURN },
    { ORDER_REFUNDING,        EVENT_REFUND_SETTLED,     ORDER_REFUNDED,         UNITS_STAY },
};
// clang-format on

const char *const order_state_names[ORDER_STATE_COUNT] = {
    "queued",    "unpaid",   "paid",   "shipped",   "received", "return_requested",
    "refunding", "refunded", "failed", "cancelled", "expired",
};

OrderState order_state_parse(const char *name)
{
    return (OrderState)names_find(order_state_names, ORDER_STATE_COUNT, name, ORDER_STATE_COUNT);
}

const Transition *order_transition(OrderState from, OrderEvent event)
{
    for (size_t i = 0; i < COUNT_OF(transitions); i++) {
        if (transitions[i].from == from && transitions[i].event == event)
            return &transitions[i];
    }
    return NULL;
}

const char *order_event_verb(OrderEvent event)
{
    static const char *const verbs[EVENT_COUNT] = {
        [EVENT_PAYMENT] = "paid",
        [EVENT_SHORTFALL] = "failed",
        [EVENT_CANCEL] = "cancelled",
        [EVENT_TIMEOUT] = "timed out",
        [EVENT_SHIPMENT] = "shipped",
        [EVENT_RECEIPT] = "received",
        [EVENT_RETURN] = "returned",
        [EVENT_DECLINE] = "declined",
        [EVENT_REFUND] = "refunded",
        [EVENT_REFUND_AND_RESTOCK] = "refunded",
        [EVENT_REFUND_SETTLED] = "marked as refunded",
    };
    return verbs[event];
}
