#include "store/payments.h"

#include "store/addresses.h"
#include "store/checkouts.h"
#include "store/codes.h"
#include "store/disputes.h"
#include "store/ledger.h"
#include "store/orders.h"
#include "store/refunds.h"
#include "store/tallies.h"

#include <inttypes.h>

Error payment_check(Store *store, const Order *order)
{
    TRY(order_check(store, order, EVENT_PAYMENT));
    if (store->now_ms >= order->pay_by_ms)
        return fail(ERR_WRONG_STATE, "the time to pay has run out");
    Address address;
    if (order->address_required && !address_of_order(store, order->ref, &address))
        return fail(ERR_WRONG_STATE, "this sale needs a delivery address before payment");
    return OK;
}

Error payment_take(Store *store, Order *order, const char *method)
{
    TRY(order_check(store, order, EVENT_PAYMENT));
    TRY(ledger_add(
        store, (Movement){ LEDGER_PAYMENT, method, order->buyer_id, order->ref, order->total_minor,
                           arena_printf(store->arena, "payment:%" PRId64, order->ref) }));
    order->paid_with = method;
    TRY(order_apply(store, order, EVENT_PAYMENT, NULL));
    return order->uses_codes ? codes_give_out(store, order) : OK;
}

Error payment_take_at_once(Store *store, Order *order)
{
    const Error error = payment_take(store, order, METHOD_BALANCE);
    if (error.code != ERR_INSUFFICIENT_BALANCE)
        return error;
    return order_apply(store, order, EVENT_SHORTFALL, error_rows[error.code].name);
}

Error payment_book_refund(Store *store, Order *order, int64_t amount_minor, bool restock)
{
    tallies_count(store, order, -1);
    order->refunded_minor += amount_minor;
    tallies_count(store, order, 1);
    db_query(store->db, "UPDATE orders SET refunded = $2 WHERE ref = $1", sql_int(order->ref),
             sql_int(order->refunded_minor));
    if (order->refunded_minor < order->total_minor) {
        order_record(store, order, "partial_refund", NULL, amount_minor);
        return OK;
    }
    restock |= !order_was_shipped(order) && !order->uses_codes;
    return order_apply(store, order, restock ? EVENT_REFUND_AND_RESTOCK : EVENT_REFUND, NULL);
}

static Error check_refund(Store *store, const Order *order, int64_t amount_minor, bool restock)
{
    TRY(order_check(store, order, EVENT_REFUND));
    const int64_t left_minor = order->total_minor - order->refunded_minor;
    if (amount_minor > left_minor)
        return failf(store->arena, ERR_BAD_INPUT,
                     "amount is more than the %" PRId64 " that is left", left_minor);
    if (restock && order->uses_codes)
        return fail(ERR_BAD_INPUT, "restock cannot take back a code that the buyer has seen");
    if (restock && amount_minor < left_minor)
        return fail(ERR_BAD_INPUT, "restock needs a refund of all that is left");
    if (order->on_hold && disputes_are_open(store, order->ref))
        return fail(ERR_WRONG_STATE, "the payment is disputed, so the provider takes no refund");
    return OK;
}

Error payment_refund(Store *store, Order *order, int64_t amount_minor, bool restock)
{
    amount_minor = amount_minor ? amount_minor : order->total_minor - order->refunded_minor;
    TRY(check_refund(store, order, amount_minor, restock));
    TRY(payment_book_refund(store, order, amount_minor, restock));

    Checkout checkout;
    if (checkout_that_paid(store, order->ref, &checkout)) {
        refund_start(store, &checkout, amount_minor);
        return OK;
    }
    TRY(ledger_add(store, (Movement){ LEDGER_REFUND, order->paid_with, order->buyer_id, order->ref,
                                      amount_minor }));
    return order->state == ORDER_REFUNDING ? order_apply(store, order, EVENT_REFUND_SETTLED, NULL)
                                           : OK;
}
