/*
 * The index by which descriptions are searched. A term is a hash with its low bits clear, and an
 * entry is a term plus a product's id, so that the entries of one term stand together.
 */
#pragma once

#include "store/store.h"

#define TERM_SPAN (INT64_C(1) << 24)

enum { COMMON_TERM_COUNT = 10000 };

/* Adds the distinct terms among a folded text's first few thousand, as int64_t, in rising order. */
void descriptions_add_terms(Buffer *terms, Str folded);

/* How many descriptions have the term, up to COMMON_TERM_COUNT. */
int64_t descriptions_count(Store *store, int64_t term);

/* In a transaction. `before` is the description that was indexed, or "". */
void descriptions_index(Store *store, int64_t product_id, const char *before, const char *after);

/* Indexes some products of an earlier format, in its own transaction. */
MUST_CHECK Error descriptions_catch_up(Store *store, bool *more);
