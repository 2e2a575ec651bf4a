/* Finds what the path names, if it is the caller's. Anybody else's reads as `not_found`. */
#pragma once

#include "request.h"
#include "shop/order.h"
#include "shop/sale.h"
#include "store/order_lists.h"
#include "store/products.h"

typedef enum { AS_BUYER = 1, AS_MERCHANT = 2 } Standing;

/* The merchant whose things the caller sees; 0, which is every merchant, for an admin. */
int64_t lookup_merchant_id(const Request *request);
bool lookup_manages(const Request *request, int64_t merchant_id);

MUST_CHECK Error lookup_product(Request *request, Product *product);
MUST_CHECK Error lookup_sale(Request *request, Sale *sale);

/* By an id from the path or elsewhere. A buyer also finds claims that are queued or lost. */
MUST_CHECK Error lookup_order(Request *request, Str id, Standing standing, Order *order);

/* The caller's orders as a merchant, narrowed by `?state=&product=&sale=&q=`. */
MUST_CHECK Error lookup_order_filter(Request *request, OrderFilter *filter);
