/* An order's way from unpaid to received, and back. Money has its own file. */
#include "lookup.h"
#include "views.h"

#include "store/addresses.h"
#include "store/orders.h"
#include "store/shipments.h"

enum { NOTE_LENGTH_MAX = 1000, HISTORY_LENGTH_MAX = 200, CANCELLATIONS_MAX = 1000 };

static Error reply_with_state(Request *request, const Order *order)
{
    views_reply_with_state(request, 200, order->id, order->state);
    return OK;
}

static Error check_history_has_room(Request *request, const Order *order)
{
    if (order_history(request->store, order).count < HISTORY_LENGTH_MAX)
        return OK;
    return failf(request->arena, ERR_LIMIT_REACHED, "an order's history takes %d notes",
                 HISTORY_LENGTH_MAX);
}

static Error apply(Request *request, Standing standing, OrderEvent event)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, standing, &order));
    const char *reason = NULL;
    if (request->route->input == JSON) {
        reason = fields_text(request->fields, "reason", NOTE_LENGTH_MAX, TEXT_LINES);
        TRY(request_check_fields(request));
    }
    if (event == EVENT_RETURN)
        TRY(check_history_has_room(request, &order));
    TRY(order_apply(request->store, &order, event, reason));
    return reply_with_state(request, &order);
}

static Error cancel(Request *request)
{
    return apply(request, AS_BUYER | AS_MERCHANT, EVENT_CANCEL);
}

static Error confirm_receipt(Request *request)
{
    return apply(request, AS_BUYER, EVENT_RECEIPT);
}

static Error ask_return(Request *request)
{
    return apply(request, AS_BUYER, EVENT_RETURN);
}

static Error decline_return(Request *request)
{
    return apply(request, AS_MERCHANT, EVENT_DECLINE);
}

static Error cancel_many(Request *request)
{
    const Fields ids = fields_array(request->fields, "orders", CANCELLATIONS_MAX);
    const size_t count = fields_count(ids);
    if (count == 0)
        fields_refuse(request->fields, "orders", "must hold at least one order id");
    int cancelled = 0;
    for (size_t i = 0; i < count; i++) {
        const Str id = str_of(fields_text(fields_item(ids, i), NULL, NOTE_LENGTH_MAX, 0));
        Order order;
        cancelled += !lookup_order(request, id, AS_MERCHANT, &order).code &&
                     !order_apply(request->store, &order, EVENT_CANCEL, NULL).code;
    }
    TRY(request_check_fields(request));

    request->action_detail = arena_printf(request->arena, "%d orders", cancelled);
    Buffer *json = response_json(&request->response, 200);
    emit_int(json, "cancelled", cancelled);
    emit_int(json, "skipped", (int64_t)count - cancelled);
    return OK;
}

static Error set_address(Request *request)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, AS_BUYER, &order));
    const Fields fields = request->fields;
    Address address;
    address.recipient = fields_text(fields, "recipient", 100, 0);
    address.phone = fields_text(fields, "phone", 40, 0);
    address.country = address_country_code(request->arena, fields_text(fields, "country", 100, 0));
    if (!address.country)
        fields_refuse(fields, "country", "must be a two-letter code, like CN or US");
    address.address = fields_text(fields, "address", 500, TEXT_LINES);
    address.region = fields_text(fields, "region", 100, TEXT_OPTIONAL);
    address.city = fields_text(fields, "city", 100, TEXT_OPTIONAL);
    address.postcode = fields_text(fields, "postcode", 20, TEXT_OPTIONAL);
    TRY(request_check_fields(request));

    TRY(address_set(request->store, &order, &address));
    return reply_with_state(request, &order);
}

static Error ship(Request *request)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, AS_MERCHANT, &order));
    Shipment shipment;
    shipment.carrier = fields_text(request->fields, "carrier", SHIPMENT_TEXT_LENGTH_MAX, 0);
    shipment.tracking = fields_text(request->fields, "tracking", SHIPMENT_TEXT_LENGTH_MAX, 0);
    TRY(request_check_fields(request));

    TRY(shipment_send(request->store, &order, shipment));
    return reply_with_state(request, &order);
}

static Error add_tracking(Request *request)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, AS_MERCHANT, &order));
    const char *note = fields_text(request->fields, "note", NOTE_LENGTH_MAX, TEXT_LINES);
    TRY(request_check_fields(request));
    if (!order_was_shipped(&order))
        return failf(request->arena, ERR_WRONG_STATE,
                     "the order is %s, so it has no parcel to track",
                     order_state_names[order.state]);
    TRY(check_history_has_room(request, &order));

    order_record(request->store, &order, "tracking", note, 0);
    return reply_with_state(request, &order);
}

const Route fulfilment_routes[] = {
    { POST, "/api/orders/:name/cancel", SHOP, SIGNED_IN, NO_BODY, cancel,
      .action = "order.cancel" },
    { PUT, "/api/orders/:name/address", SHOP, SIGNED_IN, JSON, set_address },
    { POST, "/api/orders/:name/receipt", SHOP, SIGNED_IN, NO_BODY, confirm_receipt },
    { POST, "/api/orders/:name/return", SHOP, SIGNED_IN, JSON, ask_return },
    { POST, "/api/orders/:name/shipment", SHOP, MERCHANT, JSON, ship, .action = "order.ship" },
    { POST, "/api/orders/:name/tracking", SHOP, MERCHANT, JSON, add_tracking,
      .action = "order.track" },
    { POST, "/api/orders/:name/decline", SHOP, MERCHANT, JSON, decline_return,
      .action = "order.decline" },
    { POST, "/api/merchant/cancellations", SHOP, MERCHANT, JSON, cancel_many,
      .action = "order.cancel" },
    { 0 },
};
