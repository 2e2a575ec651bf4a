/* What a crowd asks for. Redis only: nothing here may wait for SQL or for anybody else. */
#include "round.h"
#include "server.h"
#include "views.h"

#include "store/sale_state.h"

static Error finish_buy(Request *request)
{
    const Decision decision = round_decision_of(request);
    TRY(frequency_answer(request, &decision.verdict));
    if (decision.outcome == ERR_BAD_INPUT)
        return fail(ERR_BAD_INPUT, "option must name one of this sale's options");
    if (decision.outcome)
        return sale_refusal(decision.outcome);

    const OrderId id =
        id_format_order(&request->store->order_key, decision.stamp, request->account.id);
    views_reply_with_state(request, 202, id.text, ORDER_QUEUED);
    /* By now the order may be paid or expired, which only SQL knows: the shop pool answers. */
    if (decision.replayed)
        response_header(&request->response, "X-Accel-Redirect",
                        arena_printf(request->arena, "/api/orders/%s?replayed=1", id.text));
    return OK;
}

static Error buy(Request *request)
{
    const int64_t sale_id = request->in_path.id;
    Claim claim = { .buyer_id = request->account.id, .kind = CLAIM_BUY };
    claim.quantity = fields_int(request->fields, "quantity", 1, QUANTITY_MAX);
    const int64_t option_id = fields_id(request->fields, "option");
    TRY(request_check_fields(request));
    TRY(request_key_hash(request, &claim.key_hash));
    if (sale_id > SALE_ID_MAX)
        return sale_refusal(ERR_NOT_FOUND);
    /* Redis knows how many options there are; here, only whether the id is of this sale. */
    if (option_id)
        TRY(sale_find_option(&(Sale){ .id = sale_id, .option_count = OPTIONS_MAX }, option_id,
                             &claim.option));

    round_wait_for_claim(request, sale_id, claim, finish_buy);
    return OK;
}

static Error finish_status(Request *request)
{
    SaleStatus status;
    TRY(sale_state_parse(round_call_of(request), request->in_path.id, &status));
    const Sale *sale = &status.sale;

    Buffer *json = response_json(&request->response, 200);
    emit_id(json, "id", sale->id);
    emit_id(json, "product_id", id_product_of_sale(sale->id));
    emit_text(json, "state", sale_state_names[sale_state(&status)]);
    emit_int(json, "available", status.available);
    emit_array(json, "options");
    for (size_t i = 0; i < sale->option_count; i++) {
        emit_object(json, NULL);
        emit_id(json, "id", id_of_option(sale->id, (int64_t)i + 1));
        emit_text(json, "label", sale->options[i].label);
        emit_int(json, "available", status.free[i]);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_int(json, "price", sale->price_minor);
    emit_int_or_null(json, "per_buyer", sale->per_buyer);
    emit_text(json, "mode", sale_mode_names[sale->mode]);
    emit_time(json, "opens_at", sale->opens_at_ms);
    emit_time(json, "closes_at", sale->closes_at_ms);
    emit_int(json, "poll_after_ms", sale_poll_after_ms(&status));
    return OK;
}

static Error show_status(Request *request)
{
    round_wait_for_call(request, sale_state_call(request->arena, "status", request->in_path.id),
                        finish_status);
    return OK;
}

/* Redis's clock opens the sales, so it is the one that a countdown needs. */
static Error show_time(Request *request)
{
    emit_time(response_json(&request->response, 200), "now",
              request->store->now_ms + request->server->mirror.clock_offset_ms);
    return OK;
}

const Route buying_routes[] = {
    { POST, "/api/sales/:id/orders", RUSH, BUYER, JSON, buy },
    { GET, "/api/sales/:id", RUSH, ANYONE, NO_BODY, show_status, .cached = true },
    { GET, "/api/time", RUSH, ANYONE, NO_BODY, show_time },
    { 0 },
};
