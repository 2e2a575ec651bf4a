#include "store/refunds.h"

#include "store/disputes.h"
#include "store/ledger.h"
#include "store/orders.h"
#include "store/payments.h"

#include <inttypes.h>

static bool take_first(Rows rows, Refund *refund)
{
    if (!rows.count)
        return false;
    const Row row = rows_first(&rows);
    *refund = (Refund){
        .id = row_int(row, "id"),
        .checkout_id = row_int(row, "checkout_id"),
        .amount_minor = row_int(row, "amount"),
        .number = row_text(row, "number"),
        .provider_id = row_text(row, "provider_id"),
        .state = payment_name_index(refund_state_names, REFUND_STATE_COUNT, row_text(row, "state")),
        .round = row_int(row, "round"),
        .unsure = row_int(row, "unsure"),
        .sent_at_ms = row_int(row, "sent_at"),
    };
    return true;
}

bool refund_load(Store *store, int64_t id, Refund *refund)
{
    return take_first(db_query(store->db, "SELECT * FROM refunds WHERE id = $1", sql_int(id)),
                      refund);
}

void refund_save(Store *store, const Refund *refund)
{
    db_query(store->db,
             "UPDATE refunds SET state = $2, provider_id = $3, round = $4, unsure = $5,"
             " sent_at = $6 WHERE id = $1",
             sql_int(refund->id), sql_text(refund_state_names[refund->state]),
             sql_text(refund->provider_id), sql_int(refund->round), sql_int(refund->unsure),
             sql_maybe(refund->sent_at_ms));
}

static OutboxRow outbox_row_of(const Checkout *checkout, const Refund *refund)
{
    OutboxRow row = checkout_outbox_row(checkout, KIND_REFUND);
    row.subject = refund->id;
    return row;
}

static Refund add(Store *store, const Checkout *checkout, int64_t amount_minor, const char *number)
{
    Refund refund = { .checkout_id = checkout->id, .amount_minor = amount_minor, .number = number };
    refund.id = db_query_int(store->db,
                             "INSERT INTO refunds (checkout_id, number, amount, state)"
                             " VALUES ($1, $2, $3, 'pending') RETURNING id",
                             sql_int(checkout->id), sql_text(number), sql_int(amount_minor));
    outbox_add(store, outbox_row_of(checkout, &refund));
    return refund;
}

void refund_start(Store *store, const Checkout *checkout, int64_t amount_minor)
{
    add(store, checkout, amount_minor, payment_new_number(store->arena));
}

static void make_void(Store *store, Refund *refund)
{
    refund->state = REFUND_VOID;
    refund_save(store, refund);
    outbox_drop(store, KIND_REFUND, refund->id);
}

void refund_replace(Store *store, const Checkout *checkout, Refund *refund)
{
    make_void(store, refund);
    refund_start(store, checkout, refund->amount_minor);
}

static void book(Store *store, const Checkout *checkout, const Order *order, const Refund *refund,
                 bool undone)
{
    static const LedgerKind kinds[2][2] = { { LEDGER_REFUND, LEDGER_REFUND_UNDONE },
                                            { LEDGER_STRAY_REFUND, LEDGER_STRAY_REFUND_UNDONE } };
    ledger_record(store, (Movement){ kinds[checkout->stray][undone], checkout->provider,
                                     order->buyer_id, order->ref, refund->amount_minor,
                                     arena_printf(store->arena, "refund%s:%" PRId64,
                                                  undone ? "_undone" : "", refund->id) });
}

static Error succeed(Store *store, const Checkout *checkout, Order *order, Refund *refund)
{
    refund->state = REFUND_SUCCEEDED;
    refund_save(store, refund);
    outbox_drop(store, KIND_REFUND, refund->id);
    book(store, checkout, order, refund, false);
    if (checkout->stray) {
        order_record(store, order, "stray_refunded", NULL, refund->amount_minor);
        return OK;
    }
    const bool owes = db_query_int(
        store->db,
        "SELECT 1 FROM refunds WHERE checkout_id = $1 AND state IN ('pending', 'failed')",
        sql_int(checkout->id));
    return order->state == ORDER_REFUNDING && !owes
               ? order_apply(store, order, EVENT_REFUND_SETTLED, NULL)
               : OK;
}

