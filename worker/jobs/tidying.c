/* Lets go of what only served retries. With nothing due, a step is two looks at an index. */
#include "worker.h"

#include "base/clock.h"
#include "store/request_keys.h"
#include "store/shrinking.h"

enum { STEP_PAUSE_MS = 50 };

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    (void)state;
    bool more_sales, more_keys;
    TRY(request_keys_prune(&worker->store, &more_keys));
    TRY(shrinking_step(&worker->store, &more_sales));
    if (more_sales || more_keys)
        *again_in_ms = STEP_PAUSE_MS;
    return OK;
}

const Job tidying_job = { "tidying", SECOND_MS, 0, step };
