#include "store/shrinking.h"

#include "base/clock.h"
#include "store/effects.h"
#include "store/sale_state.h"

/* So long does an idempotency key find its order. */
#define KEPT_AFTER_CLOSE_MS DAY_MS

enum { SALES_A_STEP = 100 };

/* A claim that is still in its list can be read only by its receipt. */
static Error keep_drained(Store *store, Rows due, Buffer *ids)
{
    Call *calls = ARENA_NEW(store->arena, Call, due.count);
    EACH_ROW (row, due)
        calls[row.index] = sale_state_call(store->arena, "status", row_int(row, "id"));
    TRY(redis_run(store->redis, calls, due.count));
    EACH_ROW (row, due) {
        SaleStatus status;
        if (!sale_state_parse(&calls[row.index], row_int(row, "id"), &status).code &&
            sale_has_closed(&status.sale, status.now_ms) &&
            status.sale.last_claim == row_int(row, "last_claim"))
            *BUFFER_PUSH(ids, int64_t) = status.sale.id;
    }
    return OK;
}

static Error mark(Store *store, const Buffer *ids)
{
    for (size_t i = 0; i < BUFFER_COUNT(ids, int64_t); i++) {
        const int64_t id = BUFFER_ITEMS(ids, int64_t)[i];
        const Rows marked =
            db_query(store->db,
                     "UPDATE sales SET shrunk = 1 WHERE id = $1 AND shrunk = 0 AND closes_at < $2",
                     sql_int(id), sql_int(store->now_ms - KEPT_AFTER_CLOSE_MS));
        if (marked.changed)
            effects_add(store, (Effect){ .sale_id = id });
    }
    return OK;
}

Error shrinking_step(Store *store, bool *more)
{
    const Rows due = db_query(store->db,
                              "SELECT id, last_claim FROM sales WHERE shrunk = 0 AND closes_at < $1"
                              " ORDER BY closes_at LIMIT $2",
                              sql_int(store->now_ms - KEPT_AFTER_CLOSE_MS), sql_int(SALES_A_STEP));
    Buffer ids = { .arena = store->arena };
    TRY(keep_drained(store, due, &ids));
    *more = ids.len && due.count == SALES_A_STEP;
    return ids.len ? DB_WRITE(store->db, mark(store, &ids)) : OK;
}

void shrinking_reconsider(Store *store, int64_t sale_id)
{
    db_query(store->db,
             "UPDATE sales SET shrunk = 0, epoch = epoch + 1"
             " WHERE id = $1 AND shrunk = 1 AND (closes_at IS NULL OR closes_at >= $2)",
             sql_int(sale_id), sql_int(store->now_ms - KEPT_AFTER_CLOSE_MS));
}
