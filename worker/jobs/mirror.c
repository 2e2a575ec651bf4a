/* Tells Redis what has happened in SQL: units that are paid or free, new terms, revoked tokens. */
#include "worker.h"

#include "base/clock.h"
#include "shop/ids.h"
#include "store/effects.h"
#include "store/revocations.h"

typedef struct {
    int64_t after_sale_id;
    bool sweep_delivered;
    int64_t prune_due_ms;
} Progress;

static Error deliver_effects(Worker *worker, Progress *progress, int64_t *again_in_ms)
{
    Buffer wrong = { .arena = worker->store.arena };
    TRY(effects_deliver_batch(&worker->store, &progress->after_sale_id, &wrong));
    for (size_t i = 0; i < BUFFER_COUNT(&wrong, int64_t); i++)
        id_set_add(&worker->suspect_products, id_product_of_sale(BUFFER_ITEMS(&wrong, int64_t)[i]));

    /* A sweep takes one batch of each sale, so after one that found work there may be more. */
    const bool found = progress->after_sale_id != 0;
    if (found || progress->sweep_delivered)
        *again_in_ms = found ? 0 : 10;
    progress->sweep_delivered = found && !wrong.len;
    return OK;
}

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    Progress *progress = state;
    const Error published = revocations_publish(&worker->store);
    TRY(deliver_effects(worker, progress, again_in_ms));
    if (worker->store.now_ms >= progress->prune_due_ms) {
        TRY(revocations_prune(&worker->store));
        progress->prune_due_ms = worker->store.now_ms + HOUR_MS;
    }
    return published;
}

const Job mirror_job = { "mirror", 200, sizeof(Progress), step };
