/* A merchant makes a sale, and steers it while it runs. */
#include "idempotency.h"
#include "lookup.h"

#include "base/clock.h"
#include "shop/address.h"
#include "shop/work.h"
#include "store/claims.h"
#include "store/codes.h"
#include "store/emails.h"
#include "store/sales.h"

#include <inttypes.h>

enum {
    COUNTRIES_MAX = 300,
    OPENS_IN_MAX_S = 86400,
    CODES_A_REQUEST = 10000,
    CODE_LENGTH_MAX = 200
};

static void read_options(Request *request, Sale *sale)
{
    const Fields fields = request->fields;
    const bool has_choice = fields_has(fields, "options");
    if (has_choice && fields_has(fields, "stock"))
        fields_refuse(fields, "stock", "cannot stand beside options, which each have their own");

    const Fields options = fields_array(fields, "options", OPTIONS_MAX);
    sale->option_count = has_choice ? fields_count(options) : 1;
    sale->options = ARENA_NEW(request->arena, SaleOption, sale->option_count);
    for (size_t i = 0; i < sale->option_count; i++) {
        const Fields option = has_choice ? fields_item(options, i) : fields;
        sale->options[i].label =
            has_choice ? fields_text(option, "label", LABEL_LENGTH_MAX, 0) : "";
        sale->options[i].stock = sale->uses_codes ? fields_int_or(option, "stock", 0, STOCK_MAX, 0)
                                                  : fields_int(option, "stock", 0, STOCK_MAX);
    }
}

static const char *read_countries(Request *request)
{
    const Fields countries = fields_array(request->fields, "countries", COUNTRIES_MAX);
    Buffer codes = { .arena = request->arena };
    for (size_t i = 0; i < fields_count(countries); i++) {
        const Fields item = fields_item(countries, i);
        const char *code =
            address_country_code(request->arena, fields_text(item, NULL, LABEL_LENGTH_MAX, 0));
        if (code)
            buffer_printf(&codes, "%s%s", codes.len ? "," : "", code);
        else
            fields_refuse(item, NULL, "must be a two-letter country code");
    }
    return codes.ptr;
}

static Gates read_gates(Fields fields)
{
    return (Gates){
        fields_bool_or(fields, "invite_only", false),
        fields_int_or(fields, "work_bits", 0, WORK_BITS_MAX, 0),
        fields_int_or(fields, "min_account_age_s", 0, ACCOUNT_AGE_MAX_S, 0),
        fields_bool_or(fields, "email_required", false),
    };
}

static Error read_terms(Request *request, Sale *sale)
{
    const Fields fields = request->fields;
    sale->price_minor = fields_int(fields, "price", 0, PRICE_MAX_MINOR);
    sale->list_price_minor = fields_int_or(fields, "list_price", 0, PRICE_MAX_MINOR, 0);
    sale->shipping_fee_minor = fields_int_or(fields, "shipping_fee", 0, PRICE_MAX_MINOR, 0);
    sale->per_buyer = fields_int_or(fields, "per_buyer", 1, STOCK_MAX, 0);
    sale->pay_within_s =
        fields_int_or(fields, "pay_within_s", 1, PAY_WITHIN_MAX_S, PAY_WITHIN_DEFAULT_S);
    sale->opens_at_ms = fields_time(fields, "opens_at");
    sale->closes_at_ms = fields_time(fields, "closes_at");
    sale->mode = (SaleMode)fields_choice(fields, "mode", sale_mode_names, MODE_COUNT, MODE_RUSH);
    sale->draw.public_source =
        fields_text(fields, "public_source", PUBLIC_TEXT_LENGTH_MAX, TEXT_OPTIONAL);
    sale->gates = read_gates(fields);
    if (sale->gates.email_required && !emails_are_on(&request->store->settings))
        fields_refuse(fields, "email_required", "needs a mail server, in mail.smtp_url");
    sale->countries = read_countries(request);
    sale->address_required = fields_bool_or(fields, "address_required", false);
    sale->charge_balance = fields_bool_or(fields, "charge_balance", false);
    sale->uses_codes = fields_bool_or(fields, "uses_codes", false);
    sale->digital = fields_bool_or(fields, "digital", sale->uses_codes);
    read_options(request, sale);
    return request_check_fields(request);
}

static Error create_sale(Request *request)
{
    Product product;
    TRY(lookup_product(request, &product));
    Sale sale = { 0 };
    TRY(read_terms(request, &sale));
    request->action_detail = product.name;
    TRY(idempotency_recall_made(request, &sale.id));
    if (sale.id)
        request->store->changed_sale_id = sale.id; /* The first try may not have told Redis. */
    else
        TRY(sale_create(request->store, product.id, &sale));
    return idempotency_reply_made(request, sale.id);
}

/* The sales of a deleted product stay closed. */
static Error lookup_live_sale(Request *request, Sale *sale)
{
    TRY(lookup_sale(request, sale));
    Product product;
    return product_load(request->store, id_product_of_sale(sale->id), &product);
}

