/* A merchant's orders as CSV, streamed a page at a time. */
#include "lookup.h"

#include "base/clock.h"
#include "base/fault.h"
#include "sheet/writer.h"
#include "shop/currency.h"
#include "store/parcels.h"

static const char header[] =
    "order,state,created_utc,product,option,quantity,price,shipping_fee,total,refunded,currency,"
    "sale_id,buyer_id,buyer,buyer_subject,recipient,phone,country,region,city,address,postcode,"
    "carrier,tracking\r\n";

static void add_order(Buffer *csv, const Order *order, const char *currency, int digits)
{
    sheet_add_text(csv, order->id);
    sheet_add_text(csv, order_state_names[order->state]);
    sheet_add_time(csv, order->created_at_ms);
    sheet_add_text(csv, order->product_name);
    sheet_add_text(csv, order->option_label);
    sheet_add_number(csv, order->quantity, 0);
    sheet_add_number(csv, order->price_minor, digits);
    sheet_add_number(csv, order->shipping_fee_minor, digits);
    sheet_add_number(csv, order->total_minor, digits);
    sheet_add_number(csv, order->refunded_minor, digits);
    sheet_add_text(csv, currency);
    sheet_add_number(csv, order->sale_id, 0);
    sheet_add_number(csv, order->buyer_id, 0);
    sheet_add_text(csv, order->buyer_name);
    sheet_add_text(csv, order->buyer_subject);
}

static void add_parcel(Buffer *csv, const Parcel *parcel)
{
    sheet_add_text(csv, parcel->address.recipient);
    sheet_add_text(csv, parcel->address.phone);
    sheet_add_text(csv, parcel->address.country);
    sheet_add_text(csv, parcel->address.region);
    sheet_add_text(csv, parcel->address.city);
    sheet_add_text(csv, parcel->address.address);
    sheet_add_text(csv, parcel->address.postcode);
    sheet_add_text(csv, parcel->shipment.carrier);
    sheet_add_text(csv, parcel->shipment.tracking);
}

static Error flush(Request *request)
{
    return response_flush(&request->response, request->connection)
               ? OK
               : fail(ERR_WRONG_STATE, "the download was cancelled");
}

static Error send_page(Request *request, OrderList list)
{
    const Parcel *parcels = parcels_of(request->store, list);
    TRY(db_take_failure(request->store->db, OK));
    const char *currency = request->store->settings.shop_currency;
    const int digits = currency_digits(currency);
    Buffer *csv = &request->response.body;
    for (size_t i = 0; i < list.count; i++) {
        add_order(csv, &list.orders[i], currency, digits);
        add_parcel(csv, &parcels[i]);
        sheet_end_row(csv);
    }
    return flush(request);
}

static Error send_state(Request *request, OrderFilter filter)
{
    const ArenaMark mark = arena_mark(request->arena);
    for (OrderCursor after = { INT64_MAX, INT64_MAX };; arena_rewind(request->arena, mark)) {
        const OrderList list = order_lists_page(request->store, filter, after, PARCELS_A_QUERY);
        if (!list.count)
            return OK;
        TRY(send_page(request, list));
        fault_point("mid_export");
        const Order *last = &list.orders[list.count - 1];
        after = (OrderCursor){ last->created_at_ms, last->ref };
    }
}

/* The indexes go by state first. Inside a snapshot, no order can move from one to another. */
static Error send_orders(Request *request, OrderFilter filter)
{
    TRY(flush(request));
    if (filter.state || filter.to_ship)
        return send_state(request, filter);
    for (filter.state = ORDER_UNPAID; filter.state < ORDER_STATE_COUNT; filter.state++)
        TRY(send_state(request, filter));
    return OK;
}

static Error export_orders(Request *request)
{
    OrderFilter filter;
    TRY(db_take_failure(request->store->db, lookup_order_filter(request, &filter)));
    response_header(&request->response, "Content-Disposition",
                    arena_printf(request->arena, "attachment; filename=\"orders-%.10s.csv\"",
                                 clock_format(request->store->now_ms).text));
    Buffer *csv = response_body(&request->response, 200, "text/csv; charset=utf-8");
    sheet_begin(csv);
    buffer_add_text(csv, header);
    return DB_SNAPSHOT(request->store->db, send_orders(request, filter));
}

const Route export_routes[] = {
    { GET, "/api/merchant/export", SHOP, MERCHANT, NO_BODY, export_orders },
    { 0 },
};
