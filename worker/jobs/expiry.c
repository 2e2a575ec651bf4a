/* Ends unpaid orders at their deadline, and counts shipped ones as received at theirs. */
#include "worker.h"

#include "store/orders.h"

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    (void)state;
    bool more;
    TRY(orders_time_out(&worker->store, &more));
    *again_in_ms = more ? 1 : *again_in_ms;
    return OK;
}

const Job expiry_job = { "expiry", 200, 0, step };
