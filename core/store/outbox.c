#include "store/outbox.h"

#include "base/clock.h"

#include <sodium.h>

enum {
    BACK_OFF_FIRST_MS = 250,
    BACK_OFF_MAX_MS = 600000,
    DOUBLINGS_MAX = 12,
    FAILURES_TO_ALERT = 8, /* About half a minute. The tries go on. */
};

/* A row that has had its turn once does not queue behind a whole crowd again. */
typedef enum { LANE_BEGUN, LANE_NEW, LANE_WATCHED, LANE_COUNT } Lane;

void outbox_add(Store *store, OutboxRow row)
{
    const bool waits =
        row.ordering_key &&
        db_query_int(store->db,
                     "SELECT 1 FROM outbox WHERE channel = $1 AND ordering_key = $2 LIMIT 1",
                     sql_text(row.channel), sql_int(row.ordering_key));
    db_query(store->db,
             "INSERT INTO outbox (channel, kind, subject, order_ref, ordering_key, payload,"
             " created_at, due_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
             sql_text(row.channel), sql_text(row.kind), sql_maybe(row.subject),
             sql_maybe(row.order_ref), sql_maybe(row.ordering_key), sql_text(row.payload),
             sql_int(store->now_ms), sql_maybe(waits ? 0 : store->now_ms));
}

void outbox_wake(Store *store)
{
    Call call = call_of(store->arena, "wake", 0);
    call_key(&call, "work", 0);
    /* Without Redis the worker still finds the row by itself. */
    const Error ignored = redis_run(store->redis, &call, 1);
    (void)ignored;
}

void outbox_hurry(Store *store, OutboxRow row)
{
    INVARIANT(row.subject && !row.ordering_key);
    const Rows hurried = db_query(
        store->db,
        "UPDATE outbox SET hurried = 1, lane = CASE lane WHEN 0 THEN 0 ELSE 1 END, due_at = CASE"
        " WHEN claimed_by IS NOT NULL OR lane < 2 AND due_at < $3 THEN due_at ELSE $3 END"
        " WHERE kind = $1 AND subject = $2",
        sql_text(row.kind), sql_int(row.subject), sql_int(store->now_ms));
    if (!hurried.changed)
        outbox_add(store, row);
}

void outbox_raise(Store *store, OutboxRow row, const char *problem)
{
    outbox_hurry(store, row);
    db_query(store->db,
             "UPDATE outbox SET problem = $3, needs_person = 1, hurried = 0, due_at = CASE"
             " WHEN claimed_by IS NOT NULL THEN due_at END WHERE kind = $1 AND subject = $2",
             sql_text(row.kind), sql_int(row.subject), sql_text(problem));
}

void outbox_drop(Store *store, const char *kind, int64_t subject)
{
    db_query(store->db, "DELETE FROM outbox WHERE kind = $1 AND subject = $2", sql_text(kind),
             sql_int(subject));
}

int64_t outbox_backlog(Store *store, const char *channel, int64_t count_max)
{
    return db_query_int(store->db,
                        "SELECT COUNT(*) FROM (SELECT 1 AS one FROM outbox WHERE channel = $1"
                        " AND lane IN (0, 1) AND due_at <= $2 UNION ALL SELECT 1 FROM outbox"
                        " WHERE channel = $1 AND claimed_by IS NOT NULL LIMIT $3) waiting",
                        sql_text(channel), sql_int(store->now_ms), sql_int(count_max));
}

static bool is_served_by_another(Store *store, const char *channel, const char *worker)
{
    return db_query_int(store->db,
                        "SELECT 1 FROM outbox WHERE channel = $1 AND claimed_by IS NOT NULL"
                        " AND claimed_by <> $2 AND due_at > $3 LIMIT 1",
                        sql_text(channel), sql_text(worker), sql_int(store->now_ms));
}

static Rows due_rows(Store *store, const char *channel, Lane lane, int64_t count_max)
{
    return db_query(store->db,
                    "SELECT * FROM outbox WHERE channel = $1 AND lane = $2 AND due_at <= $3"
                    " ORDER BY due_at, id LIMIT $4",
                    sql_text(channel), sql_int(lane), sql_int(store->now_ms), sql_int(count_max));
}

bool outbox_has_work(Store *store, const char *channel, const char *worker)
{
    return db_query_int(
               store->db,
               "SELECT 1 FROM outbox WHERE channel = $1 AND lane IN (0, 1, 2) AND due_at <= $2 LIMIT 1",
               sql_text(channel), sql_int(store->now_ms)) &&
           !is_served_by_another(store, channel, worker);
}

