/* Finds products, and chooses which of their sales to show. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t merchant_id; /* 0 for every merchant. */
    bool with_unlisted;
    const char *search; /* Each of its words must be in the name or the description. May be NULL. */
} CatalogueFilter;

/* Rows of `id`, `name`, `listed` and the cover's name as `picture`, from the highest id down. */
Rows catalogue_page(Store *store, CatalogueFilter filter, int64_t before_id, int64_t limit);

/* Sales that have not closed, the first to open first: rows of `id`, the prices and the window. */
Rows catalogue_live_sales(Store *store, int64_t product_id, int64_t limit);

/* The first of those, or else the newest sale, as such a row. None for a product without a sale. */
Rows catalogue_lead_sale(Store *store, int64_t product_id);

/* Rows of `id`, newest first: the `each` newest sales, and the first `each` of the live ones. */
Rows catalogue_shown_sales(Store *store, int64_t product_id, int64_t each);
