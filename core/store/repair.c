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

/* Of a sale. PostgreSQL shifts by no wider type. */
#define TAG "CAST(product_id % $1 AS INTEGER)"

static Rows read_sales(Store *store, const RepairWalk *walk, int64_t limit)
{
    return db_query(store->db,
                    "SELECT id, created_at, epoch, last_claim, effects_issued, effects_delivered"
                    " FROM sales WHERE id > $2 AND id <= $3 AND (($4 >> " TAG ") & 1) = 0"
                    " ORDER BY id LIMIT $5",
                    sql_int(TAG_COUNT), sql_int(walk->after_id), sql_int(walk->last_id),
                    sql_int((int64_t)walk->skipped_tags), sql_int(limit));
}

/* One call for each tag, with the keys of all its sales: a call costs more than a sale does. */
typedef struct {
    Call calls[TAG_COUNT];
    size_t call_count, call_of_tag[TAG_COUNT]; /* Counted from 1. */
    size_t answers_taken[TAG_COUNT];
} Question;

static Call *call_about(Store *store, Question *question, const char *function, int64_t sale_id)
{
    size_t *number = &question->call_of_tag[id_tag_of_sale(sale_id)];
    if (!*number) {
        *number = ++question->call_count;
        question->calls[*number - 1] = call_of(store->arena, function, id_tag_of_sale(sale_id));
    }
    return &question->calls[*number - 1];
}

/* For each sale in the order of asking. False if its shard was silent. */
static bool take_answer(Question *question, int64_t sale_id, Reply *answer)
{
    const int tag = id_tag_of_sale(sale_id);
    const Call *call = &question->calls[question->call_of_tag[tag] - 1];
    *answer = reply_item(call->reply, question->answers_taken[tag]++);
    return !call->error.code;
}

static void note_missed(RepairWalk *walk, int64_t sale_id)
{
    walk->missed_tags |= UINT64_C(1) << id_tag_of_sale(sale_id);
}

static Error find_suspects(Store *store, RepairWalk *walk, Rows sales, Buffer *suspects)
{
    Question *question = ARENA_NEW(store->arena, Question, 1);
    EACH_ROW (row, sales)
        call_key(call_about(store, question, "progress", row_int(row, "id")), "sale",
                 row_int(row, "id"));
    redis_try(store->redis, question->calls, question->call_count);

    EACH_ROW (row, sales) {
        const Sale sale = { .id = row_int(row, "id"),
                            .created_at_ms = row_int(row, "created_at"),
                            .epoch = row_int(row, "epoch"),
                            .last_claim = row_int(row, "last_claim"),
                            .effects_issued = row_int(row, "effects_issued"),
                            .effects_delivered = row_int(row, "effects_delivered") };
        Reply progress;
        if (!take_answer(question, sale.id, &progress))
            note_missed(walk, sale.id);
        else if (is_wrong(store, &sale, progress))
            *BUFFER_PUSH(suspects, Suspect) =
                (Suspect){ sale.id, sale.epoch, reply_int(reply_item(progress, 0)) };
    }
    return db_take_failure(store->db, OK);
}

/* Each answer says whether the worker has that suspect's lease. */
static Question *ask_for_leases(Store *store, const char *worker, const Buffer *suspects)
{
    Question *question = ARENA_NEW(store->arena, Question, 1);
    for (size_t i = 0; i < BUFFER_COUNT(suspects, Suspect); i++) {
        const int64_t sale_id = BUFFER_ITEMS(suspects, Suspect)[i].sale_id;
        Call *call = call_about(store, question, "lease", sale_id);
        call_key(call, "rebuilder", sale_id);
        call_key(call, "sale", sale_id);
    }
    for (size_t i = 0; i < question->call_count; i++)
        call_add(&question->calls[i], str_of(worker));
    redis_try(store->redis, question->calls, question->call_count);
    return question;
}

/* Looks again, under the write lock: to rebuild a sale that was mended since would fail claims. */
static Error raise_epochs(Store *store, RepairWalk *walk, int64_t limit, Rows *sales,
                          Buffer *raised)
{
    Buffer suspects = { .arena = store->arena };
    *sales = read_sales(store, walk, limit);
    TRY(find_suspects(store, walk, *sales, &suspects));
    Question *leases = ask_for_leases(store, walk->worker, &suspects);
    for (size_t i = 0; i < BUFFER_COUNT(&suspects, Suspect); i++) {
        const Suspect suspect = BUFFER_ITEMS(&suspects, Suspect)[i];
        Reply lease;
        if (!take_answer(leases, suspect.sale_id, &lease) || !lease.integer)
            note_missed(walk, suspect.sale_id);
        else if (sale_distrust(store, suspect.sale_id, suspect.epoch, suspect.epoch_in_redis))
            *BUFFER_PUSH(raised, int64_t) = suspect.sale_id;
    }
    return OK;
}

/* Sets `*sales` to those that it has looked at. */
static Error repair(Store *store, RepairWalk *walk, int64_t limit, Rows *sales)
{
    Buffer suspects = { .arena = store->arena }, raised = { .arena = store->arena };
    if (!walk->found_most_wrong) {
        *sales = read_sales(store, walk, limit);
        TRY(find_suspects(store, walk, *sales, &suspects));
        if (!suspects.len)
            return OK;
    }
    fault_point("before-rebuild");
    walk->found_most_wrong = false;
    TRY(DB_WRITE(store->db, raise_epochs(store, walk, limit, sales, &raised)));
    const size_t count = BUFFER_COUNT(&raised, int64_t);
    if (!count)
        return OK;
    TRY(sale_state_load(store, BUFFER_ITEMS(&raised, int64_t), count));
    log_info("rebuilt %zu sales from SQL, starting at %" PRId64, count,
             *BUFFER_ITEMS(&raised, int64_t));
    walk->found_most_wrong = (int64_t)count > limit / 2;
    return OK;
}

Error repair_sales(Store *store, RepairWalk *walk, int64_t limit)
{
    Rows sales = { 0 };
    TRY(repair(store, walk, limit, &sales));
    walk->after_id =
        (int64_t)sales.count == limit ? row_int((Row){ &sales, sales.count - 1 }, "id") : 0;
    return OK;
}

static Rows busiest_tags(Store *store, uint64_t tags)
{
    return db_query(
        store->db,
        "SELECT " TAG " AS tag FROM sales WHERE (($2 >> " TAG ") & 1) = 1 AND paused = 0"
        " AND COALESCE(opens_at, 0) <= $4 AND (closes_at IS NULL OR closes_at > $3) GROUP BY tag"
        " ORDER BY MAX(CASE WHEN opens_at > last_claim_at THEN opens_at ELSE last_claim_at END)"
        " DESC, tag",
        sql_int(TAG_COUNT), sql_int((int64_t)tags), sql_int(store->now_ms),
        sql_int(store->now_ms + MINUTE_MS));
}

/* Each stage costs a scan of all sales, so they take 1, 1, 2, 4... tags. */
RepairPlan repair_plan(Store *store, uint64_t unloaded_tags)
{
    RepairPlan plan = { 0 };
    uint64_t others = UINT64_MAX;
    const Rows busiest = unloaded_tags ? busiest_tags(store, unloaded_tags) : (Rows){ 0 };
    EACH_ROW (row, busiest) {
        const uint64_t tag = UINT64_C(1) << row_int(row, "tag");
        plan.count += (row.index & (row.index - 1)) == 0;
        plan.stages[plan.count - 1] |= tag;
        others &= ~tag;
    }
    if (others)
        plan.stages[plan.count++] = others;
    return plan;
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
