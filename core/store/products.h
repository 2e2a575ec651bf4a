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

/* Stores its name, its description and whether it is listed. */
void product_update(Store *store, const Product *product);

/* Also closes its sales and removes its pictures. After the commit, call product_announce. */
MUST_CHECK Error product_delete(Store *store, int64_t id);

/* Outside a transaction. Returns once Redis knows the terms of every sale of the product. */
MUST_CHECK Error product_announce(Store *store, int64_t id);
