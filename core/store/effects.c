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
} Parcel;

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

static Error gather(Store *store, int64_t first_sale_id, int64_t last_sale_id, Buffer *parcels)
{
    const Rows effects =
        db_query(store->db,
                 "SELECT * FROM effects WHERE sale_id >= $1 AND sale_id <= $2"
                 " ORDER BY sale_id, number LIMIT $3",
                 sql_int(first_sale_id), sql_int(last_sale_id), sql_int(EFFECTS_A_BATCH));
    Parcel *parcel = NULL;
    EACH_ROW (row, effects) {
        if (!parcel || parcel->sale.id != row_int(row, "sale_id")) {
            parcel = BUFFER_PUSH(parcels, Parcel);
            *parcel = (Parcel){ .first = row_int(row, "number"), .packed.arena = store->arena };
            TRY(sale_load(store, row_int(row, "sale_id"), &parcel->sale));
        }
        parcel->last = row_int(row, "number");
        pack_int(&parcel->packed, row_int(row, "buyer_id"), BUYER_SIZE);
        pack_int(&parcel->packed, row_int(row, "option_number"), 1);
        pack_int(&parcel->packed, row_int(row, "news"), 1);
        pack_int(&parcel->packed, row_int(row, "free"), NUMBER_SIZE);
        pack_int(&parcel->packed, row_int(row, "unpaid"), NUMBER_SIZE);
        pack_int(&parcel->packed, row_int(row, "held"), NUMBER_SIZE);
    }
    return OK;
}

static Call apply_call(Arena *arena, const Parcel *parcel)
{
    Call call = sale_state_list_call(arena, "apply", parcel->sale.id);
    call_key(&call, "buyers", parcel->sale.id);
    call_add_int(&call, parcel->sale.epoch);
    call_add_int(&call, parcel->first);
    call_add(&call, buffer_str(&parcel->packed));
    sale_state_add_terms(&call, &parcel->sale);
    return call;
}

static Error forget(Store *store, const Buffer *delivered)
{
    for (size_t i = 0; i < BUFFER_COUNT(delivered, Parcel); i++) {
        const Parcel *parcel = &BUFFER_ITEMS(delivered, Parcel)[i];
        db_query(store->db, "DELETE FROM effects WHERE sale_id = $1 AND number <= $2",
                 sql_int(parcel->sale.id), sql_int(parcel->last));
        db_query(store->db,
                 "UPDATE sales SET effects_delivered = $2 WHERE id = $1 AND effects_delivered < $2",
                 sql_int(parcel->sale.id), sql_int(parcel->last));
    }
    return OK;
}

static Error send(Store *store, const Buffer *parcels, Buffer *wrong)
{
    const size_t count = BUFFER_COUNT(parcels, Parcel);
    Call *calls = ARENA_NEW(store->arena, Call, count);
    for (size_t i = 0; i < count; i++)
        calls[i] = apply_call(store->arena, &BUFFER_ITEMS(parcels, Parcel)[i]);
    TRY(redis_run_some(store->redis, calls, count));

    Buffer delivered = { .arena = store->arena }, unloaded = { .arena = store->arena };
    for (size_t i = 0; i < count; i++) {
        const Parcel *parcel = &BUFFER_ITEMS(parcels, Parcel)[i];
        const bool is_new = str_is(calls[i].reply.text, "missing") && sale_is_new(&parcel->sale);
        const bool needs_load = is_new || str_is(calls[i].reply.text, "shrunk");
        if (needs_load)
            *BUFFER_PUSH(&unloaded, int64_t) = parcel->sale.id;
        if (needs_load || str_is(calls[i].reply.text, "applied"))
            *BUFFER_PUSH(&delivered, Parcel) = *parcel;
        else if (!calls[i].error.code)
            *BUFFER_PUSH(wrong, int64_t) = parcel->sale.id;
    }
    if (unloaded.len)
        TRY(sale_state_load(store, BUFFER_ITEMS(&unloaded, int64_t),
                            BUFFER_COUNT(&unloaded, int64_t)));
    return delivered.len ? DB_WRITE(store->db, forget(store, &delivered)) : OK;
}

Error effects_deliver_sale(Store *store, int64_t sale_id)
{
    for (int64_t wanted = 0, reached = -1; reached < wanted;) {
        Buffer parcels = { .arena = store->arena }, wrong = { .arena = store->arena };
        TRY(DB_SNAPSHOT(store->db, gather(store, sale_id, sale_id, &parcels)));
        if (!parcels.len)
            break;
        TRY(send(store, &parcels, &wrong));
        if (wrong.len)
            return sale_refusal(ERR_UNAVAILABLE);
        const Parcel *parcel = BUFFER_ITEMS(&parcels, Parcel);
        wanted = wanted ? wanted : parcel->sale.effects_issued;
        reached = parcel->last;
    }
    return OK;
}

Error effects_deliver_batch(Store *store, int64_t *after_sale_id, Buffer *wrong)
{
    Buffer parcels = { .arena = store->arena };
    TRY(DB_SNAPSHOT(store->db, gather(store, *after_sale_id + 1, SALE_ID_MAX, &parcels)));
    const size_t count = BUFFER_COUNT(&parcels, Parcel);
    *after_sale_id = count ? BUFFER_ITEMS(&parcels, Parcel)[count - 1].sale.id : 0;
    return send(store, &parcels, wrong);
}
