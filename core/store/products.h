/* Products in SQL. Calls that write need a transaction. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t id, merchant_id;
    const char *name, *description;
    bool listed;
} Product;

/* Sets the id. */
MUST_CHECK Error product_create(Store *store, Product *product);

/* A deleted product is `not_found`. */
MUST_CHECK Error product_load(Store *store, int64_t id, Product *product);
