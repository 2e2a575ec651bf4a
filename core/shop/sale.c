#include "shop/sale.h"

#include "base/clock.h"

const char *const sale_mode_names[MODE_COUNT] = { "rush", "draw" };

const char *const sale_state_names[SALE_STATE_COUNT] = { "upcoming", "open",     "paused",
                                                         "all_held", "sold_out", "closed" };

const char *const gate_names[GATE_COUNT] = { "", "invite", "account_age", "proof", "email" };

SaleMode sale_mode_parse(const char *name)
{
    return strcmp(name, sale_mode_names[MODE_DRAW]) == 0 ? MODE_DRAW : MODE_RUSH;
}

Error sale_refusal(ErrorCode outcome)
{
    static const char *const details[ERROR_COUNT] = {
        [ERR_NOT_FOUND] = "there is no such sale",
        [ERR_WRONG_STATE] = "this sale is a draw: enter its line instead",
        [ERR_UNAVAILABLE] = "the sale's state cannot be reached just now; try again",
    };
    return fail(outcome, details[outcome]);
}

Error sale_gate_refusal(Gate gate)
{
    static const char *const details[GATE_COUNT] = {
        [GATE_INVITE] = "this sale is for invited accounts only",
        [GATE_ACCOUNT_AGE] = "this account is too new for this sale",
        [GATE_PROOF] = "this sale needs a proof of work, made for this account and this sale",
        [GATE_EMAIL] = "this sale needs a token from after a mail address was confirmed",
    };
    return fail(ERR_FORBIDDEN, details[gate]);
}

static Error check_options(const Sale *sale)
{
    if (sale->option_count == 0)
        return fail(ERR_BAD_INPUT, "options must not be empty");
    for (size_t i = 0; i < sale->option_count; i++) {
        if (sale->uses_codes && sale->options[i].stock)
            return fail(ERR_BAD_INPUT, "with uses_codes the stock starts at 0: upload the codes");
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(sale->options[i].label, sale->options[earlier].label) == 0)
                return fail(ERR_BAD_INPUT, "two options have the same label");
        }
    }
    return OK;
}

Error sale_check_window(const Sale *sale)
{
    if (sale->closes_at_ms && sale->closes_at_ms <= sale->opens_at_ms)
        return fail(ERR_BAD_INPUT, "closes_at must be after opens_at");
    return OK;
}

Error sale_check_terms(const Sale *sale)
{
    TRY(sale_check_window(sale));
    if (sale->mode == MODE_DRAW && !sale->opens_at_ms)
        return fail(ERR_BAD_INPUT, "a draw needs opens_at: people enter until then");
    if (sale->mode != MODE_DRAW && sale->draw.public_source)
        return fail(ERR_BAD_INPUT, "only a draw takes a public_source");
    if (sale->digital && (sale->shipping_fee_minor || sale->countries || sale->address_required))
        return fail(ERR_BAD_INPUT, "digital goods take no shipping_fee, countries or address");
    if (sale->uses_codes && !sale->digital)
        return fail(ERR_BAD_INPUT, "only digital goods can use codes");
    if (sale->address_required && (sale->charge_balance || sale_total_minor(sale, 1) == 0))
        return fail(ERR_BAD_INPUT, "address_required cannot hold for orders that are paid at once");
    return check_options(sale);
}

Error sale_find_option(const Sale *sale, int64_t option_id, int64_t *option)
{
    if (!option_id && sale->option_count > 1)
        return fail(ERR_BAD_INPUT, "option is required: this sale has several");
    *option = option_id ? option_id - id_of_option(sale->id, 0) : 1;
    if (*option < 1 || *option > (int64_t)sale->option_count)
        return fail(ERR_BAD_INPUT, "option is not one of this sale's");
    return OK;
}

int64_t sale_spare_units(const SaleOption *option)
{
    return option->stock - option->held - option->line.reserved;
}

bool sale_has_closed(const Sale *sale, int64_t now_ms)
{
    return sale->closes_at_ms && now_ms >= sale->closes_at_ms;
}

bool sale_line_can_move(const Sale *sale, int64_t option, int64_t now_ms)
{
    const SaleOption *units = &sale->options[option - 1];
    return !sale_has_closed(sale, now_ms) && units->held - units->unpaid < units->stock;
}

int64_t sale_total_minor(const Sale *sale, int64_t quantity)
{
    return sale->price_minor * quantity + sale->shipping_fee_minor;
}

SaleState sale_state(const SaleStatus *status)
{
    const Sale *sale = &status->sale;
    if (sale_has_closed(sale, status->now_ms))
        return SALE_CLOSED;
    if (sale->paused)
        return SALE_PAUSED;
    if (status->now_ms < sale->opens_at_ms)
        return SALE_UPCOMING;
    if (status->available > 0)
        return SALE_OPEN;
    return status->unpaid > 0 ? SALE_ALL_HELD : SALE_SOLD_OUT;
}

int64_t sale_poll_after_ms(const SaleStatus *status)
{
    /* With the cache's 2 s, a poll every 2 s still tells everybody of "open in five seconds". */
    static const int64_t waits_ms[SALE_STATE_COUNT] = {
        [SALE_UPCOMING] = 2 * SECOND_MS, [SALE_OPEN] = SECOND_MS,
        [SALE_PAUSED] = 2 * SECOND_MS,   [SALE_ALL_HELD] = 2 * SECOND_MS,
        [SALE_SOLD_OUT] = 5 * SECOND_MS, [SALE_CLOSED] = 30 * SECOND_MS,
    };
    return waits_ms[sale_state(status)];
}
