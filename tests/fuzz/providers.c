/* Nothing unsigned passes as a notification, and any answer can be read. The input is a header's
 * value and, after a NUL, a body. */
#include "providers/provider.h"
#include "providers/wechat_keys.h"

static const char *any_header(void *source, const char *name)
{
    (void)name;
    return source;
}

static void read_answer(const Provider *provider, Exchange exchange, Step step, HttpMessage reply,
                        int status)
{
    Answer answer = { .reports.arena = exchange.arena };
    exchange.step = step;
    reply.status = status;
    provider->read(&exchange, &reply, &answer);
    INVARIANT(status == 200 || (!answer.reports.len && !answer.target));
    for (size_t i = 0; i < BUFFER_COUNT(&answer.reports, Report); i++)
        INVARIANT(BUFFER_ITEMS(&answer.reports, Report)[i].amount_minor >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Settings settings = { .shop_currency = "ISK",
                                .stripe_secret_key = "sk_test_1",
                                .stripe_webhook_secret = "whsec_1" };
    const Exchange exchange = { &arena, &settings, INT64_C(1700000000000) };
    Str body = { (const char *)bytes, size };
    const Str header = str_cut(&body, '\0');
    const HttpMessage message = { 0, body, any_header, arena_copy(&arena, header.ptr, header.len) };

    Buffer reports = { .arena = &arena };
    Str plain;
    INVARIANT(stripe_provider.read_notification(&exchange, &message, &reports).code);
    INVARIANT(!wechat_decrypt(&arena, "0123456789abcdef0123456789abcdef", STR("abcdefghijkl"), body,
                              header, &plain));
    for (Step step = STEP_CREATE; step <= STEP_FIND_REFUND; step++) {
        read_answer(&stripe_provider, exchange, step, message, 200);
        read_answer(&stripe_provider, exchange, step, message, 400);
        read_answer(&wechat_provider, exchange, step, message, 404);
    }
    read_answer(&wechat_provider, exchange, STEP_IDENTIFY, message, 200);
    arena_close(&arena);
    return 0;
}
