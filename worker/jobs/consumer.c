/*
 * Drains the products' lists: read a range, commit it to SQL, and only then trim it. A crash in
 * between leaves the range to be read again, and SQL knows by its numbers that it has it.
 */
#include "worker.h"

#include "base/clock.h"
#include "base/fault.h"
#include "store/intake.h"

enum {
    PRODUCTS_A_PASS = 512,
    CLAIMS_A_PASS = 16384,
    /*
     * A transaction costs an fsync and rewrites many index pages, however little it holds. So after
     * each pass the lists fill for a while: the longer the more there was, as in a rush.
     */
    REST_MIN_MS = 5,
    REST_MAX_MS = 100,
    CLAIMS_A_RESTED_MS = 8,
    PACE_BURST_MS = 100,
    FRESH_MS = 1000, /* A lease has at least this long to run after a peek. */
};

typedef struct {
    int64_t rest_until_ms;
    int64_t paced_until_us; /* The time that the orders made so far have used up. */
} Consumer;

static int64_t clamp(int64_t value, int64_t min, int64_t max)
{
    return value < min ? min : value > max ? max : value;
}

/* How many claims the pace allows now. */
static int64_t allowance(Consumer *consumer, int64_t orders_per_second, int64_t now_ms)
{
    if (!orders_per_second)
        return CLAIMS_A_PASS;
    const int64_t order_us = 1000000 / orders_per_second + 1;
    const int64_t saved_max_us = PACE_BURST_MS * INT64_C(1000) + order_us;
    const int64_t saved_us = clamp(now_ms * 1000 - consumer->paced_until_us, 0, saved_max_us);
    consumer->paced_until_us = now_ms * 1000 - saved_us;
    return clamp(saved_us * orders_per_second / 1000000, 0, CLAIMS_A_PASS);
}

/* After a freeze, or a long wait for the lock, what was read may be history. */
static Error commit(Worker *worker, Range *ranges, size_t count, int64_t read_at_ms)
{
    if (clock_steady_ms() - read_at_ms > FRESH_MS && !fault_breaks("fences"))
        TRY(queue_peek(&worker->store, worker->name, ranges, count));
    intake_take(&worker->store, ranges, count);
    fault_point("in-commit");
    return OK;
}

static Error drain(Worker *worker, Range *ranges, size_t count)
{
    Store *store = &worker->store;
    const int64_t read_at_ms = clock_steady_ms();
    TRY(queue_peek(store, worker->name, ranges, count));
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += ranges[i].entries.count;
    if (!entries)
        return OK;

    fault_point("before-commit");
    TRY(DB_WRITE(store->db, commit(worker, ranges, count, read_at_ms)));
    fault_point("after-commit");
    return queue_trim(store, worker->name, ranges, count);
}

/* Each product gets an equal share, and then goes to the back, so a hot one starves nobody. */
static Error pass(Worker *worker, int64_t claims_max, int64_t *claims_done, bool *behind)
{
    IdSet *busy = &worker->busy_products;
    const size_t count =
        (size_t)clamp((int64_t)busy->count, 1, clamp(claims_max, 1, PRODUCTS_A_PASS));
    Range *ranges = ARENA_NEW(worker->store.arena, Range, count);
    for (size_t i = 0; i < count; i++)
        ranges[i] = (Range){ id_set_take(busy), claims_max / (int64_t)count };
    *behind = busy->count > 0;

    const Error error = drain(worker, ranges, count);
    for (const Range *range = ranges; range < ranges + count; range++) {
        if (range->has_more || error.code)
            id_set_add(busy, range->product_id);
        if (range->suspect)
            id_set_add(&worker->suspect_products, range->product_id);
        *claims_done += range->claims_done;
        *behind |= range->claims_done >= range->claims_max;
    }
    return error;
}

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    Consumer *consumer = state;
    const int64_t pace = worker->store.settings.worker_orders_per_second;
    const int64_t claims_max = allowance(consumer, pace, clock_steady_ms());
    if (worker->busy_products.count && claims_max && clock_steady_ms() >= consumer->rest_until_ms) {
        int64_t claims_done = 0;
        bool behind;
        TRY(pass(worker, claims_max, &claims_done, &behind));
        consumer->paced_until_us += pace ? claims_done * 1000000 / pace : 0;

        /* Even when behind, a moment's rest lets other writers have the database. */
        const int64_t rest_max_ms = behind ? REST_MIN_MS : REST_MAX_MS;
        consumer->rest_until_ms =
            clock_steady_ms() + clamp(claims_done / CLAIMS_A_RESTED_MS, REST_MIN_MS, rest_max_ms);
    }
    if (worker->busy_products.count)
        *again_in_ms = clamp(consumer->rest_until_ms - clock_steady_ms(), REST_MIN_MS, REST_MAX_MS);
    return OK;
}

const Job consumer_job = { "consumer", 200, sizeof(Consumer), step, .wakes = true };
