/* A buyer's own place in a sale's line. Entering it is in buying.c. */
#include "views.h"

#include "base/clock.h"
#include "store/entrants.h"
#include "store/sales.h"

enum { QUEUED_WAIT_MS = 500, QUEUED_RETRY_MS = 20 };

static Error find_own(Request *request, Sale *sale, Entrant *entrant)
{
    TRY(sale_load(request->store, request->in_path.id, sale));
    return entrants_find(request->store, sale, request->account.id, entrant);
}

static Error show_place(Request *request)
{
    Store *store = request->store;
    Sale sale;
    Entrant entrant;
    TRY(find_own(request, &sale, &entrant));
    const int64_t ahead = entrant.place - sale.options[entrant.option - 1].line.served - 1;

    Buffer *json = response_json(&request->response, 200);
    views_ticket(request, json);
    emit_text(json, "state", entrant_outlook(&sale, &entrant, store->now_ms));
    emit_id(json, "option", id_of_option(sale.id, entrant.option));
    emit_int(json, "quantity", entrant.quantity);
    emit_int_or_null(json, "place", entrant.place);
    if (entrant.state == ENTRANT_WAITING && entrant.place)
        emit_int(json, "ahead", ahead);
    else
        emit_null(json, "ahead");
    const OrderId order = id_format_order(&store->order_key, entrant.stamp, entrant.buyer_id);
    emit_text(json, "order_id", entrant.state == ENTRANT_SERVED ? order.text : NULL);
    return OK;
}

/* The line is in SQL, so an entry must get there before it can be taken out. */
static Error leave(Request *request)
{
    for (int64_t waited_ms = 0; waited_ms < QUEUED_WAIT_MS; waited_ms += QUEUED_RETRY_MS) {
        Sale sale;
        Entrant entrant;
        TRY(find_own(request, &sale, &entrant));
        if (entrant.state != ENTRANT_QUEUED)
            return REQUEST_WRITE(request,
                                 entrants_leave(request->store, sale.id, entrant.buyer_id));
        clock_sleep_ms(QUEUED_RETRY_MS);
    }
    return fail(ERR_BUSY, "your entry is still being recorded; try again");
}

const Route line_routes[] = {
    { GET, "/api/sales/:id/line", SHOP, BUYER, NO_BODY, show_place },
    { DELETE, "/api/sales/:id/line", SHOP, BUYER, NO_BODY, leave, .in_force = true,
      .own_transaction = true },
    { 0 },
};
