#include "store/effects.h"

#include "base/pack.h"
#include "shop/claim.h"
#include "store/sale_state.h"
#include "store/sales.h"

enum { EFFECTS_A_BATCH = 2000 };

/* A run of one sale's effects. */
typedef struct {
    Sale sale;
    int64_t first, last;
    Buffer packed;
} Delivery;

void effects_add(Store *store, Effect effect)
{
    const int64_t number = db_query_int(
        store->db,
        "UPDATE sales SET effects_issued = effects_issued + 1 WHERE id = $1 RETURNING effects_issued",
        sql_int(effect.sale_id));
    db_query(store->db,
             "INSERT INTO effects (sale_id, number, option_number, buyer_id, free, unpaid, held,"
             " news) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
             sql_int(effect.sale_id), sql_int(number), sql_int(effect.option),
             sql_int(effect.buyer_id), sql_int(effect.free), sql_int(effect.unpaid),
             sql_int(effect.held), sql_int(effect.news));
    store->changed_sale_id = effect.sale_id;
}

static Error gather(Store *store, int64_t first_sale_id, int64_t last_sale_id, Buffer *deliveries)
{
    const Rows effects =
        db_query(store->db,
                 "SELECT * FROM effects WHERE sale_id >= $1 AND sale_id <= $2"
                 " ORDER BY sale_id, number LIMIT $3",
                 sql_int(first_sale_id), sql_int(last_sale_id), sql_int(EFFECTS_A_BATCH));
    Delivery *delivery = NULL;
    EACH_ROW (row, effects) {
        if (!delivery || delivery->sale.id != row_int(row, "sale_id")) {
            delivery = BUFFER_PUSH(deliveries, Delivery);
            *delivery = (Delivery){ .first = row_int(row, "number"), .packed.arena = store->arena };
            TRY(sale_load(store, row_int(row, "sale_id"), &delivery->sale));
        }
        delivery->last = row_int(row, "number");
        pack_int(&delivery->packed, row_int(row, "buyer_id"), BUYER_SIZE);
        pack_int(&delivery->packed, row_int(row, "option_number"), 1);
        pack_int(&delivery->packed, row_int(row, "news"), 1);
        pack_int(&delivery->packed, row_int(row, "free"), NUMBER_SIZE);
        pack_int(&delivery->packed, row_int(row, "unpaid"), NUMBER_SIZE);
        pack_int(&delivery->packed, row_int(row, "held"), NUMBER_SIZE);
    }
    return OK;
}

static Call apply_call(Arena *arena, const Delivery *delivery)
{
    Call call = sale_state_list_call(arena, "apply", delivery->sale.id);
    call_key(&call, "buyers", delivery->sale.id);
    call_add_int(&call, delivery->sale.epoch);
    call_add_int(&call, delivery->first);
    call_add(&call, buffer_str(&delivery->packed));
    sale_state_add_terms(&call, &delivery->sale);
    return call;
}

static Error forget(Store *store, const Buffer *delivered)
{
    for (size_t i = 0; i < BUFFER_COUNT(delivered, Delivery); i++) {
        const Delivery *delivery = &BUFFER_ITEMS(delivered, Delivery)[i];
        db_query(store->db, "DELETE FROM effects WHERE sale_id = $1 AND number <= $2",
                 sql_int(delivery->sale.id), sql_int(delivery->last));
        db_query(store->db,
                 "UPDATE sales SET effects_delivered = $2 WHERE id = $1 AND effects_delivered < $2",
                 sql_int(delivery->sale.id), sql_int(delivery->last));
    }
    return OK;
}

static Error send(Store *store, const Buffer *deliveries, Buffer *wrong)
{
    const size_t count = BUFFER_COUNT(deliveries, Delivery);
    Call *calls = ARENA_NEW(store->arena, Call, count);
    for (size_t i = 0; i < count; i++)
        calls[i] = apply_call(store->arena, &BUFFER_ITEMS(deliveries, Delivery)[i]);
    TRY(redis_run_some(store->redis, calls, count));

    Buffer delivered = { .arena = store->arena }, unloaded = { .arena = store->arena };
    for (size_t i = 0; i < count; i++) {
        const Delivery *delivery = &BUFFER_ITEMS(deliveries, Delivery)[i];
        const bool is_new = str_is(calls[i].reply.text, "missing") && sale_is_new(&delivery->sale);
        const bool needs_load = is_new || str_is(calls[i].reply.text, "shrunk");
        if (needs_load)
            *BUFFER_PUSH(&unloaded, int64_t) = delivery->sale.id;
        if (needs_load || str_is(calls[i].reply.text, "applied"))
            *BUFFER_PUSH(&delivered, Delivery) = *delivery;
        else if (!calls[i].error.code)
            *BUFFER_PUSH(wrong, int64_t) = delivery->sale.id;
    }
    if (unloaded.len)
        TRY(sale_state_load(store, BUFFER_ITEMS(&unloaded, int64_t),
                            BUFFER_COUNT(&unloaded, int64_t)));
    return delivered.len ? DB_WRITE(store->db, forget(store, &delivered)) : OK;
}

Error effects_deliver_sale(Store *store, int64_t sale_id)
{
    for (int64_t wanted = 0, reached = -1; reached < wanted;) {
        const ArenaMark mark = arena_mark(store->arena);
        Buffer deliveries = { .arena = store->arena }, wrong = { .arena = store->arena };
        TRY(DB_SNAPSHOT(store->db, gather(store, sale_id, sale_id, &deliveries)));
        if (!deliveries.len)
            break;
        TRY(send(store, &deliveries, &wrong));
        if (wrong.len)
            return sale_refusal(ERR_UNAVAILABLE);
        const Delivery *delivery = BUFFER_ITEMS(&deliveries, Delivery);
        wanted = wanted ? wanted : delivery->sale.effects_issued;
        reached = delivery->last;
        arena_rewind(store->arena, mark);
    }
    return OK;
}

Error effects_deliver_batch(Store *store, int64_t *after_sale_id, Buffer *wrong)
{
    Buffer deliveries = { .arena = store->arena };
    TRY(DB_SNAPSHOT(store->db, gather(store, *after_sale_id + 1, SALE_ID_MAX, &deliveries)));
    const size_t count = BUFFER_COUNT(&deliveries, Delivery);
    *after_sale_id = count ? BUFFER_ITEMS(&deliveries, Delivery)[count - 1].sale.id : 0;
    return send(store, &deliveries, wrong);
}
