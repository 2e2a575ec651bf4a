/* A sale's state in Redis: one hash of its terms, its free units, and how far it has come. */
#pragma once

#include "shop/sale.h"
#include "store/store.h"

/* Starts a call whose first two keys are the tag's marker and the sale's hash. */
Call sale_state_call(Arena *arena, const char *function, int64_t sale_id);

/* The same for a function that adds to the product's list, with that list's keys and both ids. */
Call sale_state_list_call(Arena *arena, const char *function, int64_t sale_id);

/* Adds the terms that Redis needs, as fields and values. */
void sale_state_add_terms(Call *call, const Sale *sale);

/* Adds every field of the hash. `waiting` counts the people in line, by option. */
void sale_state_add_whole(Call *call, const Sale *sale, const int64_t *waiting);

/* Reads the reply of `status` or `inspect`. */
MUST_CHECK Error sale_state_parse(const Call *call, int64_t sale_id, SaleStatus *status);

MUST_CHECK Error sale_state_read(Store *store, int64_t sale_id, SaleStatus *status);

/*
 * Copies sales from one snapshot of SQL. Does nothing to a sale that Redis has at the same epoch,
 * so a rebuild raises the epoch first.
 */
MUST_CHECK Error sale_state_load(Store *store, const int64_t *sale_ids, size_t count);
