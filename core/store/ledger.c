#include "store/ledger.h"

static Error move_balance(Store *store, Movement movement)
{
    const bool pays = movement.kind == LEDGER_PAYMENT;
    const int64_t ceiling_minor = movement.kind == LEDGER_CREDIT ? BALANCE_MAX_MINOR : INT64_MAX;
    const Rows moved = db_query(
        store->db,
        "UPDATE accounts SET balance = balance + $2 WHERE id = $1 AND balance + $2 BETWEEN 0 AND $3",
        sql_int(movement.account_id),
        sql_int(pays ? -movement.amount_minor : movement.amount_minor), sql_int(ceiling_minor));
    if (moved.changed)
        return OK;
    return pays ? fail(ERR_INSUFFICIENT_BALANCE, NULL)
                : fail(ERR_BAD_INPUT, "amount would take the balance over its limit");
}

void ledger_record(Store *store, Movement movement)
{
    static const char *const kinds[] = { "credit",
                                         "payment",
                                         "refund",
                                         "refund_undone",
                                         "stray",
                                         "stray_refund",
                                         "stray_refund_undone",
                                         "dispute",
                                         "dispute_ended" };
    db_query(store->db,
             "INSERT INTO ledger (at, kind, method, account_id, order_ref, amount, once)"
             " VALUES ($1, $2, $3, $4, $5, $6, $7)",
             sql_int(store->now_ms), sql_text(kinds[movement.kind]), sql_text(movement.method),
             sql_int(movement.account_id), sql_maybe(movement.order_ref),
             sql_int(movement.amount_minor), sql_text(movement.once));
}

Error ledger_add(Store *store, Movement movement)
{
    if (movement.amount_minor == 0)
        return OK;
    if (strcmp(movement.method, METHOD_BALANCE) == 0)
        TRY(move_balance(store, movement));
    ledger_record(store, movement);
    return OK;
}

Rows ledger_page(Store *store, int64_t account_id, int64_t before_id, int64_t limit)
{
    return db_query(store->db,
                    "SELECT l.id, l.at, l.kind, o.id AS order_id,"
                    " CASE l.kind WHEN 'payment' THEN -l.amount ELSE l.amount END AS change"
                    " FROM ledger l LEFT JOIN orders o ON o.ref = l.order_ref"
                    " WHERE l.account_id = $1 AND l.id < $2 AND l.method = '" METHOD_BALANCE "'"
                    " ORDER BY l.id DESC LIMIT $3",
                    sql_int(account_id), sql_int(before_id), sql_int(limit));
}
