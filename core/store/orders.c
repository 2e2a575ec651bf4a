#include "store/orders.h"

#include "base/clock.h"
#include "store/announce.h"
#include "store/checkouts.h"
#include "store/claims.h"
#include "store/effects.h"
#include "store/sales.h"
#include "store/tallies.h"

enum { TIME_OUTS_A_BATCH = 1000 };

Order order_from_row(Row row)
{
    const char *returned_from = row_text(row, "returned_from");
    const Order order = {
        .ref = row_int(row, "ref"),
        .id = row_text(row, "id"),
        .sale_id = row_int(row, "sale_id"),
        .buyer_id = row_int(row, "buyer_id"),
        .merchant_id = row_int(row, "merchant_id"),
        .option = row_int(row, "option_number"),
        .quantity = row_int(row, "quantity"),
        .product_name = row_text(row, "product_name"),
        .option_label = row_text(row, "label"),
        .buyer_name = row_text(row, "buyer_name"),
        .buyer_subject = row_text(row, "subject"),
        .price_minor = row_int(row, "price"),
        .shipping_fee_minor = row_int(row, "shipping_fee"),
        .total_minor = row_int(row, "total"),
        .refunded_minor = row_int(row, "refunded"),
        .countries = row_text(row, "countries"),
        .digital = row_int(row, "digital"),
        .uses_codes = row_int(row, "uses_codes"),
        .address_required = row_int(row, "address_required"),
        .state = order_state_parse(row_text(row, "state")),
        .returned_from = returned_from ? order_state_parse(returned_from) : ORDER_PAID,
        .holds = row_int(row, "holds"),
        .paid_with = row_text(row, "paid_with"),
        .checkouts = row_int(row, "checkouts"),
        .on_hold = row_int(row, "on_hold"),
        .claimed_at_ms = row_int(row, "claimed_at"),
        .created_at_ms = row_int(row, "created_at"),
        .pay_by_ms = row_int(row, "created_at") + row_int(row, "pay_within_s") * SECOND_MS +
                     row_int(row, "waited_ms"),
        .due_at_ms = row_int(row, "due_at"),
    };
    INVARIANT(order.state < ORDER_STATE_COUNT);
    return order;
}

static Error no_such_order(void)
{
    return fail(ERR_NOT_FOUND, "there is no such order");
}

Error order_load(Store *store, int64_t ref, Order *order)
{
    const Rows found = db_query(store->db, ORDER_SELECT "WHERE o.ref = $1", sql_int(ref));
    if (!found.count)
        return no_such_order();
    *order = order_from_row(rows_first(&found));
    return OK;
}

Error order_load_by_id(Store *store, Str id, Order *order)
{
    ClaimStamp stamp;
    if (!id_parse_order(id, &stamp))
        return no_such_order();
    TRY(order_load(store, id_order_ref(stamp.sale_id, stamp.number), order));
    return str_is(id, order->id) ? OK : no_such_order();
}

static Order order_of_claim(const Sale *sale, Claim claim, OrderState state)
{
    const bool has_option = claim.option >= 1 && claim.option <= (int64_t)sale->option_count;
    return (Order){
        .sale_id = sale->id,
        .buyer_id = claim.buyer_id,
        .merchant_id = sale->merchant_id,
        .option = claim.option,
        .quantity = claim.quantity,
        .product_name = sale->product_name,
        .option_label = has_option ? sale->options[claim.option - 1].label : "",
        .price_minor = sale->price_minor,
        .shipping_fee_minor = sale->shipping_fee_minor,
        .total_minor = sale_total_minor(sale, claim.quantity),
        .countries = sale->countries,
        .digital = sale->digital,
        .address_required = sale->address_required,
        .state = state,
    };
}

Error order_find(Store *store, Str id, int64_t buyer_id, Order *order)
{
    if (!order_load_by_id(store, id, order).code)
        return OK;
    ClaimStamp stamp;
    if (!id_parse_order(id, &stamp) ||
        !str_is(id, id_format_order(&store->order_key, stamp, buyer_id).text))
        return no_such_order();

    /*
     * Redis first, then SQL: a claim only moves that way, so one that is in neither is lost. While
     * Redis cannot tell, the worker may still hold the claim, and so it counts as queued.
     */
    Claim claim = { .buyer_id = buyer_id };
    const bool lost = claims_find(store, stamp, buyer_id, &claim).code == ERR_NOT_FOUND;
    if (!order_load_by_id(store, id, order).code)
        return OK;
    Sale sale;
    TRY(sale_load(store, stamp.sale_id, &sale));
    *order = order_of_claim(&sale, claim, lost ? ORDER_FAILED : ORDER_QUEUED);
    order->id = arena_copy(store->arena, id.ptr, id.len);
    order->created_at_ms = order->claimed_at_ms = stamp.at_ms;
    return OK;
}

