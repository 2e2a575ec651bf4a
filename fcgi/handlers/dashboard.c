/* A merchant's figures. All are running counts, so their cost does not grow with the orders. */
#include "lookup.h"
#include "page.h"
#include "views.h"

#include "store/disputes.h"
#include "store/queue.h"
#include "store/sale_state.h"
#include "store/sales.h"
#include "store/tallies.h"

static Error show_summary(Request *request)
{
    const Tallies tallies = tallies_read(request->store, 0, lookup_merchant_id(request));
    Buffer *json = response_json(&request->response, 200);
    emit_int(json, "to_ship",
             tallies.to_ship - disputes_count_held(request->store, lookup_merchant_id(request)));
    emit_int(json, "returns", tallies.of[ORDER_RETURN_REQUESTED].orders);
    return OK;
}

static void emit_sale(Request *request, Buffer *json, Row row)
{
    Sale sale;
    if (!sale_load(request->store, row_int(row, "id"), &sale).code)
        views_sale(json, &sale);
}

static Error list_sales(Request *request)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    page_of_rows(
        request,
        sales_page(request->store, lookup_merchant_id(request), cursor.parts[0], PAGE_ROWS),
        emit_sale);
    return OK;
}

static void emit_units(Buffer *json, const Sale *sale, const SaleStatus *status)
{
    SaleOption all = { 0 };
    for (size_t i = 0; i < sale->option_count; i++) {
        all.stock += sale->options[i].stock;
        all.held += sale->options[i].held;
        all.unpaid += sale->options[i].unpaid;
    }
    const int64_t elsewhere = all.stock - all.held - status->available;
    const bool waits = status->sale.last_claim > sale->last_claim && elsewhere > 0;
    emit_int(json, "free", status->available);
    emit_int(json, "queued", waits ? elsewhere : 0);
    emit_int(json, "unpaid", all.unpaid);
    emit_int(json, "paid", all.held - all.unpaid);
}

static Error show_sale(Request *request)
{
    Store *store = request->store;
    Sale sale;
    SaleStatus status;
    int64_t backlog, queue_age_ms;
    TRY(lookup_sale(request, &sale));
    TRY(sale_state_read(store, sale.id, &status));
    TRY(queue_backlog(store, id_product_of_sale(sale.id), &backlog, &queue_age_ms));
    const Tallies tallies = tallies_read(store, sale.id, sale.merchant_id);
    int64_t orders = 0;
    for (OrderState state = 0; state < ORDER_STATE_COUNT; state++)
        orders += tallies.of[state].orders;

    Buffer *json = response_json(&request->response, 200);
    views_sale(json, &sale);
    emit_object(json, "figures");
    emit_units(json, &sale, &status);
    emit_int(json, "orders", orders);
    emit_int(json, "takings", tallies_takings_minor(&tallies));
    emit_int(json, "queue_age_ms", queue_age_ms);
    emit_object(json, "refusals");
    for (ErrorCode code = ERR_NONE + 1; code < ERROR_COUNT; code++) {
        if (status.refusals[code])
            emit_int(json, error_rows[code].name, status.refusals[code]);
    }
    emit_object_end(json);
    emit_object_end(json);
    return OK;
}

const Route dashboard_routes[] = {
    { GET, "/api/merchant/summary", SHOP, MERCHANT, NO_BODY, show_summary },
    { GET, "/api/merchant/sales", SHOP, MERCHANT, NO_BODY, list_sales },
    { GET, "/api/merchant/sales/:id", SHOP, MERCHANT, NO_BODY, show_sale },
    { 0 },
};
