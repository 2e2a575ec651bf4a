#include "store/alerts.h"

#include "store/disputes.h"

/* With the merchant as $1. */
#define IS_VISIBLE \
    "needs_person = 1 AND $1 IN (0, (SELECT merchant_id FROM orders WHERE ref = order_ref)) "

AlertActions alert_actions(const char *kind)
{
    const Str name = str_of(kind);
    return (AlertActions){
        .retry = !str_is(name, KIND_REFUSAL) && !str_is(name, KIND_DISPUTE) &&
                 !str_is(name, KIND_OUTSIDE_REFUND),
        .dismiss = !str_is(name, KIND_CHECKOUT) && !str_is(name, KIND_REFUND),
    };
}

Rows alerts_page(Store *store, int64_t merchant_id, int64_t before_id, int64_t limit)
{
    return db_query(store->db,
                    "SELECT *, (SELECT id FROM orders WHERE ref = order_ref) AS order_id"
                    " FROM outbox WHERE " IS_VISIBLE "AND id < $2 ORDER BY id DESC LIMIT $3",
                    sql_int(merchant_id), sql_int(before_id), sql_int(limit));
}

static Error find(Store *store, int64_t merchant_id, int64_t id, OutboxRow *row)
{
    const Rows found = db_query(store->db, "SELECT * FROM outbox WHERE " IS_VISIBLE "AND id = $2",
                                sql_int(merchant_id), sql_int(id));
    *row = outbox_row_from(rows_first(&found));
    return found.count ? OK : fail(ERR_NOT_FOUND, "there is no such alert");
}

Error alerts_retry(Store *store, int64_t merchant_id, int64_t id)
{
    OutboxRow row;
    if (id) {
        TRY(find(store, merchant_id, id, &row));
        if (!alert_actions(row.kind).retry)
            return fail(ERR_WRONG_STATE, "this alert has nothing to try again");
    }
    db_query(store->db,
             "UPDATE outbox SET due_at = $3, lane = 1, needs_person = 0, failures = 0,"
             " failing_since = NULL WHERE " IS_VISIBLE
             "AND $2 IN (0, id) AND claimed_by IS NULL AND"
             " kind NOT IN ('" KIND_REFUSAL "', '" KIND_DISPUTE "', '" KIND_OUTSIDE_REFUND "')",
             sql_int(merchant_id), sql_int(id), sql_int(store->now_ms));
    return OK;
}

Error alert_dismiss(Store *store, int64_t merchant_id, int64_t id)
{
    OutboxRow row;
    TRY(find(store, merchant_id, id, &row));
    if (!alert_actions(row.kind).dismiss)
        return fail(ERR_WRONG_STATE, "this alert is about money that is unsettled: retry it");
    row.subject = 0; /* It goes, even if it was hurried. */
    outbox_settle(store, &row, (Ruling){ RULING_DONE }, 0);
    if (strcmp(row.kind, KIND_OUTSIDE_REFUND) == 0)
        disputes_update_hold(store, row.order_ref);
    return OK;
}
