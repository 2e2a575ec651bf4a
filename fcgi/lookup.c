#include "lookup.h"

#include "base/text.h"
#include "store/accounts.h"
#include "store/orders.h"
#include "store/sales.h"

enum { SEARCH_LENGTH_MAX = 200, NO_SUCH_REF = 1 };

int64_t lookup_merchant_id(const Request *request)
{
    return request->account.role == ROLE_ADMIN ? 0 : request->account.id;
}

bool lookup_manages(const Request *request, int64_t merchant_id)
{
    const Account *caller = &request->account;
    return caller->role == ROLE_ADMIN ||
           (caller->role == ROLE_MERCHANT && caller->id == merchant_id);
}

Error lookup_product(Request *request, Product *product)
{
    TRY(product_load(request->store, request->in_path.id, product));
    return lookup_manages(request, product->merchant_id)
               ? OK
               : fail(ERR_NOT_FOUND, "there is no such product");
}

Error lookup_sale(Request *request, Sale *sale)
{
    TRY(sale_load(request->store, request->in_path.id, sale));
    return lookup_manages(request, sale->merchant_id) ? OK : sale_refusal(ERR_NOT_FOUND);
}

Error lookup_order(Request *request, Str id, Standing standing, Order *order)
{
    TRY(order_find(request->store, id, request->account.id, order));
    if ((standing & AS_BUYER && order->buyer_id == request->account.id) ||
        (standing & AS_MERCHANT && lookup_manages(request, order->merchant_id)))
        return OK;
    return fail(ERR_NOT_FOUND, "there is no such order");
}

/* `text` is a whole order id, or a buyer's name. */
static void filter_by_search(Request *request, const char *text, OrderFilter *filter)
{
    Order order;
    Account buyer;
    if (!order_load_by_id(request->store, str_of(text_fold(request->arena, text)), &order).code)
        filter->ref = order.ref;
    else if (!account_load_by_name(request->store, text, &buyer).code)
        filter->buyer_id = buyer.id;
    else
        filter->ref = NO_SUCH_REF;
}

Error lookup_order_filter(Request *request, OrderFilter *filter)
{
    *filter = (OrderFilter){ .merchant_id = lookup_merchant_id(request) };
    const char *state, *search;
    TRY(request_query_id(request, "product", &filter->product_id));
    TRY(request_query_id(request, "sale", &filter->sale_id));
    TRY(request_query(request, "state", SEARCH_LENGTH_MAX, &state));
    TRY(request_query(request, "q", SEARCH_LENGTH_MAX, &search));
    if (search)
        filter_by_search(request, search, filter);

    filter->to_ship = state && strcmp(state, "to_ship") == 0;
    if (state && !filter->to_ship) {
        filter->state = order_state_parse(state);
        if (filter->state == ORDER_QUEUED || filter->state == ORDER_STATE_COUNT)
            return fail(ERR_BAD_INPUT, "state must be to_ship, or an order state after queued");
    }
    return OK;
}
