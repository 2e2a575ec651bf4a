/* The units that buyers hold in one sale, read from SQL once and then kept for one transaction. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t sale_id;
    struct Holding *slots;
    size_t count, capacity;
} Holdings;

/* Reads those of these buyers that are not known yet, many to a query. */
void holdings_read(Store *store, Holdings *holdings, const int64_t *buyer_ids, size_t count);

/* The caller keeps it up to date. It moves with the next call. */
int64_t *holdings_of(Store *store, Holdings *holdings, int64_t buyer_id);
