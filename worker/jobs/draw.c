/* Ends the entries of each draw at its opening, publishes its tickets, and shuffles them. */
#include "worker.h"

#include "store/draws.h"
#include "store/ranking.h"

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    bool worked;
    TRY(ranking_step(&worker->store, state, &worked));
    /* A moment's rest lets other writers have the database. */
    *again_in_ms = worked ? 1 : *again_in_ms;
    return draws_ask_to_freeze(&worker->store);
}

static void close_ranking(void *state)
{
    ranking_close(state);
}

const Job draw_job = { "draw", 100, sizeof(Ranking), step, .close = close_ranking };
