#include "store/disputes.h"

#include "store/ledger.h"
#include "store/orders.h"
#include "store/refunds.h"

bool disputes_are_open(Store *store, int64_t order_ref)
{
    return db_query_int(store->db,
                        "SELECT 1 FROM checkouts c JOIN disputes d ON d.checkout_id = c.id"
                        " WHERE c.order_ref = $1 AND c.stray = 0 AND d.state = 'open'",
                        sql_int(order_ref));
}

int64_t disputes_count_held(Store *store, int64_t merchant_id)
{
    return db_query_int(
        store->db,
        "SELECT SUM(CASE WHEN state = 'paid' AND digital = 0 AND $1 IN (0, merchant_id)"
        " THEN 1 ELSE 0 END) FROM orders WHERE on_hold = 1",
        sql_int(merchant_id));
}

void disputes_update_hold(Store *store, int64_t order_ref)
{
    const bool is_unseen =
        db_query_int(store->db,
                     "SELECT 1 FROM checkouts c JOIN outbox ON kind = '" KIND_OUTSIDE_REFUND
                     "' AND subject = c.id WHERE c.order_ref = $1 AND c.stray = 0",
                     sql_int(order_ref));
    db_query(store->db, "UPDATE orders SET on_hold = $2 WHERE ref = $1", sql_int(order_ref),
             sql_int(is_unseen || disputes_are_open(store, order_ref)));
}

static void note(Store *store, const Checkout *checkout, const Order *order, LedgerKind kind,
                 const char *event, int64_t amount_minor)
{
    ledger_record(
        store, (Movement){ kind, checkout->provider, order->buyer_id, order->ref, amount_minor });
    disputes_update_hold(store, order->ref);
    order_record(store, order, event, NULL, amount_minor);
}

Error dispute_take_report(Store *store, const Checkout *checkout, Order *order,
                          const Report *report)
{
    if (db_query(store->db,
                 "INSERT INTO disputes (checkout_id, provider_id, amount, state)"
                 " VALUES ($1, $2, $3, 'open') ON CONFLICT DO NOTHING",
                 sql_int(checkout->id), sql_text(report->provider_id),
                 sql_int(report->amount_minor))
            .changed) {
        note(store, checkout, order, LEDGER_DISPUTE, "disputed", report->amount_minor);
        outbox_raise(store, checkout_outbox_row(checkout, KIND_DISPUTE),
                     "The buyer disputes the payment");
    }
    if (report->status == STATUS_OPEN)
        return OK;

    const bool lost = report->status == STATUS_SUCCEEDED;
    const int64_t amount_minor = db_query_int(
        store->db,
        "UPDATE disputes SET state = $3"
        " WHERE checkout_id = $1 AND provider_id = $2 AND state = 'open' RETURNING amount",
        sql_int(checkout->id), sql_text(report->provider_id), sql_text(lost ? "lost" : "won"));
    if (!amount_minor)
        return OK;
    outbox_drop(store, KIND_DISPUTE, checkout->id);
    note(store, checkout, order, LEDGER_DISPUTE_ENDED, lost ? "dispute_lost" : "dispute_won",
         amount_minor);
    return lost ? refund_take_report(store, checkout, order, report) : OK;
}
