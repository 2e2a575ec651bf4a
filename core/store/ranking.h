/*
 * Lists the tickets of a frozen draw, or shuffles those of a listed one, in short steps.
 *
 * What it writes follows from what is in SQL, and counts only once the last step has moved the draw
 * on. So a worker that dies starts over, and two workers may do the same draw at once.
 */
#pragma once

#include "shop/sale.h"
#include "store/store.h"

/* A zeroed one is idle. */
typedef struct {
    Arena arena;
    int64_t sale_id;
    Draw draw;
    enum { RANKING_READS, RANKING_SORTS, RANKING_WRITES } phase;

    Lot *lots;
    size_t count, capacity;
    Hashing hashing; /* The tickets so far; or, for the shuffle, the seed. */

    uint32_t *places; /* By the number of the claim. */
    uint32_t *lines[OPTIONS_MAX];
    size_t place_count, line_lengths[OPTIONS_MAX];
    int64_t chunks_written;
} Ranking;

/* Takes one step with whichever draw is next. Leaves `*worked` false if there is none. */
MUST_CHECK Error ranking_step(Store *store, Ranking *ranking, bool *worked);

void ranking_close(Ranking *ranking);
