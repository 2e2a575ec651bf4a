/* What a crowd asks for. Redis only: nothing here may wait for SQL or for anybody else. */
#include "idempotency.h"
#include "round.h"
#include "server.h"
#include "views.h"

#include "shop/work.h"
#include "store/sale_state.h"

/* The problem also names the gate, so that a page can say in its own words what is missing. */
static Error refuse(Request *request, const Decision *decision)
{
    if (decision->outcome == ERR_BAD_INPUT)
        return fail(ERR_BAD_INPUT, "option must name one of this sale's options");
    if (!decision->gate)
        return sale_refusal(decision->outcome);
    const Error refusal = sale_gate_refusal(decision->gate);
    response_fail(&request->response, refusal);
    emit_text(&request->response.body, "gate", gate_names[decision->gate]);
    return refusal;
}

static Error finish_buy(Request *request)
{
    const Decision decision = round_decision_of(request);
    TRY(frequency_answer(request, &decision.verdict));
    if (decision.outcome)
        return refuse(request, &decision);

    const OrderId id =
        id_format_order(&request->store->order_key, decision.stamp, request->account.id);
    views_reply_with_state(request, 202, id.text, ORDER_QUEUED);
    /* By now the order may be paid or expired, which only SQL knows: the shop pool answers. */
    if (decision.replayed)
        response_header(&request->response, "X-Accel-Redirect",
                        arena_printf(request->arena, "/api/orders/%s?replayed=1", id.text));
    return OK;
}

static Error finish_entry(Request *request)
{
    const Decision decision = round_decision_of(request);
    TRY(frequency_answer(request, &decision.verdict));
    if (decision.outcome == ERR_WRONG_STATE)
        return fail(ERR_WRONG_STATE, "there is no line while units are free: buy instead");
    if (decision.outcome == ERR_IDEMPOTENCY_MISMATCH)
        return fail(ERR_WRONG_STATE, "you have entered with another option or quantity");
    if (decision.outcome)
        return refuse(request, &decision);

    views_ticket(request, response_json(&request->response, 202));
    return OK;
}

static Error ask(Request *request, ClaimKind kind, Handler finish)
{
    const int64_t sale_id = request->in_path.id;
    Claim claim = { .buyer_id = request->account.id, .kind = kind };
    claim.quantity = fields_int(request->fields, "quantity", 1, QUANTITY_MAX);
    const int64_t option_id = fields_id(request->fields, "option");
    const char *proof = fields_has(request->fields, "proof")
                            ? fields_text(request->fields, "proof", PROOF_LENGTH_MAX, TEXT_OPTIONAL)
                            : NULL;
    TRY(request_check_fields(request));
    if (kind == CLAIM_BUY)
        TRY(idempotency_key_hash(request, &claim.key_hash));
    if (sale_id > SALE_ID_MAX)
        return sale_refusal(ERR_NOT_FOUND);
    /* Redis knows how many options there are; here, only whether the id is of this sale. */
    if (option_id)
        TRY(sale_find_option(&(Sale){ .id = sale_id, .option_count = OPTIONS_MAX }, option_id,
                             &claim.option));

    const Credentials credentials = { work_bits_for_sale(sale_id, claim.buyer_id, proof),
                                      request->token.account_created_at_ms,
                                      request->token.has_email };
    round_wait_for_claim(request, sale_id, claim, credentials, finish);
    return OK;
}

static Error buy(Request *request)
{
    return ask(request, CLAIM_BUY, finish_buy);
}

static Error enter(Request *request)
{
    return ask(request, CLAIM_ENTER, finish_entry);
}

static void emit_line(Buffer *json, const SaleStatus *status, size_t index)
{
    const Line line = status->sale.options[index].line;
    if (!line.length) {
        emit_null(json, "line");
        return;
    }
    emit_object(json, "line");
    emit_int(json, "length", line.length);
    emit_int(json, "served", line.served);
    emit_bool(json, "can_move",
              sale_line_can_move(&status->sale, (int64_t)index + 1, status->now_ms));
    emit_object_end(json);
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
        emit_line(json, &status, i);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_int(json, "price", sale->price_minor);
    emit_int_or_null(json, "per_buyer", sale->per_buyer);
    emit_text(json, "mode", sale_mode_names[sale->mode]);
    emit_time(json, "opens_at", sale->opens_at_ms);
    emit_time(json, "closes_at", sale->closes_at_ms);
    views_gates(json, sale->gates);
    views_draw(json, &sale->draw, status.commitment);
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
    { POST, "/api/sales/:id/line", RUSH, BUYER, JSON, enter },
    { GET, "/api/sales/:id", RUSH, ANYONE, NO_BODY, show_status, .cached = true },
    { GET, "/api/time", RUSH, ANYONE, NO_BODY, show_time },
    { 0 },
};
