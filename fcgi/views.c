#include "views.h"

#include "store/addresses.h"
#include "store/codes.h"
#include "store/orders.h"
#include "store/shipments.h"

void views_account(Buffer *json, const Account *account)
{
    emit_id(json, "id", account->id);
    emit_text(json, "name", account->name);
    emit_text(json, "role", role_names[account->role]);
    emit_int(json, "balance", account->balance_minor);
    emit_text(json, "subject", account->subject);
    emit_bool(json, "banned", account->banned);
    emit_time(json, "created_at", account->created_at_ms);
}

static void emit_countries(Buffer *json, const char *countries)
{
    emit_array(json, "countries");
    for (Str rest = str_of(countries); rest.len;) {
        const Str code = str_cut(&rest, ',');
        emit_text(json, NULL, arena_copy(json->arena, code.ptr, code.len));
    }
    emit_array_end(json);
}

void views_gates(Buffer *json, Gates gates)
{
    emit_bool(json, "invite_only", gates.invite_only);
    emit_int_or_null(json, "work_bits", gates.work_bits);
    emit_int_or_null(json, "min_account_age_s", gates.min_account_age_s);
    emit_bool(json, "email_required", gates.email_required);
}

void views_draw(Buffer *json, const Draw *draw, const char *commitment)
{
    if (draw->state == DRAW_NONE) {
        emit_null(json, "draw");
        return;
    }
    emit_object(json, "draw");
    emit_text(json, "state", draw_state_names[draw->state]);
    emit_text(json, "commitment", commitment);
    emit_text(json, "public_source", draw->public_source);
    emit_object_end(json);
}

void views_ticket(const Request *request, Buffer *json)
{
    const Ticket ticket =
        draw_ticket(&request->store->order_key, request->in_path.id, request->account.id);
    emit_text(json, "ticket", draw_ticket_text(ticket).text);
}

void views_sale(Buffer *json, const Sale *sale)
{
    emit_id(json, "id", sale->id);
    emit_id(json, "product_id", id_product_of_sale(sale->id));
    emit_text(json, "product_name", sale->product_name);
    emit_text(json, "mode", sale_mode_names[sale->mode]);
    emit_int(json, "price", sale->price_minor);
    emit_int_or_null(json, "list_price", sale->list_price_minor);
    emit_int(json, "shipping_fee", sale->shipping_fee_minor);
    emit_int_or_null(json, "per_buyer", sale->per_buyer);
    emit_int(json, "pay_within_s", sale->pay_within_s);
    emit_time(json, "opens_at", sale->opens_at_ms);
    emit_time(json, "closes_at", sale->closes_at_ms);
    emit_bool(json, "paused", sale->paused);
    emit_countries(json, sale->countries);
    emit_bool(json, "address_required", sale->address_required);
    emit_bool(json, "charge_balance", sale->charge_balance);
    emit_bool(json, "digital", sale->digital);
    emit_bool(json, "uses_codes", sale->uses_codes);
    views_gates(json, sale->gates);
    views_draw(json, &sale->draw,
               sale->draw.state ? draw_commitment(sale->id, &sale->draw).text : NULL);
    emit_array(json, "options");
    for (size_t i = 0; i < sale->option_count; i++) {
        emit_object(json, NULL);
        emit_id(json, "id", id_of_option(sale->id, (int64_t)i + 1));
        emit_text(json, "label", sale->options[i].label);
        emit_int(json, "stock", sale->options[i].stock);
        emit_object_end(json);
    }
    emit_array_end(json);
}

static void emit_happening(Buffer *json, int64_t at_ms, const char *event, Row details)
{
    emit_object(json, NULL);
    emit_time(json, "at", at_ms);
    emit_text(json, "event", event);
    emit_text(json, "note", row_text(details, "note"));
    emit_int_or_null(json, "amount", row_int(details, "amount"));
    emit_object_end(json);
}

static void emit_history(Store *store, Buffer *json, const Order *order)
{
    emit_array(json, "history");
    if (order->ref) {
        const Rows none = { 0 }, later = order_history(store, order);
        emit_happening(json, order->claimed_at_ms, order_state_names[ORDER_QUEUED],
                       rows_first(&none));
        emit_happening(json, order->created_at_ms, order_state_names[ORDER_UNPAID],
                       rows_first(&none));
        EACH_ROW (row, later)
            emit_happening(json, row_int(row, "at"), row_text(row, "event"), row);
    }
    emit_array_end(json);
}

void views_order_details(Request *request, Buffer *json, const Order *order)
{
    Store *store = request->store;
    emit_countries(json, order->countries);
    Address address;
    order_view_address(json, address_of_order(store, order->ref, &address) ? &address : NULL);

    Shipment shipment;
    order_view_shipment(json, shipment_of_order(store, order->ref, &shipment) ? &shipment : NULL);

    const Rows codes = codes_of_order(store, order);
    emit_array(json, "codes");
    EACH_ROW (row, codes)
        emit_text(json, NULL, row_text(row, "code"));
    emit_array_end(json);
    emit_history(store, json, order);
}

Buffer *views_reply_with_state(Request *request, int status, const char *id, OrderState state)
{
    Buffer *json = response_json(&request->response, status);
    emit_text(json, "id", id);
    emit_text(json, "state", order_state_names[state]);
    return json;
}