/* Forward only: pending, succeeded, failed. A bank may send a refund back days after it left. */
static Error advance(Store *store, const Checkout *checkout, Order *order, Refund *refund,
                     const Report *report)
{
    if (refund->state >= REFUND_FAILED)
        return OK;
    refund->provider_id = report->provider_id;
    if (report->status == STATUS_SUCCEEDED && refund->state == REFUND_PENDING)
        return succeed(store, checkout, order, refund);

    if (report->status == STATUS_ENDED) {
        if (refund->state == REFUND_SUCCEEDED)
            book(store, checkout, order, refund, true);
        refund->state = REFUND_FAILED;
        outbox_raise(store, outbox_row_of(checkout, refund), REFUND_FAILED_PROBLEM);
    } else if (report->status == STATUS_ABNORMAL && refund->state == REFUND_PENDING) {
        outbox_raise(store, outbox_row_of(checkout, refund), REFUND_ABNORMAL_PROBLEM);
    }
    refund_save(store, refund);
    return OK;
}

/* A merchant whose refund was refused may well make the same one at the provider. */
static bool void_unsettled_twin(Store *store, const Checkout *checkout, int64_t amount_minor)
{
    Refund twin;
    if (!take_first(db_query(store->db,
                             "SELECT * FROM refunds WHERE checkout_id = $1 AND amount = $2 AND"
                             " (state = 'failed' OR state = 'pending' AND provider_id IS NULL)",
                             sql_int(checkout->id), sql_int(amount_minor)),
                    &twin))
        return false;
    make_void(store, &twin);
    return true;
}

static Error take_outside_refund(Store *store, const Checkout *checkout, Order *order,
                                 const Report *report)
{
    const int64_t left_minor =
        checkout->amount_minor -
        db_query_int(store->db,
                     "SELECT SUM(amount) FROM refunds WHERE checkout_id = $1 AND state <> 'void'",
                     sql_int(checkout->id));
    const bool is_dead = report->status == STATUS_ENDED,
               exceeds = report->amount_minor > left_minor;
    const bool is_twin =
        !is_dead && exceeds && void_unsettled_twin(store, checkout, report->amount_minor);
    const bool counts = !is_dead && (is_twin || left_minor > 0);

    /* One that does not count is kept too, so that a repeated report of it changes nothing. */
    Refund refund =
        add(store, checkout, counts && exceeds && !is_twin ? left_minor : report->amount_minor,
            report->number ? report->number : report->provider_id);
    refund.provider_id = report->provider_id;
    if (!counts)
        make_void(store, &refund);
    else if (!is_twin && !checkout->stray)
        TRY(payment_book_refund(store, order, refund.amount_minor, false));

    if (!is_dead && !is_twin && (exceeds || order->state < ORDER_REFUNDING)) {
        outbox_raise(store, checkout_outbox_row(checkout, KIND_OUTSIDE_REFUND),
                     exceeds ? "More was refunded at the provider than the order had left"
                             : "A part was refunded at the provider");
        disputes_update_hold(store, order->ref);
    }
    return advance(store, checkout, order, &refund, report);
}

Error refund_take_report(Store *store, const Checkout *checkout, Order *order, const Report *report)
{
    Refund refund;
    if (take_first(db_query(store->db,
                            "SELECT * FROM refunds WHERE checkout_id = $1 AND (provider_id = $2 OR"
                            " provider_id IS NULL AND state <> 'void' AND number = $3)",
                            sql_int(checkout->id), sql_text(report->provider_id),
                            sql_text(report->number)),
                   &refund))
        return advance(store, checkout, order, &refund, report);
    return take_outside_refund(store, checkout, order, report);
}
