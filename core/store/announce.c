/*
 * A row keeps only what later happenings would overwrite, and the rest is read when it is sent. So
 * a new order costs little, and the outbox holds nothing personal.
 */
#include "store/announce.h"

#include "base/emit.h"
#include "base/fields.h"
#include "store/emails.h"
#include "store/orders.h"

enum { EVENT_LENGTH_MAX = 100 };

static bool webhook_is_on(const Store *store)
{
    return *store->settings.webhook_url;
}

static void add_event(Store *store, const Order *order, const char *event, int64_t history_id)
{
    Buffer json = { .arena = store->arena };
    emit_object(&json, NULL);
    emit_text(&json, "event", event);
    emit_text(&json, "state", order_state_names[order->state]);
    emit_int(&json, "refunded", order->refunded_minor);
    emit_id(&json, "history_id", history_id);
    emit_object_end(&json);
    /* Without an order_ref, since only an admin may give up on the operator's webhook. */
    outbox_add(store, (OutboxRow){ CHANNEL_WEBHOOK, KIND_ORDER_EVENT, buffer_str(&json).ptr,
                                   .ordering_key = order->ref });
}

void announce_new_order(Store *store, int64_t order_ref, int64_t buyer_id, bool pays_at_once)
{
    const Order order = { .ref = order_ref, .buyer_id = buyer_id, .state = ORDER_UNPAID };
    if (webhook_is_on(store))
        add_event(store, &order, "created", 0);
    emails_tell_buyer(store, &order, pays_at_once ? MAIL_WON_AND_PAID : MAIL_WON, 0);
}

void announce_order(Store *store, const Order *order, const char *event, int64_t amount_minor)
{
    if (webhook_is_on(store))
        add_event(store, order, event,
                  db_query_int(store->db, "SELECT MAX(id) FROM order_events WHERE order_ref = $1",
                               sql_int(order->ref)));

    const Str name = str_of(event);
    if (str_is(name, "shipped"))
        emails_tell_buyer(store, order, MAIL_SHIPPED, 0);
    else if (str_is(name, "refunded") && order->refunded_minor)
        emails_tell_buyer(store, order, MAIL_REFUNDED, order->refunded_minor);
    else if (str_is(name, "partial_refund"))
        emails_tell_buyer(store, order, MAIL_PARTLY_REFUNDED, amount_minor);
    else if (str_is(name, "stray_refunded"))
        emails_tell_buyer(store, order, MAIL_STRAY_REFUNDED, amount_minor);
}

void announce_address(Store *store, const Order *order)
{
    if (webhook_is_on(store))
        add_event(store, order, "address_set", 0);
}

Error announcement_load(Store *store, const OutboxRow *row, Announcement *announcement)
{
    Order *order = &announcement->order;
    TRY(order_load(store, row->ordering_key, order));

    const Fields kept = fields_open(store->arena, str_of(row->payload));
    announcement->event = fields_text(kept, "event", EVENT_LENGTH_MAX, 0);
    order->state =
        (OrderState)fields_choice(kept, "state", order_state_names, ORDER_STATE_COUNT, -1);
    order->refunded_minor = fields_int(kept, "refunded", 0, INT64_MAX);
    const int64_t history_id = fields_id(kept, "history_id");
    const char *problem = fields_problem(kept);
    fields_close(kept);

    Rows history = { 0 };
    if (history_id)
        history = db_query(store->db, "SELECT note, amount FROM order_events WHERE id = $1",
                           sql_int(history_id));
    announcement->note = row_text(rows_first(&history), "note");
    announcement->amount_minor = row_int(rows_first(&history), "amount");
    return fail_if(problem, ERR_BAD_INPUT);
}
