#include "store/reports.h"

#include "base/clock.h"
#include "store/disputes.h"
#include "store/ledger.h"
#include "store/orders.h"
#include "store/payments.h"
#include "store/refunds.h"

#include <inttypes.h>

#define EARLY_KEPT_MS (7 * DAY_MS)

static Error take_later_report(Store *store, const Checkout *checkout, const Report *report)
{
    if (report->topic == TOPIC_SOME_REFUND) {
        outbox_hurry(store, checkout_outbox_row(checkout, KIND_REFUND_LIST));
        return OK;
    }
    if (!report->provider_id || report->amount_minor < 1)
        return OK;
    Order order;
    TRY(order_load(store, checkout->order_ref, &order));
    return report->topic == TOPIC_REFUND ? refund_take_report(store, checkout, &order, report)
                                         : dispute_take_report(store, checkout, &order, report);
}

/* It may have overtaken its payment's report, or be about another shop on the same account. */
static void keep_early_report(Store *store, const Report *report)
{
    db_query(store->db, "DELETE FROM early_reports WHERE at < $1",
             sql_int(store->now_ms - EARLY_KEPT_MS));
    db_query(store->db,
             "INSERT INTO early_reports (at, transaction_id, topic, status, number, provider_id,"
             " amount) VALUES ($1, $2, $3, $4, $5, $6, $7)",
             sql_int(store->now_ms), sql_text(report->transaction_id), sql_int(report->topic),
             sql_int(report->status), sql_text(report->number), sql_text(report->provider_id),
             sql_int(report->amount_minor));
}

static Error take_early_reports(Store *store, const Checkout *checkout)
{
    const Rows early =
        db_query(store->db, "DELETE FROM early_reports WHERE transaction_id = $1 RETURNING *",
                 sql_text(checkout->transaction_id));
    EACH_ROW (row, early) {
        const Report report = { .topic = (Topic)row_int(row, "topic"),
                                .status = (Status)row_int(row, "status"),
                                .number = row_text(row, "number"),
                                .provider_id = row_text(row, "provider_id"),
                                .amount_minor = row_int(row, "amount") };
        TRY(take_later_report(store, checkout, &report));
    }
    return OK;
}

/* Money pays an order for as long as that holds its units, even past its deadline. */
static Error take_money(Store *store, Checkout *checkout, const Report *report)
{
    Order order;
    TRY(order_load(store, checkout->order_ref, &order));
    checkout->state = CHECKOUT_PAID;
    checkout->transaction_id = report->transaction_id;
    checkout->stray = order.state != ORDER_UNPAID;
    checkout_save(store, checkout);
    outbox_drop(store, KIND_CHECKOUT, checkout->id);

    if (checkout->stray) {
        ledger_record(store,
                      (Movement){ LEDGER_STRAY, checkout->provider, order.buyer_id, order.ref,
                                  checkout->amount_minor,
                                  arena_printf(store->arena, "stray:%" PRId64, checkout->id) });
        order_record(store, &order, "stray_payment", NULL, checkout->amount_minor);
        refund_start(store, checkout, checkout->amount_minor);
    } else {
        TRY(payment_take(store, &order, checkout->provider));
    }
    return take_early_reports(store, checkout);
}

static Error take_payment_report(Store *store, Checkout *checkout, const Report *report)
{
    if (checkout->state == CHECKOUT_PAID || report->status == STATUS_OPEN)
        return OK;
    if (report->status != STATUS_SUCCEEDED) {
        if (checkout->state != CHECKOUT_CLOSED && !report->foreign)
            checkout_close(store, checkout, NULL);
        return OK;
    }
    const char *difference = payment_mismatch(checkout, report, store->settings.shop_currency);
    if (!difference)
        return take_money(store, checkout, report);
    outbox_raise(store, checkout_outbox_row(checkout, KIND_MISMATCH),
                 arena_printf(store->arena, "Payment %s of %" PRId64 " %s is for another %s",
                              report->transaction_id ? report->transaction_id : checkout->number,
                              report->amount_minor, str_of(report->currency).ptr, difference));
    return OK;
}

Error report_take(Store *store, const char *provider, const Report *report)
{
    Checkout checkout;
    const bool is_known = checkout_of_report(store, provider, report, &checkout);
    if (report->topic == TOPIC_PAYMENT)
        return is_known ? take_payment_report(store, &checkout, report) : OK;
    if (report->foreign || !report->transaction_id)
        return OK;
    if (is_known)
        return take_later_report(store, &checkout, report);
    keep_early_report(store, report);
    return OK;
}
