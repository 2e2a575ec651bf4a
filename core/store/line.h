/*
 * Serving a line. Redis hands free units over through the product's list whenever somebody waits.
 * Here they become orders for the head of the line, and what nobody wants goes back.
 */
#pragma once

#include "store/store.h"

/* Rows of the `id` of sales whose lines have units to deal with. */
Rows line_sales_to_serve(Store *store);

/* Deals with a bounded number of places, in its own transaction. */
MUST_CHECK Error line_serve(Store *store, int64_t sale_id);