/* An opening in the past would leave out people who have already entered in time. */
static Error move_draw(const Request *request, Sale *sale)
{
    if (sale->draw.state != DRAW_ENTERING)
        return fail(ERR_WRONG_STATE, "the draw's entries have ended, so its opening cannot move");
    if (sale->opens_at_ms < request->store->now_ms)
        sale->opens_at_ms = request->store->now_ms;
    return OK;
}

static Error change_schedule(Request *request)
{
    Sale sale;
    TRY(lookup_live_sale(request, &sale));
    const Fields fields = request->fields;
    const int64_t opened_at_ms = sale.opens_at_ms;
    if (fields_mentions(fields, "opens_at"))
        sale.opens_at_ms = fields_time(fields, "opens_at");
    if (fields_mentions(fields, "closes_at"))
        sale.closes_at_ms = fields_time(fields, "closes_at");
    if (fields_has(fields, "opens_in_s")) {
        if (fields_has(fields, "opens_at"))
            fields_refuse(fields, "opens_in_s", "cannot stand beside opens_at");
        sale.opens_at_ms = request->store->now_ms +
                           fields_int(fields, "opens_in_s", 0, OPENS_IN_MAX_S) * SECOND_MS;
    }
    sale.paused = fields_bool_or(fields, "paused", sale.paused);
    TRY(request_check_fields(request));
    if (sale.mode == MODE_DRAW && sale.opens_at_ms != opened_at_ms)
        TRY(move_draw(request, &sale));

    request->action_detail =
        arena_printf(request->arena, "%s to %s%s",
                     sale.opens_at_ms ? clock_format(sale.opens_at_ms).text : "any time",
                     sale.closes_at_ms ? clock_format(sale.closes_at_ms).text : "any time",
                     sale.paused ? ", paused" : "");
    return sale_reschedule(request->store, &sale);
}

static Error close_sale(Request *request)
{
    Sale sale;
    TRY(lookup_sale(request, &sale));
    return sale_close(request->store, &sale);
}

static Error change_stock(Request *request)
{
    Sale sale;
    TRY(lookup_live_sale(request, &sale));
    const int64_t change = fields_int(request->fields, "change", -STOCK_MAX, STOCK_MAX);
    const int64_t option_id = fields_id(request->fields, "option");
    TRY(request_check_fields(request));
    int64_t option;
    TRY(sale_find_option(&sale, option_id, &option));
    if (sale.uses_codes && change > 0)
        return fail(ERR_BAD_INPUT, "this sale's stock is its codes: upload more to raise it");

    request->action_detail =
        arena_printf(request->arena, "%+" PRId64 " %s", change, sale.options[option - 1].label);
    bool seen;
    TRY(idempotency_use_key(request, request->action_detail, &seen));
    if (seen)
        return OK;
    if (change >= 0)
        return sale_raise_stock(request->store, &sale, option, change);
    Claim claim = { request->account.id, 0, CLAIM_WITHDRAW, option, -change };
    TRY(idempotency_key_hash(request, &claim.key_hash));
    return claims_withdraw(request->store, sale.id, claim);
}

static Error add_codes(Request *request)
{
    Sale sale;
    TRY(lookup_live_sale(request, &sale));
    if (!sale.uses_codes)
        return fail(ERR_WRONG_STATE, "this sale was not made with uses_codes");
    const Fields given = fields_array(request->fields, "codes", CODES_A_REQUEST);
    const size_t count = fields_count(given);
    if (count == 0)
        fields_refuse(request->fields, "codes", "must hold at least one code");
    const char **codes = ARENA_NEW(request->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        codes[i] = fields_text(fields_item(given, i), NULL, CODE_LENGTH_MAX, 0);
    const int64_t option_id = fields_id(request->fields, "option");
    TRY(request_check_fields(request));
    int64_t option, added = 0;
    TRY(sale_find_option(&sale, option_id, &option));

    for (size_t i = 0; i < count; i++)
        added += codes_add(request->store, sale.id, option, codes[i]);
    request->action_detail = arena_printf(request->arena, "%" PRId64 " codes", added);
    Buffer *json = response_json(&request->response, 200);
    emit_int(json, "added", added);
    emit_int(json, "repeated", (int64_t)count - added);
    return sale_raise_stock(request->store, &sale, option, added);
}

/* Creating and restocking do not insist on Redis: a retry without a key would do them twice. */
const Route sales_routes[] = {
    { POST, "/api/products/:id/sales", SHOP, MERCHANT, JSON, create_sale, .action = "sale.create" },
    { PATCH, "/api/sales/:id", SHOP, MERCHANT, JSON, change_schedule, .action = "sale.schedule",
      .in_force = true },
    { POST, "/api/sales/:id/close", SHOP, MERCHANT, NO_BODY, close_sale, .action = "sale.close",
      .in_force = true },
    { POST, "/api/sales/:id/stock", SHOP, MERCHANT, JSON, change_stock, .action = "sale.stock" },
    { POST, "/api/sales/:id/codes", SHOP, MERCHANT, LARGE_JSON, add_codes, .action = "sale.codes" },
    { 0 },
};
