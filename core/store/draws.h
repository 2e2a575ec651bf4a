/* A draw's way from its commitment to its result. Calls that write need a transaction. */
#pragma once

#include "shop/sale.h"
#include "store/store.h"

/* Takes the public source from `sale`, and makes the secret. */
void draws_create(Store *store, Sale *sale);
Draw draws_load(Store *store, int64_t sale_id);

/* Asks Redis to put its mark in the list of each draw whose opening has come. */
MUST_CHECK Error draws_ask_to_freeze(Store *store);

/* The mark has arrived. This changes the lines in `sale`, which the caller stores. */
void draws_freeze(Store *store, Sale *sale, int64_t marked_at_ms);

/* A sale whose draw can be taken a step further, or 0. */
int64_t draws_next_to_rank(Store *store);

/* Moves on to `draw`'s state, with its tickets' hash, unless another worker has done so. */
void draws_advance(Store *store, int64_t sale_id, const Draw *draw);

/* Only once, and only after the tickets are public. */
MUST_CHECK Error draws_set_public_value(Store *store, const Sale *sale, const char *value);
