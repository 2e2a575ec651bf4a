#include "store/order_lists.h"

#include "store/orders.h"

#include <stdlib.h>

/*
 * Every statement takes the same values:
 * $1 first ref   $2 last ref   $3 merchant   $4 buyer   $5 state   $6 to ship
 * $7 and $8 the cursor   $9 limit
 */
#define IN_RANGE " o.ref >= $1 AND o.ref <= $2"
#define PASSES                                                                        \
    " AND $3 IN (0, o.merchant_id) AND $4 IN (0, o.buyer_id) AND $5 IN ('', o.state)" \
    " AND (o.digital + o.on_hold) * $6 = 0"
#define BY_REF PASSES " ORDER BY o.ref DESC LIMIT $9"
#define BY_TIME \
    " AND (o.created_at, o.ref) < ($7, $8) ORDER BY o.created_at DESC, o.ref DESC LIMIT $9"

/* The + 0 leaves a planner no index but the buyer's. */
static const char of_buyer[] =
    ORDER_SELECT "WHERE o.buyer_id = $4 AND o.ref + 0 BETWEEN $1 AND $2" PASSES BY_TIME;
static const char of_range[] = ORDER_SELECT "WHERE" IN_RANGE BY_REF;
static const char of_state[] = ORDER_SELECT "WHERE o.state = $5 AND" IN_RANGE BY_REF;
static const char of_merchant[] = ORDER_SELECT "WHERE o.merchant_id = $3 AND o.state = $5" BY_TIME;
static const char to_ship[] = ORDER_SELECT
    "WHERE o.merchant_id = $3 AND o.state = 'paid' AND o.digital = 0 AND" IN_RANGE BY_REF;

typedef struct {
    OrderFilter filter;
    OrderCursor after;
    int64_t first_ref, last_ref;
    size_t limit;
} Query;

static void narrow(Query *query, int64_t first_ref, int64_t last_ref)
{
    query->first_ref = first_ref > query->first_ref ? first_ref : query->first_ref;
    query->last_ref = last_ref < query->last_ref ? last_ref : query->last_ref;
}

static void collect(Store *store, const char *sql, const Query *query, OrderState state,
                    Buffer *orders)
{
    const Rows found = db_query(store->db, sql, sql_int(query->first_ref), sql_int(query->last_ref),
                                sql_int(query->filter.merchant_id), sql_int(query->filter.buyer_id),
                                sql_text(state ? order_state_names[state] : ""),
                                sql_int(query->filter.to_ship), sql_int(query->after.created_at_ms),
                                sql_int(query->after.ref), sql_int((int64_t)query->limit));
    EACH_ROW (row, found)
        *BUFFER_PUSH(orders, Order) = order_from_row(row);
}

static int newest_first(const void *left, const void *right)
{
    const Order *a = left, *b = right;
    if (a->created_at_ms != b->created_at_ms)
        return a->created_at_ms < b->created_at_ms ? 1 : -1;
    return (a->ref < b->ref) - (a->ref > b->ref);
}

/* The merchant's index goes by state first, so a page of each state is read, and merged. */
static void collect_of_merchant(Store *store, const Query *query, Buffer *orders)
{
    for (OrderState state = ORDER_UNPAID; state < ORDER_STATE_COUNT; state++) {
        if (!query->filter.state || query->filter.state == state)
            collect(store, of_merchant, query, state, orders);
    }
    if (orders->len)
        qsort(orders->ptr, BUFFER_COUNT(orders, Order), sizeof(Order), newest_first);
}

OrderList order_lists_page(Store *store, OrderFilter filter, OrderCursor after, size_t limit)
{
    if (filter.product_id > PRODUCT_ID_MAX || filter.sale_id > SALE_ID_MAX)
        return (OrderList){ 0 };
    if (filter.to_ship)
        filter.state = ORDER_PAID;
    Query query = { filter, after, 0, INT64_MAX, limit };
    if (filter.product_id)
        narrow(&query, id_order_ref(filter.product_id * SALES_PER_PRODUCT, 0),
               id_order_ref((filter.product_id + 1) * SALES_PER_PRODUCT, 0));
    if (filter.sale_id)
        narrow(&query, id_order_ref(filter.sale_id, 0), id_order_ref(filter.sale_id + 1, 0));
    if (filter.ref)
        narrow(&query, filter.ref, filter.ref);

    Buffer orders = { .arena = store->arena };
    if (filter.buyer_id) {
        collect(store, of_buyer, &query, filter.state, &orders);
    } else if (filter.merchant_id && !filter.to_ship && query.first_ref == 0) {
        collect_of_merchant(store, &query, &orders);
    } else {
        narrow(&query, 0, after.ref - 1);
        const bool ships = filter.to_ship && filter.merchant_id;
        collect(store,
                ships          ? to_ship
                : filter.state ? of_state
                               : of_range,
                &query, filter.state, &orders);
    }
    const size_t count = BUFFER_COUNT(&orders, Order);
    return (OrderList){ BUFFER_ITEMS(&orders, Order), count < limit ? count : limit };
}
