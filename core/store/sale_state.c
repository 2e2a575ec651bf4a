#include "store/sale_state.h"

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

void sale_state_add_terms(Call *call, const Sale *sale)
{
    add_field(call, "price", sale->price_minor);
    add_field(call, "per_buyer", sale->per_buyer);
    add_field(call, "opens_at", sale->opens_at_ms);
    add_field(call, "closes_at", sale->closes_at_ms);
    add_field(call, "paused", sale->paused);
    add_field(call, "shrunk", sale->shrunk);
    add_text(call, "mode", sale_mode_names[sale->mode]);
    add_field(call, "invite_only", sale->gates.invite_only);
    add_field(call, "work_bits", sale->gates.work_bits);
    add_field(call, "min_account_age_s", sale->gates.min_account_age_s);
    add_field(call, "email_required", sale->gates.email_required);
    if (sale->mode == MODE_DRAW) {
        add_text(call, "draw", draw_state_names[sale->draw.state]);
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
    add_field(call, "options", (int64_t)sale->option_count);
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
        { "price", &sale->price_minor },
        { "per_buyer", &sale->per_buyer },
        { "opens_at", &sale->opens_at_ms },
        { "closes_at", &sale->closes_at_ms },
        { "epoch", &sale->epoch },
        { "effects", &sale->effects_delivered },
        { "claims", &sale->last_claim },
        { "unpaid", &status->unpaid },
        { "work_bits", &sale->gates.work_bits },
        { "min_account_age_s", &sale->gates.min_account_age_s },
    };
    take_number(numbers, COUNT_OF(numbers), name, value);
    if (str_is(name, "invite_only"))
        sale->gates.invite_only = reply_int(value);
    if (str_is(name, "email_required"))
        sale->gates.email_required = reply_int(value);
    if (str_is(name, "draw"))
        sale->draw.state = draw_state_parse(value.text.ptr);
    if (str_is(name, "commitment"))
        status->commitment = value.text.ptr;
    if (str_is(name, "public_source") && value.text.len)
        sale->draw.public_source = value.text.ptr;
    if (str_is(name, "paused"))
        sale->paused = reply_int(value);
    if (str_is(name, "mode"))
        sale->mode = sale_mode_parse(value.text.ptr);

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
