#include "store/repair.h"

#include "base/clock.h"
#include "base/fault.h"
#include "base/log.h"
#include "store/sale_state.h"
#include "store/sales.h"

#include <inttypes.h>

typedef struct {
    int64_t sale_id, epoch, epoch_in_redis;
} Suspect;

/* SQL was read first, so a sound Redis is level with it or ahead. */
static bool is_wrong(Store *store, const Sale *sale, Reply progress)
{
    const int64_t epoch = reply_int(reply_item(progress, 0));
    const int64_t claims = reply_int(reply_item(progress, 1));
    const int64_t effects = reply_int(reply_item(progress, 2));
    if (!epoch)
        return !sale_is_new(sale);
    if (epoch != sale->epoch || reply_int(reply_item(progress, 3)) || claims < sale->last_claim ||
        effects < sale->effects_delivered)
        return true;
    /* Ahead even of SQL as it is now: the database was replaced by an older copy. */
    return effects > sale->effects_issued &&
           effects > db_query_int(store->db, "SELECT effects_issued FROM sales WHERE id = $1",
                                  sql_int(sale->id));
}

/* Each takes: $1 after this id   $2 up to this one   $3 limit   $4 now   $5 soon */
#define PROGRESS \
    "SELECT id, created_at, epoch, last_claim, effects_issued, effects_delivered FROM sales"

static const char next_sales[] = PROGRESS " WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3";

/* Open or about to be, and last claimed or opened. The small ones load in no time, so they lead. */
static const char busiest_sales[] =
    "SELECT * FROM (" PROGRESS " WHERE id > $1 AND id <= $2 AND paused = 0"
    " AND COALESCE(opens_at, 0) <= $5 AND (closes_at IS NULL OR closes_at > $4)"
    " ORDER BY CASE WHEN opens_at > last_claim_at THEN opens_at ELSE last_claim_at END DESC,"
    " id DESC LIMIT $3) busiest ORDER BY last_claim, id";

typedef struct {
    const char *sql;
    int64_t limit;
} Choice;

static Rows read_sales(Store *store, const RepairWalk *walk, Choice choice)
{
    return db_query(store->db, choice.sql, sql_int(walk->after_id), sql_int(walk->last_id),
                    sql_int(choice.limit), sql_int(store->now_ms),
                    sql_int(store->now_ms + MINUTE_MS));
}

static void note_missed(RepairWalk *walk, const Call *call)
{
    walk->missed_tags |= UINT64_C(1) << call->tag;
}

static Error find_suspects(Store *store, RepairWalk *walk, Rows sales, Buffer *suspects)
{
    Call *calls = ARENA_NEW(store->arena, Call, sales.count);
    EACH_ROW (row, sales) {
        calls[row.index] = sale_state_bare_call(store->arena, "progress", row_int(row, "id"));
        call_key(&calls[row.index], "sale", row_int(row, "id"));
    }
    redis_try(store->redis, calls, sales.count);

    EACH_ROW (row, sales) {
        const Sale sale = { .id = row_int(row, "id"),
                            .created_at_ms = row_int(row, "created_at"),
                            .epoch = row_int(row, "epoch"),
                            .last_claim = row_int(row, "last_claim"),
                            .effects_issued = row_int(row, "effects_issued"),
                            .effects_delivered = row_int(row, "effects_delivered") };
        const Reply progress = calls[row.index].reply;
        if (calls[row.index].error.code)
            note_missed(walk, &calls[row.index]);
        else if (is_wrong(store, &sale, progress))
            *BUFFER_PUSH(suspects, Suspect) =
                (Suspect){ sale.id, sale.epoch, reply_int(reply_item(progress, 0)) };
    }
    return db_take_failure(store->db, OK);
}

/* One call for each suspect, whose reply says whether the worker has its lease. */
static const Call *take_leases(Store *store, const char *worker, const Buffer *suspects)
{
    const size_t count = BUFFER_COUNT(suspects, Suspect);
    Call *calls = ARENA_NEW(store->arena, Call, count);
    for (size_t i = 0; i < count; i++) {
        const int64_t sale_id = BUFFER_ITEMS(suspects, Suspect)[i].sale_id;
        calls[i] = sale_state_bare_call(store->arena, "lease", sale_id);
        call_key(&calls[i], "rebuilder", sale_id);
        call_key(&calls[i], "sale", sale_id);
        call_add(&calls[i], str_of(worker));
    }
    redis_try(store->redis, calls, count);
    return calls;
}

/* Looks again, under the write lock: to rebuild a sale that was mended since would fail claims. */
static Error raise_epochs(Store *store, RepairWalk *walk, Choice choice, Rows *sales,
                          Buffer *raised)
{
    Buffer suspects = { .arena = store->arena };
    *sales = read_sales(store, walk, choice);
    TRY(find_suspects(store, walk, *sales, &suspects));
    const Call *leases = take_leases(store, walk->worker, &suspects);
    for (size_t i = 0; i < BUFFER_COUNT(&suspects, Suspect); i++) {
        const Suspect suspect = BUFFER_ITEMS(&suspects, Suspect)[i];
        if (!leases[i].reply.integer)
            note_missed(walk, &leases[i]);
        else if (sale_distrust(store, suspect.sale_id, suspect.epoch, suspect.epoch_in_redis))
            *BUFFER_PUSH(raised, int64_t) = suspect.sale_id;
    }
    return OK;
}

/* Sets `*sales` to those that it has looked at. */
static Error repair(Store *store, RepairWalk *walk, Choice choice, Rows *sales)
{
    Buffer suspects = { .arena = store->arena }, raised = { .arena = store->arena };
    if (!walk->found_most_wrong) {
        *sales = read_sales(store, walk, choice);
        TRY(find_suspects(store, walk, *sales, &suspects));
        if (!suspects.len)
            return OK;
    }
    fault_point("before-rebuild");
    walk->found_most_wrong = false;
    TRY(DB_WRITE(store->db, raise_epochs(store, walk, choice, sales, &raised)));
    const size_t count = BUFFER_COUNT(&raised, int64_t);
    if (!count)
        return OK;
    TRY(sale_state_load(store, BUFFER_ITEMS(&raised, int64_t), count));
    log_info("rebuilt %zu sales from SQL, starting at %" PRId64, count,
             *BUFFER_ITEMS(&raised, int64_t));
    walk->found_most_wrong = (int64_t)count > choice.limit / 2;
    return OK;
}

Error repair_sales(Store *store, RepairWalk *walk, int64_t limit)
{
    Rows sales = { 0 };
    TRY(repair(store, walk, (Choice){ next_sales, limit }, &sales));
    walk->after_id =
        (int64_t)sales.count == limit ? row_int((Row){ &sales, sales.count - 1 }, "id") : 0;
    return OK;
}

Error repair_busiest_sales(Store *store, RepairWalk *walk, int64_t limit)
{
    Rows sales;
    return repair(store, walk, (Choice){ busiest_sales, limit }, &sales);
}

Error repair_mark(Store *store, const char *worker, uint64_t tags, bool is_end)
{
    Call *calls = ARENA_NEW(store->arena, Call, TAG_COUNT);
    size_t count = 0;
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        if (!(tags >> tag & 1))
            continue;
        Call *call = &calls[count++];
        *call = call_of(store->arena, "mark", tag);
        call_key(call, "loaded", 0);
        call_key(call, "passes", 0);
        call_add(call, str_of(worker));
        call_add(call, is_end ? STR("end") : STR("begin"));
    }
    return redis_run_some(store->redis, calls, count);
}
