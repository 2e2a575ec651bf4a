#include "store/sale_state.h"

#include "base/pack.h"
#include "shop/claim.h"

Call sale_state_call(Arena *arena, const char *function, int64_t sale_id)
{
    Call call = call_of(arena, function, id_tag_of_sale(sale_id));
    call_key(&call, "loaded", 0);
    call_key(&call, "sale", sale_id);
    return call;
}

Call sale_state_list_call(Arena *arena, const char *function, int64_t sale_id)
{
    const int64_t product_id = id_product_of_sale(sale_id);
    Call call = sale_state_call(arena, function, sale_id);
    call_key(&call, "queue", product_id);
    call_key(&call, "backlog", product_id);
    call_key(&call, "work", 0);
    call_add_int(&call, sale_id);
    call_add_int(&call, product_id);
    return call;
}

static void add_field(Call *call, const char *name, int64_t value)
{
    call_add(call, str_of(name));
    call_add_int(call, value);
}

static void add_text(Call *call, const char *name, const char *value)
{
    call_add(call, str_of(name));
    call_add(call, str_of(value));
}

static const char *option_field(const Call *call, const char *family, size_t index)
{
    return arena_printf(call->arguments.arena, "%s:%zu", family, index + 1);
}

/* Only where there can be one, so that a plain sale's status stays small. */
static void add_lines(Call *call, const Sale *sale)
{
    for (size_t i = 0; i < sale->option_count; i++) {
        const SaleOption *option = &sale->options[i];
        if (!option->line.length && sale->mode != MODE_DRAW)
            continue;
        add_field(call, option_field(call, "length", i), option->line.length);
        add_field(call, option_field(call, "served", i), option->line.served);
        add_field(call, option_field(call, "stock", i), option->stock);
        add_field(call, option_field(call, "paid", i), option->held - option->unpaid);
    }
}

/* What decides a claim is one field, so that a batch reads it at once. See lua/lib/sale.lua. */
static Str pack_terms(Arena *arena, const Sale *sale)
{
    Buffer terms = { .arena = arena };
    pack_int(&terms, sale->opens_at_ms, TIME_SIZE);
    pack_int(&terms, sale->closes_at_ms, TIME_SIZE);
    pack_int(&terms, sale->per_buyer, NUMBER_SIZE);
    pack_int(&terms, (int64_t)sale->option_count, 1);
    pack_int(&terms, sale->mode, 1);
    pack_int(&terms, sale->draw.state, 1);
    pack_int(&terms, sale->paused, 1);
    pack_int(&terms, sale->gates.invite_only, 1);
    pack_int(&terms, sale->gates.email_required, 1);
    pack_int(&terms, sale->gates.work_bits, 1);
    pack_int(&terms, sale->gates.min_account_age_s, NUMBER_SIZE);
    return buffer_str(&terms);
}

static void unpack_terms(Str terms, Sale *sale)
{
    sale->opens_at_ms = unpack_int(&terms, TIME_SIZE);
    sale->closes_at_ms = unpack_int(&terms, TIME_SIZE);
    sale->per_buyer = unpack_int(&terms, NUMBER_SIZE);
    sale->option_count = (size_t)unpack_int(&terms, 1);
    sale->mode = (SaleMode)unpack_int(&terms, 1);
    sale->draw.state = (DrawState)unpack_int(&terms, 1);
    sale->paused = unpack_int(&terms, 1);
    sale->gates.invite_only = unpack_int(&terms, 1);
    sale->gates.email_required = unpack_int(&terms, 1);
    sale->gates.work_bits = unpack_int(&terms, 1);
    sale->gates.min_account_age_s = unpack_int(&terms, NUMBER_SIZE);
}

void sale_state_add_terms(Call *call, const Sale *sale)
{
    call_add(call, STR("terms"));
    call_add(call, pack_terms(call->arguments.arena, sale));
    add_field(call, "price", sale->price_minor);
    add_field(call, "shrunk", sale->shrunk);
    if (sale->mode == MODE_DRAW) {
        add_text(
            call, "commitment",
            arena_printf(call->arguments.arena, "%s", draw_commitment(sale->id, &sale->draw).text));
        add_text(call, "public_source", sale->draw.public_source);
    }
    add_lines(call, sale);
}

void sale_state_add_whole(Call *call, const Sale *sale, const int64_t *waiting)
{
    int64_t unpaid = 0, all_waiting = 0;
    for (size_t i = 0; i < sale->option_count; i++) {
        const SaleOption *option = &sale->options[i];
        const int64_t free = sale_spare_units(option);
        add_field(call, option_field(call, "free", i), free > 0 ? free : 0);
        add_text(call, option_field(call, "label", i), option->label);
        add_field(call, option_field(call, "waiting", i), waiting[i]);
        unpaid += option->unpaid + option->line.reserved;
        all_waiting += waiting[i];
    }
    add_field(call, "unpaid", unpaid);
    add_field(call, "waiting", all_waiting);
    add_field(call, "claims", sale->last_claim);
    add_field(call, "effects", sale->effects_issued);
    sale_state_add_terms(call, sale);
}

typedef struct {
    const char *name;
    int64_t *member;
} NumberField;

static void take_number(const NumberField *fields, size_t count, Str name, Reply value)
{
    for (size_t i = 0; i < count; i++) {
        if (str_is(name, fields[i].name))
            *fields[i].member = reply_int(value);
    }
}

static void parse_option_field(SaleStatus *status, size_t index, Str family, Reply value)
{
    SaleOption *option = &status->sale.options[index];
    const NumberField numbers[] = {
        { "free", &status->free[index] },   { "length", &option->line.length },
        { "served", &option->line.served }, { "stock", &option->stock },
        { "paid", &option->held },
    };
    take_number(numbers, COUNT_OF(numbers), family, value);
    if (str_is(family, "label"))
        option->label = value.text.ptr;
    if (str_is(family, "free"))
        status->available += status->free[index];
}

static void parse_field(SaleStatus *status, Str name, Reply value)
{
    Sale *sale = &status->sale;
    const NumberField numbers[] = {
        { "price", &sale->price_minor },         { "epoch", &sale->epoch },
        { "effects", &sale->effects_delivered }, { "claims", &sale->last_claim },
        { "unpaid", &status->unpaid },
    };
    take_number(numbers, COUNT_OF(numbers), name, value);
    if (str_is(name, "commitment"))
        status->commitment = value.text.ptr;
    if (str_is(name, "public_source") && value.text.len)
        sale->draw.public_source = value.text.ptr;

    const Str family = str_cut(&name, ':');
    int64_t option;
    if (str_is(family, "refused"))
        status->refusals[error_parse(name)] = reply_int(value);
    else if (str_to_int(name, &option) && option >= 1 && option <= (int64_t)sale->option_count)
        parse_option_field(status, (size_t)option - 1, family, value);
}

Error sale_state_parse(const Call *call, int64_t sale_id, SaleStatus *status)
{
    TRY(call->error);
    const ErrorCode outcome = (ErrorCode)reply_item(call->reply, 0).integer;
    if (outcome)
        return sale_refusal(outcome);

    *status = (SaleStatus){ .sale.id = sale_id, .now_ms = reply_item(call->reply, 1).integer };
    const Reply fields = reply_item(call->reply, 2);
    for (size_t i = 0; i + 1 < fields.count; i += 2) {
        if (str_is(fields.items[i].text, "terms"))
            unpack_terms(fields.items[i + 1].text, &status->sale);
    }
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
