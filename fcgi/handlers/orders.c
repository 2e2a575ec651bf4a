/* Reading orders, one at a time or as lists. */
#include "lookup.h"
#include "page.h"
#include "views.h"

static Error show_order(Request *request, Standing standing)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, standing, &order));
    Buffer *json = response_json(&request->response, 200);
    order_view(json, &order, standing == AS_MERCHANT);
    views_order_details(request, json, &order);
    return OK;
}

static Error show_own_order(Request *request)
{
    const char *replayed;
    TRY(request_query(request, "replayed", 1, &replayed));
    if (!replayed)
        return show_order(request, AS_BUYER);

    /* The rush pool has sent a repeated buy here, to be answered with the order's true state. */
    Order order;
    TRY(lookup_order(request, request->in_path.name, AS_BUYER, &order));
    views_reply_with_state(request, 202, order.id, order.state);
    return OK;
}

static Error show_merchant_order(Request *request)
{
    return show_order(request, AS_MERCHANT);
}

static Error list_orders(Request *request, OrderFilter filter, bool with_buyers)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    const OrderList list = order_lists_page(
        request->store, filter, (OrderCursor){ cursor.parts[0], cursor.parts[1] }, PAGE_ROWS);
    Buffer *json = page_begin(request);
    for (size_t i = 0; i < list.count && i < PAGE_SIZE; i++) {
        emit_object(json, NULL);
        order_view(json, &list.orders[i], with_buyers);
        emit_object_end(json);
        cursor = (Cursor){ { list.orders[i].created_at_ms, list.orders[i].ref } };
    }
    page_end(request, list.count > PAGE_SIZE ? &cursor : NULL);
    return OK;
}

static Error list_own_orders(Request *request)
{
    return list_orders(request, (OrderFilter){ .buyer_id = request->account.id }, false);
}

static Error list_sale_orders(Request *request)
{
    Sale sale;
    TRY(lookup_sale(request, &sale));
    OrderFilter filter;
    TRY(lookup_order_filter(request, &filter));
    filter.sale_id = sale.id;
    return list_orders(request, filter, true);
}

static Error list_merchant_orders(Request *request)
{
    OrderFilter filter;
    TRY(lookup_order_filter(request, &filter));
    return list_orders(request, filter, true);
}

const Route orders_routes[] = {
    { GET, "/api/orders", SHOP, SIGNED_IN, NO_BODY, list_own_orders },
    { GET, "/api/orders/:name", SHOP, SIGNED_IN, NO_BODY, show_own_order },
    { GET, "/api/sales/:id/orders", SHOP, MERCHANT, NO_BODY, list_sale_orders },
    { GET, "/api/merchant/orders", SHOP, MERCHANT, NO_BODY, list_merchant_orders },
    { GET, "/api/merchant/orders/:name", SHOP, MERCHANT, NO_BODY, show_merchant_order },
    { 0 },
};
