/*
 * Lets go of what only served retries, and indexes the descriptions that an upgrade has left.
 * With nothing due, a step is three looks at an index.
 */
#include "worker.h"

#include "base/clock.h"
#include "store/descriptions.h"
#include "store/request_keys.h"
#include "store/shrinking.h"

enum { STEP_PAUSE_MS = 50 };

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    (void)state;
    bool more_sales, more_keys, more_descriptions;
    TRY(request_keys_prune(&worker->store, &more_keys));
    TRY(shrinking_step(&worker->store, &more_sales));
    TRY(descriptions_catch_up(&worker->store, &more_descriptions));
    if (more_sales || more_keys || more_descriptions)
        *again_in_ms = STEP_PAUSE_MS;
    return OK;
}

const Job tidying_job = { "tidying", SECOND_MS, 0, step };
