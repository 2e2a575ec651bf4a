/*
 * Keeps Redis true to SQL. A missing marker or a new connection may mean that anything is wrong,
 * and starts a pass over all sales at full speed, the busiest tags first. At other times it
 * strolls.
 */
#include "worker.h"

#include "base/clock.h"
#include "base/fault.h"
#include "shop/ids.h"
#include "store/queue.h"
#include "store/repair.h"

enum { SURVEY_EVERY_MS = 750, SALES_A_HURRIED_STEP = 1000, SALES_A_STROLLING_STEP = 16 };

typedef struct {
    RepairWalk walk;
    bool hurries;
    RepairPlan plan;
    size_t stage;
    uint64_t unloaded_tags; /* Each is marked when its stage ends. */
    int64_t connections_seen, survey_due_ms;
} Pass;

static Error survey_tags(Worker *worker, Pass *pass)
{
    Store *store = &worker->store;
    Survey survey;
    const Error error = queue_survey(store, &survey);
    /* Wake-ups are not kept for a worker that is away, so the sets have the last word. */
    for (size_t i = 0; i < BUFFER_COUNT(&survey.products, int64_t); i++)
        id_set_add(&worker->busy_products, BUFFER_ITEMS(&survey.products, int64_t)[i]);
    if (survey.silent_tags == UINT64_MAX)
        return error;

    const int64_t connections = redis_connections_made(store->redis);
    const uint64_t doubtful_tags =
        survey.unloaded_tags | (pass->walk.missed_tags & ~survey.silent_tags);
    if (connections != pass->connections_seen || (doubtful_tags && !pass->hurries)) {
        TRY(repair_mark(store, worker->name, survey.unloaded_tags, false));
        const RepairPlan plan = repair_plan(store, survey.unloaded_tags);
        *pass = (Pass){ .walk = { worker->name, 0, SALE_ID_MAX, .skipped_tags = ~plan.stages[0] },
                        .hurries = true,
                        .plan = plan,
                        .unloaded_tags = survey.unloaded_tags,
                        .connections_seen = connections };
    }
    pass->walk.missed_tags |= survey.silent_tags;
    pass->survey_due_ms = clock_steady_ms() + SURVEY_EVERY_MS;
    return OK;
}

/* What this misses, the next hurried pass makes up for. */
static Error repair_suspect(Worker *worker, Pass *pass)
{
    const int64_t product_id = id_set_take(&worker->suspect_products);
    RepairWalk walk = { worker->name, product_id * SALES_PER_PRODUCT,
                        (product_id + 1) * SALES_PER_PRODUCT };
    const Error error = repair_sales(&worker->store, &walk, SALES_PER_PRODUCT);
    if (error.code)
        id_set_add(&worker->suspect_products, product_id);
    pass->walk.missed_tags |= walk.missed_tags;
    return error;
}

static Error end_stage(Worker *worker, Pass *pass)
{
    const uint64_t loaded_tags =
        pass->plan.stages[pass->stage] & pass->unloaded_tags & ~pass->walk.missed_tags;
    pass->hurries = ++pass->stage < pass->plan.count;
    pass->walk.skipped_tags = pass->hurries ? ~pass->plan.stages[pass->stage] : 0;
    TRY(repair_mark(&worker->store, worker->name, loaded_tags, true));
    fault_point("after-stage");
    return OK;
}

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    Pass *pass = state;
    const bool surveys = clock_steady_ms() >= pass->survey_due_ms ||
                         redis_connections_made(worker->store.redis) != pass->connections_seen;
    if (surveys)
        TRY(survey_tags(worker, pass));
    if (worker->suspect_products.count && !pass->hurries)
        TRY(repair_suspect(worker, pass));

    if (surveys || pass->hurries)
        TRY(repair_sales(&worker->store, &pass->walk,
                         pass->hurries ? SALES_A_HURRIED_STEP : SALES_A_STROLLING_STEP));
    if (pass->hurries && pass->walk.after_id == 0)
        TRY(end_stage(worker, pass));
    if (pass->hurries || worker->suspect_products.count)
        *again_in_ms = 0;
    return OK;
}

const Job repair_job = { "repair", 100, sizeof(Pass), step };
