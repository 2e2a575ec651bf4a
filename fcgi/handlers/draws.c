/* The record by which anybody can check a draw, and the public value that goes into it. */
#include "lookup.h"

#include "store/draw_lists.h"
#include "store/draws.h"
#include "store/sales.h"

#include <inttypes.h>

/* Sent a chunk at a time: a million tickets are 19 MB. */
static Error send_list(Request *request, const char *key, DrawList list, bool is_public)
{
    Buffer *json = &request->response.body;
    if (!is_public) {
        emit_null(json, key);
        return OK;
    }
    emit_array(json, key);
    Chunk chunk = { .count = CHUNK_ITEMS };
    for (int64_t number = 0; chunk.count == CHUNK_ITEMS; number++) {
        if (!response_flush(&request->response, request->connection))
            return fail(ERR_BUSY, "the caller has left");
        const ArenaMark mark = arena_mark(request->arena);
        draw_lists_get(request->store, request->in_path.id, list, number, &chunk);
        for (size_t i = 0; i < chunk.count; i++) {
            buffer_add(json, number || i ? STR(",\"") : STR("\""));
            buffer_add_text(json, draw_ticket_text(chunk.items[i]).text);
            buffer_add(json, STR("\""));
        }
        response_flush(&request->response, request->connection);
        arena_rewind(request->arena, mark);
    }
    emit_array_end(json);
    return OK;
}

static void emit_head(Buffer *json, const Sale *sale)
{
    const Draw *draw = &sale->draw;
    emit_id(json, "sale_id", sale->id);
    emit_text(json, "state", draw_state_names[draw->state]);
    emit_text(json, "commitment", draw_commitment(sale->id, draw).text);
    emit_text(json, "public_source", draw->public_source);
    emit_text(json, "public_value", draw->public_value);
    emit_text(json, "secret", draw->state == DRAW_DRAWN ? draw->secret : NULL);
    emit_text(json, "tickets_hash", draw->tickets_hash);
}

/*
 * Sends nginx to its copy, which nginx/draws.conf keeps under the digest of the head: the lists
 * follow from that. False if this is nginx asking for the copy that it lacks.
 */
static bool refer_to_copy(Request *request, Str head)
{
    const Digest digest = digest_of(head);
    const char *wanted = request_param(request, "RECORD_DIGEST");
    if (!wanted)
        response_header(&request->response, "X-Accel-Redirect",
                        arena_printf(request->arena, "/.draw/%" PRId64 "/%s", request->in_path.id,
                                     digest.text));
    else if (strcmp(wanted, digest.text) != 0)
        response_header(&request->response, "X-Accel-Expires", "0"); /* The draw has moved on. */
    return !wanted;
}

static Error show_record(Request *request)
{
    Sale sale;
    TRY(sale_load(request->store, request->in_path.id, &sale));
    const DrawState state = sale.draw.state;
    if (state == DRAW_NONE)
        return fail(ERR_NOT_FOUND, "this sale is no draw");

    Buffer *json = response_json(&request->response, 200);
    emit_head(json, &sale);
    if (state >= DRAW_LISTED && refer_to_copy(request, buffer_str(json)))
        return OK;
    TRY(send_list(request, "tickets", LIST_TICKETS, state >= DRAW_LISTED));
    return send_list(request, "order", LIST_ORDER, state == DRAW_DRAWN);
}

static Error give_public_value(Request *request)
{
    Sale sale;
    TRY(lookup_sale(request, &sale));
    const char *value = fields_text(request->fields, "public_value", PUBLIC_TEXT_LENGTH_MAX, 0);
    TRY(request_check_fields(request));
    request->action_detail = value;
    return draws_set_public_value(request->store, &sale, value);
}

const Route draws_routes[] = {
    { GET, "/api/sales/:id/draw", SHOP, ANYONE, NO_BODY, show_record },
    { POST, "/api/sales/:id/draw", SHOP, MERCHANT, JSON, give_public_value, .action = "sale.draw" },
    { 0 },
};
