/*
 * No stranded stock: stock = free in Redis + queued + held by orders or the line + freed but not
 * delivered.
 *
 * Each page of sales is read while holding SQL's write lock. Nothing can then be committed, so no
 * claim can leave its list, and no effect can be added: Redis may move on, but the sum cannot.
 */
#include "store/audit.h"

#include "base/clock.h"
#include "shop/claim.h"
#include "store/sale_state.h"
#include "store/sales.h"

#include <inttypes.h>

enum { SALES_A_PAGE = 100, REBUILD_WAIT_MS = 5000, RETRY_MS = 100 };

static int64_t *count_queued(Store *store, const Sale *sale, Reply entries)
{
    int64_t *queued = ARENA_NEW(store->arena, int64_t, OPTIONS_MAX + 1);
    for (size_t i = 0; i < entries.count; i++) {
        Entry entry;
        if (!entry_parse(entries.items[i].text, &entry) || entry.first.sale_id != sale->id ||
            entry.epoch != sale->epoch)
            continue;
        for (size_t place = 0; place < entry.count; place++) {
            const Claim claim = entry_claim(&entry, place);
            const bool has_units = claim.kind != CLAIM_ENTER && claim.kind != CLAIM_FREEZE;
            if (has_units && entry.first.number + (int64_t)place > sale->last_claim)
                queued[claim.option] += claim.quantity;
        }
    }
    return queued;
}

static void compare(Store *store, Audit *audit, const Sale *sale, const SaleStatus *status,
                    Reply entries)
{
    const int64_t *queued = count_queued(store, sale, entries);
    for (size_t number = 1; number <= sale->option_count; number++) {
        const SaleOption *option = &sale->options[number - 1];
        const int64_t free = number <= status->sale.option_count ? status->free[number - 1] : 0;
        const int64_t freed = db_query_int(
            store->db,
            "SELECT SUM(free) FROM effects WHERE sale_id = $1 AND option_number = $2 AND number > $3",
            sql_int(sale->id), sql_int((int64_t)number), sql_int(status->sale.effects_delivered));
        const int64_t held = option->held + option->line.reserved;
        if (free + queued[number] + held + freed != option->stock)
            audit_report(store, audit,
                         "sale %" PRId64 ", option %zu: the stock is %" PRId64 ", but %" PRId64
                         " are free, %" PRId64 " queued, %" PRId64 " held and %" PRId64
                         " being freed",
                         sale->id, number, option->stock, free, queued[number], held, freed);
    }
}

/* False if the sale is being rebuilt, or is about to be. */
static bool audit_sale(Store *store, Audit *audit, const Sale *sale, const Call *call)
{
    SaleStatus status;
    if (sale_state_parse(call, sale->id, &status).code)
        return sale_is_new(sale);
    if (status.sale.epoch != sale->epoch || status.sale.last_claim < sale->last_claim ||
        status.sale.effects_delivered < sale->effects_delivered)
        return false;
    compare(store, audit, sale, &status, reply_item(call->reply, 3));
    return true;
}

/* Moves `*after_id` over the sales that are done; `*stuck_id` is one that stopped it. */
static Error audit_page(Store *store, Audit *audit, int64_t *after_id, int64_t *stuck_id)
{
    const Rows ids =
        db_query(store->db, "SELECT id, last_claim FROM sales WHERE id > $1 ORDER BY id LIMIT $2",
                 sql_int(*after_id), sql_int(SALES_A_PAGE));
    Call *calls = ARENA_NEW(store->arena, Call, ids.count);
    EACH_ROW (row, ids) {
        calls[row.index] = sale_state_call(store->arena, "inspect", row_int(row, "id"));
        call_key(&calls[row.index], "queue", id_product_of_sale(row_int(row, "id")));
        call_add_int(&calls[row.index], row_int(row, "last_claim"));
    }
    TRY(redis_run(store->redis, calls, ids.count));

    EACH_ROW (row, ids) {
        Sale sale;
        TRY(sale_load(store, row_int(row, "id"), &sale));
        if (!audit_sale(store, audit, &sale, &calls[row.index])) {
            *stuck_id = sale.id;
            return OK;
        }
        *after_id = sale.id;
    }
    if (ids.count < SALES_A_PAGE)
        *after_id = SALE_ID_MAX;
    return OK;
}

Error audit_redis(Store *store, Audit *audit)
{
    audit->redis_skipped = !redis_connects(store->redis);
    if (audit->redis_skipped)
        return OK;

    int64_t waited_ms = 0;
    for (int64_t after_id = 0; after_id < SALE_ID_MAX;) {
        store_next_round(store);
        int64_t stuck_id = 0;
        TRY(DB_WRITE(store->db, audit_page(store, audit, &after_id, &stuck_id)));
        if (stuck_id && waited_ms < REBUILD_WAIT_MS) {
            clock_sleep_ms(RETRY_MS);
            waited_ms += RETRY_MS;
        } else if (stuck_id) {
            audit_report(store, audit, "sale %" PRId64 " is missing from Redis, or behind SQL",
                         stuck_id);
            after_id = stuck_id;
        }
    }
    return OK;
}
