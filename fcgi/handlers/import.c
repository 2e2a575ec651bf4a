/* Shipping many orders from a CSV file. Sending a file again is harmless. */
#include "lookup.h"

#include "base/text.h"
#include "sheet/shipping_list.h"
#include "store/orders.h"
#include "store/shipments.h"

#include <stdio.h>

enum { ROWS_A_TRANSACTION = 250, PREVIEW_LENGTH_MAX = 40, DETAIL_SIZE_MAX = 1024 };

static Error try_row(Request *request, ShippingRow *row, bool ships)
{
    Order order;
    if (order_load_by_id(request->store, str_of(text_fold(request->arena, row->order)), &order)
            .code ||
        !lookup_manages(request, order.merchant_id))
        return fail(ERR_NOT_FOUND, "there is no such order");

    Shipment sent;
    if (!shipment_of_order(request->store, order.ref, &sent))
        return ships ? shipment_send(request->store, &order,
                                     (Shipment){ row->carrier, row->tracking })
                     : shipment_check(request->store, &order);
    row->skipped =
        strcmp(sent.carrier, row->carrier) == 0 && strcmp(sent.tracking, row->tracking) == 0;
    return row->skipped ? OK
                        : failf(request->arena, ERR_WRONG_STATE,
                                "the order has already been shipped, with %s as %s", sent.carrier,
                                sent.tracking);
}

/* Of all that a row reads, only its error stays in memory. */
static void settle_row(Request *request, ShippingRow *row, bool ships)
{
    const ArenaMark mark = arena_mark(request->arena);
    const Error error = try_row(request, row, ships);
    char detail[DETAIL_SIZE_MAX];
    snprintf(detail, sizeof detail, "%s", str_of(error.detail).ptr);
    arena_rewind(request->arena, mark);
    if (error.code)
        row->error = failf(request->arena, error.code, "%s", detail);
}

/* Returns how many of the rows are good. */
static int settle_rows(Request *request, ShippingList batch, bool ships)
{
    int good = 0;
    for (ShippingRow *row = batch.rows; row < batch.rows + batch.count; row++) {
        if (row->skipped || row->error.code)
            continue;
        settle_row(request, row, ships);
        good += !row->skipped && !row->error.code;
    }
    return good;
}

static Error ship_rows(Request *request, ShippingList batch)
{
    request->action_detail =
        arena_printf(request->arena, "%d orders", settle_rows(request, batch, true));
    return OK;
}

/* Each batch is first checked without the write lock, which gives other writers their turn. */
static Error settle_list(Request *request, ShippingList list, bool is_preview)
{
    for (size_t first = 0; first < list.count; first += ROWS_A_TRANSACTION) {
        const size_t left = list.count - first;
        const ShippingList batch = { list.rows + first,
                                     left < ROWS_A_TRANSACTION ? left : ROWS_A_TRANSACTION };
        const int good = settle_rows(request, batch, false);
        TRY(db_take_failure(request->store->db, OK));
        if (good && !is_preview)
            TRY(REQUEST_WRITE(request, ship_rows(request, batch)));
    }
    return OK;
}

static void emit_row(Buffer *json, const ShippingRow *row)
{
    emit_object(json, NULL);
    emit_int(json, "row", row->number);
    emit_text(json, "order", row->order);
    emit_text(json, "carrier", row->carrier);
    emit_text(json, "tracking", row->tracking);
    if (row->error.code) {
        emit_object(json, "error");
        response_emit_problem(json, row->error);
        emit_object_end(json);
    } else {
        emit_null(json, "error");
    }
    emit_object_end(json);
}

static Error import_shipments(Request *request)
{
    const char *preview, *charset;
    TRY(request_query(request, "preview", PREVIEW_LENGTH_MAX, &preview));
    TRY(request_charset(request, &charset));
    const bool is_preview = str_is(str_of(preview), "true");
    if (preview && !is_preview && strcmp(preview, "false") != 0)
        return fail(ERR_BAD_INPUT, "preview must be true or false");
    ShippingList list;
    TRY(shipping_list_read(request->arena, request->body, charset, SHIPMENT_TEXT_LENGTH_MAX,
                           &list));
    TRY(settle_list(request, list, is_preview));

    Buffer *json = response_json(&request->response, 200);
    int64_t skipped = 0;
    emit_array(json, "rows");
    for (const ShippingRow *row = list.rows; row < list.rows + list.count; row++) {
        if (row->skipped)
            skipped++;
        else
            emit_row(json, row);
    }
    emit_array_end(json);
    emit_int(json, "skipped", skipped);
    return OK;
}

const Route import_routes[] = {
    { POST, "/api/merchant/shipments", SHOP, MERCHANT, UPLOAD, import_shipments,
      .action = "order.import", .own_transaction = true },
    { 0 },
};
