#include "store/sale_state.h"

#include "base/pack.h"
#include "shop/claim.h"
#include "store/sales.h"

/* An order may take three fields, and Lua passes at most 8,000 values to one command. */
enum { ORDERS_A_CALL = 1000 };

Call sale_state_bare_call(Arena *arena, const char *function, int64_t sale_id)
{
    return call_of(arena, function, id_tag_of_product(id_product_of_sale(sale_id)));
}

Call sale_state_call(Arena *arena, const char *function, int64_t sale_id)
{
    Call call = sale_state_bare_call(arena, function, sale_id);
    call_key(&call, "loaded", 0);
    call_key(&call, "sale", sale_id);
    return call;
}

static void add_field(Call *call, const char *name, int64_t value)
{
    call_add(call, str_of(name));
    call_add_int(call, value);
}

void sale_state_add_terms(Call *call, const Sale *sale)
{
    add_field(call, "price", sale->price_minor);
    add_field(call, "per_buyer", sale->per_buyer);
    add_field(call, "opens_at", sale->opens_at_ms);
    add_field(call, "closes_at", sale->closes_at_ms);
    add_field(call, "paused", sale->paused);
    call_add(call, STR("mode"));
    call_add(call, str_of(sale_mode_names[sale->mode]));
}

static void add_whole_state(Call *call, const Sale *sale)
{
    Arena *arena = call->arguments.arena;
    int64_t unpaid = 0;
    for (size_t i = 0; i < sale->option_count; i++) {
        const SaleOption *option = &sale->options[i];
        const int64_t free = option->stock - option->held;
        add_field(call, arena_printf(arena, "free:%zu", i + 1), free > 0 ? free : 0);
        call_add(call, str_of(arena_printf(arena, "label:%zu", i + 1)));
        call_add(call, str_of(option->label));
        unpaid += option->unpaid;
    }
    add_field(call, "options", (int64_t)sale->option_count);
    add_field(call, "unpaid", unpaid);
    add_field(call, "claims", sale->last_claim);
    add_field(call, "effects", sale->effects_issued);
    sale_state_add_terms(call, sale);
}

static void parse_field(SaleStatus *status, Str name, Reply value)
{
    Sale *sale = &status->sale;
    const struct {
        const char *name;
        int64_t *member;
    } numbers[] = {
        { "price", &sale->price_minor },    { "per_buyer", &sale->per_buyer },
        { "opens_at", &sale->opens_at_ms }, { "closes_at", &sale->closes_at_ms },
        { "epoch", &sale->epoch },          { "effects", &sale->effects_delivered },
        { "claims", &sale->last_claim },    { "unpaid", &status->unpaid },
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (str_is(name, numbers[i].name))
            *numbers[i].member = reply_int(value);
    }
    if (str_is(name, "paused"))
        sale->paused = reply_int(value);
    if (str_is(name, "mode"))
        sale->mode = sale_mode_parse(value.text.ptr);

    const Str family = str_cut(&name, ':');
    int64_t option;
    if (str_is(family, "refused")) {
        status->refusals[error_parse(name)] = reply_int(value);
    } else if (str_to_int(name, &option) && option >= 1 && option <= (int64_t)sale->option_count) {
        if (str_is(family, "label"))
            sale->options[option - 1].label = value.text.ptr;
        else
            status->available += status->free[option - 1] = reply_int(value);
    }
}

Error sale_state_parse(const Call *call, int64_t sale_id, SaleStatus *status)
{
    TRY(call->error);
    const ErrorCode outcome = (ErrorCode)reply_item(call->reply, 0).integer;
    if (outcome)
        return sale_refusal(outcome);

    *status = (SaleStatus){ .sale.id = sale_id, .now_ms = reply_item(call->reply, 1).integer };
    const Reply fields = reply_item(call->reply, 2);
    for (size_t i = 0; i < fields.count; i++)
        status->sale.option_count +=
            i % 2 == 0 && str_starts_with(fields.items[i].text, STR("free:"));
    status->sale.options = ARENA_NEW(call->keys.arena, SaleOption, status->sale.option_count);
    status->free = ARENA_NEW(call->keys.arena, int64_t, status->sale.option_count);
    for (size_t i = 0; i + 1 < fields.count; i += 2)
        parse_field(status, fields.items[i].text, fields.items[i + 1]);
    return OK;
}

Error sale_state_read(Store *store, int64_t sale_id, SaleStatus *status)
{
    Call call = sale_state_call(store->arena, "status", sale_id);
    TRY(redis_run(store->redis, &call, 1));
    return sale_state_parse(&call, sale_id, status);
}

/* The call that loads the orders after number `*after`; with the last of them, the sale itself. */
static Call load_call(Store *store, const Sale *sale, int64_t *after, bool *is_last)
{
    const int64_t base = id_order_ref(sale->id, 0);
    const Rows orders =
        db_query(store->db,
                 "SELECT ref, buyer_id, key_hash, option_number, quantity, holds,"
                 " claimed_at FROM orders WHERE ref > $1 AND ref < $2"
                 " ORDER BY ref LIMIT $3",
                 sql_int(base + *after), sql_int(base + CLAIMS_PER_SALE), sql_int(ORDERS_A_CALL));
    Call call = sale_state_bare_call(store->arena, "load", sale->id);
    call_key(&call, "sale", sale->id);
    call_key(&call, "buyers", sale->id);
    call_add_int(&call, sale->epoch);
    call_add_int(&call, *after == 0);

    Buffer packed = { .arena = store->arena };
    EACH_ROW (row, orders) {
        const Claim claim = { row_int(row, "buyer_id"), row_int(row, "key_hash"), CLAIM_BUY,
                              row_int(row, "option_number"), row_int(row, "quantity") };
        *after = row_int(row, "ref") - base;
        pack_int(&packed, row_int(row, "holds") ? claim.quantity : 0, NUMBER_SIZE);
        pack_int(&packed, *after, NUMBER_SIZE);
        pack_int(&packed, row_int(row, "claimed_at"), TIME_SIZE);
        claim_pack(&packed, &claim);
    }
    call_add(&call, buffer_str(&packed));
    *is_last = orders.count < ORDERS_A_CALL;
    if (*is_last)
        add_whole_state(&call, sale);
    return call;
}

static Error load_all(Store *store, const int64_t *sale_ids, size_t count)
{
    /* The last calls go together, so that many small sales cost one fsync. */
    Call *last_calls = ARENA_NEW(store->arena, Call, count);
    for (size_t i = 0; i < count; i++) {
        Sale sale;
        TRY(sale_load(store, sale_ids[i], &sale));
        int64_t after = 0;
        for (bool is_last = false; !is_last;) {
            const ArenaMark mark = arena_mark(store->arena);
            last_calls[i] = load_call(store, &sale, &after, &is_last);
            TRY(db_take_failure(store->db, OK));
            if (!is_last) {
                TRY(redis_run(store->redis, &last_calls[i], 1));
                arena_rewind(store->arena, mark);
            }
        }
    }
    return redis_run(store->redis, last_calls, count);
}

Error sale_state_load(Store *store, const int64_t *sale_ids, size_t count)
{
    return DB_SNAPSHOT(store->db, load_all(store, sale_ids, count));
}
