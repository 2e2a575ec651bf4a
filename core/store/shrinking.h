/*
 * A day after it closes, a sale needs no caps, receipts or invites in Redis. `shrunk` is one of its
 * terms: Redis drops the buyers whenever it is told those, and a rebuild leaves them out.
 */
#pragma once

#include "store/store.h"

/* Shrinks some of the sales that are due, and sets `*more` if others may be. */
MUST_CHECK Error shrinking_step(Store *store, bool *more);

/* In the transaction that has changed a window: a shrunk sale that is no longer due is rebuilt. */
void shrinking_reconsider(Store *store, int64_t sale_id);
