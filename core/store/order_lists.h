/* Pages of orders. Each filter has an index in its order, so a late page costs as the first. */
#pragma once

#include "shop/order.h"
#include "store/store.h"

/* Each member that is zero lets every order through. */
typedef struct {
    int64_t merchant_id, buyer_id;
    int64_t product_id, sale_id;
    int64_t ref;
    OrderState state; /* ORDER_QUEUED, which no order in SQL has, stands for any. */
    bool to_ship;
} OrderFilter;

/* The order after which a page starts; INT64_MAX in both for the first page. */
typedef struct {
    int64_t created_at_ms, ref;
} OrderCursor;

typedef struct {
    Order *orders;
    size_t count;
} OrderList;

/* Newest first; of a product or the whole shop, sale by sale. */
OrderList order_lists_page(Store *store, OrderFilter filter, OrderCursor after, size_t limit);
