#include "store/checkouts.h"

#include "base/clock.h"

#include <sys/param.h>

enum { CHECKOUTS_AN_ORDER_MAX = 20 };

#define CHECKOUT_SELECT \
    "SELECT c.*, o.id AS order_id FROM checkouts c JOIN orders o ON o.ref = c.order_ref "

static Checkout checkout_from_row(Row row)
{
    return (Checkout){
        .id = row_int(row, "id"),
        .order_ref = row_int(row, "order_ref"),
        .amount_minor = row_int(row, "amount"),
        .order_id = row_text(row, "order_id"),
        .provider = row_text(row, "provider"),
        .style = payment_name_index(checkout_style_names, STYLE_COUNT, row_text(row, "style")),
        .state =
            payment_name_index(checkout_state_names, CHECKOUT_STATE_COUNT, row_text(row, "state")),
        .number = row_text(row, "number"),
        .failure = row_text(row, "failure"),
        .payer_address = row_text(row, "payer_address"),
        .sign_in_code = row_text(row, "sign_in_code"),
        .payer = row_text(row, "payer"),
        .parameters = row_text(row, "parameters"),
        .provider_id = row_text(row, "provider_id"),
        .transaction_id = row_text(row, "transaction_id"),
        .target = row_text(row, "target"),
        .stray = row_int(row, "stray"),
        .unsure = row_int(row, "unsure"),
        .changed_at_ms = row_int(row, "changed_at"),
        .checked_at_ms = row_int(row, "checked_at"),
    };
}

static bool take_first(Rows rows, Checkout *checkout)
{
    if (rows.count)
        *checkout = checkout_from_row(rows_first(&rows));
    return rows.count;
}

bool checkout_load(Store *store, int64_t id, Checkout *checkout)
{
    return take_first(db_query(store->db, CHECKOUT_SELECT "WHERE c.id = $1", sql_int(id)),
                      checkout);
}

bool checkout_latest(Store *store, int64_t order_ref, Checkout *checkout)
{
    return take_first(db_query(store->db,
                               CHECKOUT_SELECT "WHERE c.order_ref = $1 ORDER BY c.id DESC LIMIT 1",
                               sql_int(order_ref)),
                      checkout);
}

bool checkout_that_paid(Store *store, int64_t order_ref, Checkout *checkout)
{
    return take_first(db_query(store->db,
                               CHECKOUT_SELECT
                               "WHERE c.order_ref = $1 AND c.state = 'paid' AND c.stray = 0",
                               sql_int(order_ref)),
                      checkout);
}

bool checkout_of_report(Store *store, const char *provider, const Report *report,
                        Checkout *checkout)
{
    const Value name = sql_text(provider);
    if (report->topic != TOPIC_PAYMENT)
        return take_first(
            db_query(store->db, CHECKOUT_SELECT "WHERE c.provider = $1 AND c.transaction_id = $2",
                     name, sql_text(report->transaction_id)),
            checkout);
    return take_first(db_query(store->db,
                               CHECKOUT_SELECT "WHERE c.provider = $1 AND c.provider_id = $2", name,
                               sql_text(report->provider_id)),
                      checkout) ||
           take_first(db_query(store->db, CHECKOUT_SELECT "WHERE c.provider = $1 AND c.number = $2",
                               name, sql_text(report->number)),
                      checkout);
}

void checkout_save(Store *store, const Checkout *checkout)
{
    db_query(store->db,
             "UPDATE checkouts SET state = $2, failure = $3, sign_in_code = $4, payer = $5,"
             " parameters = $6, provider_id = $7, transaction_id = $8, target = $9, stray = $10,"
             " unsure = $11, changed_at = $12, checked_at = $13 WHERE id = $1",
             sql_int(checkout->id), sql_text(checkout_state_names[checkout->state]),
             sql_text(checkout->failure), sql_text(checkout->sign_in_code),
             sql_text(checkout->payer), sql_text(checkout->parameters),
             sql_text(checkout->provider_id), sql_text(checkout->transaction_id),
             sql_text(checkout->target), sql_int(checkout->stray), sql_int(checkout->unsure),
             sql_int(checkout->changed_at_ms), sql_int(checkout->checked_at_ms));
    if (checkout->state >= CHECKOUT_CLOSED) /* Nothing personal is kept longer than it is needed. */
        db_query(store->db,
                 "UPDATE checkouts SET payer_address = NULL, sign_in_code = NULL, payer = NULL,"
                 " parameters = NULL WHERE id = $1",
                 sql_int(checkout->id));
}

OutboxRow checkout_outbox_row(const Checkout *checkout, const char *kind)
{
    return (OutboxRow){ checkout->provider, kind, .subject = checkout->id,
                        .order_ref = checkout->order_ref };
}

/* Queues the call that `state` needs. */
static void await_provider(Store *store, Checkout *checkout, CheckoutState state)
{
    checkout->state = state;
    checkout->changed_at_ms = store->now_ms;
    checkout_save(store, checkout);
    outbox_hurry(store, checkout_outbox_row(checkout, KIND_CHECKOUT));
}