void order_record(Store *store, const Order *order, const char *event, const char *note,
                  int64_t amount_minor)
{
    db_query(store->db,
             "INSERT INTO order_events (order_ref, at, event, note, amount)"
             " VALUES ($1, $2, $3, $4, $5)",
             sql_int(order->ref), sql_int(store->now_ms), sql_text(event), sql_text(note),
             sql_maybe(amount_minor));
    announce_order(store, order, event, amount_minor);
}

Rows order_history(Store *store, const Order *order)
{
    return db_query(
        store->db,
        "SELECT at, event, note, amount FROM order_events WHERE order_ref = $1 ORDER BY id",
        sql_int(order->ref));
}

static void move_units(Store *store, const Order *order, const Transition *transition)
{
    const int64_t returned = transition->units == UNITS_RETURN ? order->quantity : 0;
    const int64_t decided = transition->from == ORDER_UNPAID ? order->quantity : 0;
    db_query(store->db,
             "UPDATE options SET held = held - $3, unpaid = unpaid - $4"
             " WHERE sale_id = $1 AND number = $2",
             sql_int(order->sale_id), sql_int(order->option), sql_int(returned), sql_int(decided));
    effects_add(store, (Effect){ order->sale_id, order->option, order->buyer_id, .free = returned,
                                 .unpaid = -decided, .held = -returned });
}

Error order_check(Store *store, const Order *order, OrderEvent event)
{
    if (order_transition(order->state, event))
        return OK;
    return failf(store->arena, ERR_WRONG_STATE, "the order is %s, so it cannot be %s",
                 order_state_names[order->state], order_event_verb(event));
}

Error order_apply(Store *store, Order *order, OrderEvent event, const char *note)
{
    TRY(order_check(store, order, event));
    const Transition *transition = order_transition(order->state, event);

    tallies_count(store, order, -1);
    order->state = transition->to == ORDER_AS_BEFORE ? order->returned_from : transition->to;
    order->returned_from = transition->from;
    order->holds &= transition->units != UNITS_RETURN;
    order->due_at_ms = order->state == ORDER_SHIPPED
                           ? store->now_ms + store->settings.shop_receipt_after_s * SECOND_MS
                           : 0;
    tallies_count(store, order, 1);

    const bool asks_return = order->state == ORDER_RETURN_REQUESTED;
    const Rows updated =
        db_query(store->db,
                 "UPDATE orders SET state = $3, returned_from = $4, holds = $5, due_at = $6,"
                 " paid_with = $7 WHERE ref = $1 AND state = $2",
                 sql_int(order->ref), sql_text(order_state_names[transition->from]),
                 sql_text(order_state_names[order->state]),
                 sql_text(asks_return ? order_state_names[order->returned_from] : NULL),
                 sql_int(order->holds), sql_maybe(order->due_at_ms), sql_text(order->paid_with));
    if (updated.changed != 1)
        return fail(ERR_UNAVAILABLE, "the order changed meanwhile; try again");

    const char *happening =
        event == EVENT_DECLINE ? "return_declined" : order_state_names[order->state];
    order_record(store, order, happening, note, 0);
    if (transition->units != UNITS_STAY)
        move_units(store, order, transition);
    if (transition->from == ORDER_UNPAID)
        checkouts_withdraw(store, order);
    return OK;
}

static Rows due_orders(Store *store, int64_t limit)
{
    return db_query(store->db, ORDER_SELECT "WHERE o.due_at <= $1 ORDER BY o.due_at LIMIT $2",
                    sql_int(store->now_ms), sql_int(limit));
}

static Error time_out_batch(Store *store, bool *more)
{
    const Rows due = due_orders(store, TIME_OUTS_A_BATCH);
    *more = due.count == TIME_OUTS_A_BATCH;
    EACH_ROW (row, due) {
        Order order = order_from_row(row);
        const int64_t held_until_ms = checkouts_at_deadline(store, &order);
        /* Only a hand edit leaves a row that cannot time out; it must not hold up the others. */
        if (!held_until_ms && order_transition(order.state, EVENT_TIMEOUT))
            TRY(order_apply(store, &order, EVENT_TIMEOUT, NULL));
        else
            db_query(store->db, "UPDATE orders SET due_at = $2 WHERE ref = $1", sql_int(order.ref),
                     sql_maybe(held_until_ms));
    }
    return OK;
}

Error orders_time_out(Store *store, bool *more)
{
    *more = false;
    if (!due_orders(store, 1).count)
        return db_take_failure(store->db, OK);
    return DB_WRITE(store->db, time_out_batch(store, more));
}