OutboxRow outbox_row_from(Row row)
{
    return (OutboxRow){
        .channel = row_text(row, "channel"),
        .kind = row_text(row, "kind"),
        .payload = row_text(row, "payload"),
        .subject = row_int(row, "subject"),
        .order_ref = row_int(row, "order_ref"),
        .ordering_key = row_int(row, "ordering_key"),
        .id = row_int(row, "id"),
        .created_at_ms = row_int(row, "created_at"),
        .failures = row_int(row, "failures"),
        .failing_since_ms = row_int(row, "failing_since"),
    };
}

void outbox_claim(Store *store, const char *channel, const char *worker, int64_t count_max,
                  Buffer *rows)
{
    if (is_served_by_another(store, channel, worker))
        return;
    for (Lane lane = 0; lane < LANE_COUNT && count_max > 0; lane++) {
        const Rows due = due_rows(store, channel, lane, count_max);
        count_max -= (int64_t)due.count;
        EACH_ROW (row, due) {
            *BUFFER_PUSH(rows, OutboxRow) = outbox_row_from(row);
            db_query(store->db,
                     "UPDATE outbox SET claimed_by = $2, due_at = $3, hurried = 0 WHERE id = $1",
                     sql_int(row_int(row, "id")), sql_text(worker),
                     sql_int(store->now_ms + OUTBOX_CLAIM_MS));
        }
    }
}

bool outbox_is_held(Store *store, int64_t id, const char *worker)
{
    return db_query_int(store->db, "SELECT 1 FROM outbox WHERE id = $1 AND claimed_by = $2",
                        sql_int(id), sql_text(worker));
}

static void delete_row(Store *store, const OutboxRow *row)
{
    db_query(store->db, "DELETE FROM outbox WHERE id = $1", sql_int(row->id));
    if (row->ordering_key)
        db_query(store->db,
                 "UPDATE outbox SET due_at = created_at WHERE id ="
                 " (SELECT MIN(id) FROM outbox WHERE channel = $1 AND ordering_key = $2)",
                 sql_text(row->channel), sql_int(row->ordering_key));
}

/* Jittered, so that rows that failed together do not return together. */
static int64_t back_off_ms(int64_t failures)
{
    int64_t wait_ms = BACK_OFF_FIRST_MS << (failures < DOUBLINGS_MAX ? failures : DOUBLINGS_MAX);
    wait_ms = wait_ms < BACK_OFF_MAX_MS ? wait_ms : BACK_OFF_MAX_MS;
    return wait_ms - randombytes_uniform((uint32_t)wait_ms / 4);
}

static void record_failure(Store *store, const OutboxRow *row, Ruling ruling, int64_t patience_ms)
{
    const int64_t since_ms = row->failing_since_ms ? row->failing_since_ms : store->now_ms;
    const bool stuck = ruling.kind == RULING_STUCK || store->now_ms - since_ms > patience_ms;
    const int64_t own_ms = back_off_ms(row->failures);
    const int64_t wait_ms = ruling.wait_ms > own_ms ? ruling.wait_ms : own_ms;
    db_query(store->db,
             "UPDATE outbox SET claimed_by = NULL, due_at = $2, failures = failures + 1,"
             " failing_since = $3, problem = COALESCE($4, problem), needs_person = $5,"
             " lane = CASE lane WHEN 2 THEN 2 ELSE 0 END WHERE id = $1",
             sql_int(row->id), sql_maybe(stuck ? 0 : store->now_ms + wait_ms), sql_int(since_ms),
             sql_text(ruling.problem), sql_int(stuck || row->failures + 1 >= FAILURES_TO_ALERT));
}

void outbox_settle(Store *store, const OutboxRow *row, Ruling ruling, int64_t patience_ms)
{
    INVARIANT(ruling.kind != RULING_SEND);
    /* The ruling on a row that was hurried meanwhile may rest on old facts. */
    if (row->subject && ruling.kind != RULING_RETRY &&
        db_query_int(store->db, "SELECT hurried FROM outbox WHERE id = $1", sql_int(row->id)))
        ruling = (Ruling){ RULING_AGAIN };

    if (ruling.kind == RULING_DONE)
        delete_row(store, row);
    else if (ruling.kind == RULING_RETRY || ruling.kind == RULING_STUCK)
        record_failure(store, row, ruling, patience_ms);
    else
        db_query(store->db,
                 "UPDATE outbox SET claimed_by = NULL, due_at = $2, lane = $3, failures = 0,"
                 " failing_since = NULL, problem = NULL, needs_person = 0 WHERE id = $1",
                 sql_int(row->id), sql_int(store->now_ms + ruling.wait_ms),
                 sql_int(ruling.kind == RULING_WATCH ? LANE_WATCHED : LANE_BEGUN));
}

void outbox_release(Store *store, const char *worker, int64_t id)
{
    db_query(store->db,
             "UPDATE outbox SET claimed_by = NULL, due_at = created_at"
             " WHERE claimed_by = $1 AND id BETWEEN $2 AND $3",
             sql_text(worker), sql_int(id), sql_int(id ? id : INT64_MAX));
}
