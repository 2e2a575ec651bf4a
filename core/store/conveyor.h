/* Keeps one batch of calls in flight while the next is built, so that both sides work at once. */
#pragma once

#include "store/store.h"

/* Zeroed, but for `store`, whose Redis nothing else may use until conveyor_end. */
typedef struct {
    Store *store;
    Arena arenas[2];
    size_t batches;
    Buffer gathered, sent; /* Of Call. */
    const char *awaited_reply;
} Conveyor;

/* Where to build the next call. */
Arena *conveyor_arena(Conveyor *conveyor);

/* For a call whose reply does not matter. */
MUST_CHECK Error conveyor_add(Conveyor *conveyor, Call call);

/* For one that must answer `reply` before any later call is sent. Else the error is `busy`. */
MUST_CHECK Error conveyor_add_step(Conveyor *conveyor, Call call, const char *reply);

/* Sends the rest if `outcome` is OK, and waits for every reply. */
MUST_CHECK Error conveyor_end(Conveyor *conveyor, Error outcome);
