/* Makes orders for the heads of the lines, from the units that Redis has handed over. */
#include "worker.h"

#include "base/fault.h"
#include "store/effects.h"
#include "store/line.h"

enum { BUSY_EVERY_MS = 15 };

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    (void)state;
    Store *store = &worker->store;
    const Rows sales = line_sales_to_serve(store);
    EACH_ROW (sale, sales)
        TRY(line_serve(store, row_int(sale, "id")));
    if (!sales.count)
        return OK;
    fault_point("after-serving");

    /* At once, because a unit that nobody wanted, or could pay for, is on its way round again. */
    *again_in_ms = BUSY_EVERY_MS;
    EACH_ROW (sale, sales)
        TRY(effects_deliver_sale(store, row_int(sale, "id")));
    return OK;
}

const Job line_job = { "line", 100, 0, step };