void checkouts_note_answer(Store *store, const char *provider)
{
    db_query(store->db,
             "INSERT INTO providers (name, answered_at) VALUES ($1, $2)"
             " ON CONFLICT (name) DO UPDATE SET answered_at = excluded.answered_at",
             sql_text(provider), sql_int(store->now_ms));
}

int64_t checkout_grace_ends_ms(Store *store, const Checkout *checkout)
{
    const int64_t since_ms = db_query_int(
        store->db,
        "SELECT COALESCE(failing_since, (SELECT answered_at FROM providers WHERE name = channel))"
        " FROM outbox WHERE kind = '" KIND_CHECKOUT "' AND subject = $1",
        sql_int(checkout->id));
    return MAX(since_ms, checkout->changed_at_ms) + store->settings.payments_grace_s * SECOND_MS;
}

void checkout_prepare(Store *store, Checkout *checkout)
{
    await_provider(store, checkout, CHECKOUT_PREPARING);
}

Error checkout_open(Store *store, const Order *order, Checkout *checkout)
{
    if (order->checkouts >= CHECKOUTS_AN_ORDER_MAX)
        return failf(store->arena, ERR_LIMIT_REACHED, "an order takes %d tries at paying",
                     CHECKOUTS_AN_ORDER_MAX);
    checkouts_withdraw(store, order);
    checkout->order_ref = order->ref;
    checkout->id = db_query_int(
        store->db,
        "INSERT INTO checkouts (order_ref, provider, style, number, amount, payer_address, state,"
        " changed_at) VALUES ($1, $2, $3, $4, $5, $6, 'preparing', 0) RETURNING id",
        sql_int(order->ref), sql_text(checkout->provider),
        sql_text(checkout_style_names[checkout->style]), sql_text(payment_new_number(store->arena)),
        sql_int(order->total_minor), sql_text(checkout->payer_address));
    db_query(store->db, "UPDATE orders SET checkouts = checkouts + 1 WHERE ref = $1",
             sql_int(order->ref));
    checkout_prepare(store, checkout);
    return OK;
}

bool checkout_has_rival(Store *store, const Checkout *checkout)
{
    return db_query_int(store->db,
                        "SELECT 1 FROM checkouts WHERE order_ref = $1 AND state = 'closing'",
                        sql_int(checkout->order_ref));
}

/* An order that waited for a provider is due at its own deadline again. */
static void move_deadline(Store *store, int64_t order_ref, int64_t waited_ms)
{
    db_query(store->db,
             "UPDATE orders SET waited_ms = waited_ms + $2, due_at = created_at + waited_ms + $2"
             " + 1000 * (SELECT pay_within_s FROM sales WHERE sales.id = orders.sale_id)"
             " WHERE ref = $1 AND state = 'unpaid'",
             sql_int(order_ref), sql_int(waited_ms));
}

void checkout_ready(Store *store, Checkout *checkout)
{
    const int64_t waited_ms = store->now_ms - checkout->changed_at_ms;
    move_deadline(store, checkout->order_ref, MAX(waited_ms, 0));
    checkout->state = CHECKOUT_READY;
    checkout->changed_at_ms = store->now_ms;
    checkout_save(store, checkout);
}

void checkout_close(Store *store, Checkout *checkout, const char *failure)
{
    checkout->state = CHECKOUT_CLOSED;
    checkout->failure = failure ? failure : checkout->failure;
    checkout_save(store, checkout);
    outbox_drop(store, KIND_CHECKOUT, checkout->id);
    move_deadline(store, checkout->order_ref, 0);
}

void checkout_withdraw(Store *store, Checkout *checkout, const char *failure)
{
    checkout->failure = failure;
    if (checkout->target)
        await_provider(store, checkout, CHECKOUT_CLOSING);
    else
        checkout_close(store, checkout, failure);
}

static Rows live_checkouts(Store *store, const Order *order)
{
    if (!order->checkouts)
        return (Rows){ 0 };
    return db_query(store->db,
                    CHECKOUT_SELECT
                    "WHERE c.order_ref = $1 AND c.state IN ('preparing', 'ready', 'closing')",
                    sql_int(order->ref));
}

void checkouts_withdraw(Store *store, const Order *order)
{
    const Rows live = live_checkouts(store, order);
    EACH_ROW (row, live) {
        Checkout checkout = checkout_from_row(row);
        if (checkout.state != CHECKOUT_CLOSING)
            checkout_withdraw(store, &checkout, NULL);
    }
}

int64_t checkouts_at_deadline(Store *store, const Order *order)
{
    int64_t until_ms = 0;
    const Rows live = order->state == ORDER_UNPAID ? live_checkouts(store, order) : (Rows){ 0 };
    EACH_ROW (row, live) {
        Checkout checkout = checkout_from_row(row);
        if (checkout.state == CHECKOUT_READY)
            checkout_withdraw(store, &checkout, NULL);
        const int64_t ends_ms = checkout_grace_ends_ms(store, &checkout);
        until_ms = MAX(until_ms, ends_ms);
    }
    return until_ms > store->now_ms ? until_ms : 0;
}
