#include "shop/payment.h"

#include "base/names.h"

#include <sodium.h>
#include <strings.h>

const char *const checkout_state_names[CHECKOUT_STATE_COUNT] = { "preparing", "ready", "closing",
                                                                 "closed", "paid" };
const char *const checkout_style_names[STYLE_COUNT] = { "redirect", "qr", "in_app" };
const char *const refund_state_names[REFUND_STATE_COUNT] = { "pending", "succeeded", "failed",
                                                             "void" };

int payment_name_index(const char *const *names, int count, const char *name)
{
    const int index = names_find(names, count, name, count);
    INVARIANT(index < count);
    return index;
}

const char *payment_new_number(Arena *arena)
{
    char bytes[16];
    randombytes_buf(bytes, sizeof bytes);
    return str_to_hex(arena, (Str){ bytes, sizeof bytes });
}

static bool contradicts(const char *ours, const char *theirs)
{
    return ours && theirs && strcmp(ours, theirs) != 0;
}

const char *payment_mismatch(const Checkout *checkout, const Report *report, const char *currency)
{
    if (report->foreign)
        return "merchant or mode";
    if (!report->currency || strcasecmp(report->currency, currency) != 0)
        return "currency";
    if (report->amount_minor != checkout->amount_minor)
        return "amount";
    if (!report->transaction_id || contradicts(checkout->number, report->number) ||
        contradicts(checkout->provider_id, report->provider_id) ||
        contradicts(checkout->order_id, report->order_id))
        return "reference";
    return NULL;
}
