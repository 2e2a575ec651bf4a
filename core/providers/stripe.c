/* Stripe Checkout. */
#include "providers/wire.h"

#include "base/clock.h"
#include "base/text.h"
#include "shop/currency.h"

#include <inttypes.h>
#include <sodium.h>
#include <sys/param.h>

#define API_VERSION "2026-11-18.endive"

/* Stripe allows 30 minutes to 24 hours; the margins keep a call valid when it is sent again. */
#define SESSION_MIN_MS (40 * MINUTE_MS)
#define SESSION_MAX_MS (23 * HOUR_MS)

enum { AMOUNT_MAX = 99999999, REFUNDS_LISTED_MAX = 100 };

/* Stripe's units in one of ours. 0 for a currency that it does not count as we can. */
static int64_t scale_of(const char *currency)
{
    if (currency_digits(currency) == 3 || strcmp(currency, "MGA") == 0)
        return 0;
    return wire_is_among(currency, "ISK UGX") ? 100 : 1;
}

static bool is_offered(const Settings *settings)
{
    return *settings->stripe_secret_key && *settings->stripe_webhook_secret &&
           scale_of(settings->shop_currency);
}

static bool takes(const Settings *settings, int64_t amount_minor)
{
    static const struct {
        const char *currencies;
        int64_t least;
    } minimums[] = { { "USD EUR CAD AUD CHF SGD JPY", 50 }, { "GBP", 30 }, { "HKD", 400 } };

    for (size_t i = 0; i < COUNT_OF(minimums); i++) {
        if (wire_is_among(settings->shop_currency, minimums[i].currencies) &&
            amount_minor < minimums[i].least)
            return false;
    }
    return amount_minor > 0 && amount_minor * scale_of(settings->shop_currency) <= AMOUNT_MAX;
}

static const char *check(const Settings *settings, Arena *arena)
{
    if (!*settings->stripe_secret_key != !*settings->stripe_webhook_secret)
        return "Stripe needs both stripe.secret_key and stripe.webhook_secret";
    if (str_starts_with(str_of(settings->stripe_secret_key), STR("pk_")))
        return "stripe.secret_key is the publishable key; the secret one starts with sk_ or rk_";
    if (*settings->stripe_secret_key && !is_offered(settings))
        return arena_printf(arena, "Stripe cannot be used with a shop.currency of %s",
                            settings->shop_currency);
    return NULL;
}

static CheckoutStyle style_for(const Settings *settings, const char *user_agent)
{
    (void)settings, (void)user_agent;
    return STYLE_REDIRECT;
}

static void form_add(Buffer *form, const char *name, const char *value)
{
    buffer_printf(form, "%s%s=%s", form->len ? "&" : "", name,
                  wire_percent_encode(form->arena, value));
}

static void form_add_amount(Buffer *form, const char *name, const Exchange *exchange,
                            int64_t amount_minor)
{
    const int64_t scale = scale_of(exchange->settings->shop_currency);
    form_add(form, name, str_from_int(form->arena, amount_minor * scale).ptr);
}

static const char *describe(const Exchange *exchange, const char *product_name, int64_t until_ms)
{
    const Checkout *checkout = exchange->checkout;
    const int64_t lasts_ms = MAX(SESSION_MIN_MS, MIN(SESSION_MAX_MS, until_ms - exchange->now_ms));
    Buffer form = { .arena = exchange->arena };
    form_add(&form, "mode", "payment");
    form_add(&form, "success_url", wire_order_url(exchange, checkout->order_id, "&returned=1"));
    form_add(&form, "cancel_url", wire_order_url(exchange, checkout->order_id, ""));
    form_add(&form, "line_items[0][quantity]", "1");
    form_add(&form, "line_items[0][price_data][currency]",
             text_fold(form.arena, exchange->settings->shop_currency));
    form_add_amount(&form, "line_items[0][price_data][unit_amount]", exchange,
                    checkout->amount_minor);
    form_add(&form, "line_items[0][price_data][product_data][name]", product_name);
    form_add(&form, "expires_at",
             str_from_int(form.arena, (exchange->now_ms + lasts_ms) / SECOND_MS).ptr);
    form_add(&form, "client_reference_id", checkout->order_id);
    form_add(&form, "metadata[order]", checkout->order_id);
    form_add(&form, "metadata[checkout]", checkout->number);
    form_add(&form, "payment_intent_data[metadata][order]", checkout->order_id);
    /* Other methods may take days to settle, and cannot be closed at the deadline. */
    form_add(&form, "allowed_payment_method_types[0]", "card");
    form_add(&form, "adaptive_pricing[enabled]", "false");
    return buffer_str(&form).ptr;
}

static HttpRequest request(const Exchange *exchange, const char *path, const char *body,
                           const char *key)
{
    Arena *arena = exchange->arena;
    return (HttpRequest){
        wire_url(arena, exchange->settings->stripe_base_url, path),
        body,
        { arena_printf(arena, "Authorization: Bearer %s", exchange->settings->stripe_secret_key),
          "Stripe-Version: " API_VERSION,
          key ? arena_printf(arena, "Idempotency-Key: %s", key) : NULL },
    };
}

static const char *path_with(const Exchange *exchange, const char *before, const char *id,
                             const char *after)
{
    return arena_printf(exchange->arena, "%s%s%s", before,
                        wire_percent_encode(exchange->arena, str_of(id).ptr), after);
}

static HttpRequest ask_refund(const Exchange *exchange)
{
    const Refund *refund = exchange->refund;
    Buffer form = { .arena = exchange->arena };
    form_add(&form, "payment_intent", exchange->checkout->transaction_id);
    form_add_amount(&form, "amount", exchange, refund->amount_minor);
    form_add(&form, "metadata[refund]", refund->number);
    /* Stripe replays even a failure to the same key, so each round has its own. */
    return request(exchange, "/v1/refunds", buffer_str(&form).ptr,
                   arena_printf(form.arena, "%s-%" PRId64, refund->number, refund->round));
}

static HttpRequest ask(const Exchange *exchange)
{
    static const char sessions[] = "/v1/checkout/sessions/";
    const Checkout *checkout = exchange->checkout;
    const char *path;
    switch (exchange->step) {
    case STEP_CREATE:
        return request(exchange, "/v1/checkout/sessions", checkout->parameters, checkout->number);
    case STEP_CLOSE: /* Harmless to repeat, and under a key one failure would be replayed. */
        return request(exchange, path_with(exchange, sessions, checkout->provider_id, "/expire"),
                       "", NULL);
    case STEP_REFUND:
        return ask_refund(exchange);
    case STEP_FIND_REFUND:
        path = exchange->refund && exchange->refund->provider_id
                   ? path_with(exchange, "/v1/refunds/", exchange->refund->provider_id, "")
                   : path_with(exchange, "/v1/refunds?payment_intent=", checkout->transaction_id,
                               "&limit=100");
        return request(exchange, path, NULL, NULL);
    default:
        return request(exchange, path_with(exchange, sessions, checkout->provider_id, ""), NULL,
                       NULL);
    }
}

static Status status_of(const char *status, const char *succeeded, const char *ended)
{
    return wire_is_among(status, succeeded) ? STATUS_SUCCEEDED
           : wire_is_among(status, ended)   ? STATUS_ENDED
                                            : STATUS_OPEN;
}

static void read_object(const Exchange *exchange, Topic topic, Fields object, Buffer *reports)
{
    const Settings *settings = exchange->settings;
    const bool is_live = strstr(settings->stripe_secret_key, "k_live_") != NULL;
    const int64_t scale = scale_of(settings->shop_currency);
    INVARIANT(scale > 0); /* Or Stripe would not be offered. */
    const int64_t amount = wire_amount(object, topic == TOPIC_PAYMENT ? "amount_total" : "amount");
    const char *status = wire_text(object, "status");
    Report report = {
        .topic = topic,
        .number = wire_text(fields_object(object, "metadata"),
                            topic == TOPIC_PAYMENT ? "checkout" : "refund"),
        .provider_id = wire_text(object, "id"),
        .transaction_id = wire_text(object, "payment_intent"),
        .order_id = wire_text(object, "client_reference_id"),
        .amount_minor = amount % scale ? 0 : amount / scale,
        .currency = wire_text(object, "currency"),
        .foreign = fields_bool_or(object, "livemode", is_live) != is_live,
    };
    if (topic == TOPIC_REFUND)
        report.status = status_of(status, "succeeded", "failed canceled");
    else if (topic == TOPIC_DISPUTE)
        report.status = status_of(status, "lost", "won warning_closed prevented");
    else if (wire_is_among(wire_text(object, "payment_status"), "paid"))
        report.status = STATUS_SUCCEEDED;
    else
        report.status = status_of(status, "", "expired");
    *BUFFER_PUSH(reports, Report) = report;
}

static void read_failure(const Exchange *exchange, const HttpMessage *reply, Fields error,
                         Answer *answer)
{
    const char *advice = http_header(reply, "Stripe-Should-Retry");
    const bool passes = reply->status == 409 || reply->status == 429 || reply->status > 500;
    if (advice ? strcmp(advice, "true") == 0 : passes)
        answer->kind = ANSWER_NONE;
    else
        answer->kind = reply->status >= 500 ? ANSWER_UNSURE : ANSWER_REFUSED;

    /* Stripe's words about a bad key quote it. */
    const char *message = wire_text(error, "message");
    if (reply->status == 401 || reply->status == 403)
        message = "stripe.secret_key is not accepted, or lacks a permission";
    if (message && !strstr(message, exchange->settings->stripe_secret_key))
        answer->problem = arena_printf(exchange->arena, "Stripe: %s", message);
}

static void read_success(const Exchange *exchange, Fields body, Answer *answer)
{
    if (exchange->step == STEP_FIND_REFUND && fields_has(body, "data")) {
        const Fields list = fields_array(body, "data", REFUNDS_LISTED_MAX);
        for (size_t i = 0; i < fields_count(list); i++)
            read_object(exchange, TOPIC_REFUND, fields_item(list, i), &answer->reports);
    } else if (!wire_text(body, "id")) {
        *answer = (Answer){ ANSWER_NONE, "Stripe's answer cannot be read" };
    } else if (exchange->step == STEP_CREATE) {
        answer->provider_id = wire_text(body, "id");
        answer->target = wire_text(body, "url");
    } else {
        read_object(exchange, exchange->step >= STEP_REFUND ? TOPIC_REFUND : TOPIC_PAYMENT, body,
                    &answer->reports);
    }
}

static void read_reply(const Exchange *exchange, const HttpMessage *reply, Answer *answer)
{
    const Fields body = fields_open(exchange->arena, reply->body);
    if (http_succeeded(reply))
        read_success(exchange, body, answer);
    else
        read_failure(exchange, reply, fields_object(body, "error"), answer);
    fields_close(body);
}

static bool is_signed(const Exchange *exchange, const HttpMessage *message)
{
    const Str header = str_of(http_header(message, "Stripe-Signature"));
    Str seconds = STR("");
    for (Str rest = header; rest.len;) {
        Str value = str_cut(&rest, ',');
        seconds = str_is(str_cut(&value, '='), "t") ? value : seconds;
    }
    const Str secret = str_of(exchange->settings->stripe_webhook_secret);
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const void *)secret.ptr, secret.len);
    crypto_auth_hmacsha256_update(&state, (const void *)seconds.ptr, seconds.len);
    crypto_auth_hmacsha256_update(&state, (const void *)".", 1);
    crypto_auth_hmacsha256_update(&state, (const void *)message->body.ptr, message->body.len);
    crypto_auth_hmacsha256_final(&state, mac);
    const Str expected = str_of(str_to_hex(exchange->arena, (Str){ (char *)mac, sizeof mac }));

    /* While the secret is being rolled, there is a signature for each. */
    bool matches = false;
    for (Str rest = header; rest.len;) {
        Str value = str_cut(&rest, ',');
        matches |= str_is(str_cut(&value, '='), "v1") && value.len == expected.len &&
                   sodium_memcmp(value.ptr, expected.ptr, expected.len) == 0;
    }
    return matches && wire_is_fresh(seconds, exchange->now_ms);
}

static Error read_notification(const Exchange *exchange, const HttpMessage *message,
                               Buffer *reports)
{
    static const struct {
        const char *prefix;
        Topic topic;
    } types[] = { { "checkout.session.", TOPIC_PAYMENT },
                  { "refund.", TOPIC_REFUND },
                  { "charge.refund.", TOPIC_REFUND },
                  { "charge.refunded", TOPIC_SOME_REFUND },
                  { "charge.dispute.", TOPIC_DISPUTE } };

    if (!is_signed(exchange, message))
        return fail(ERR_BAD_INPUT, "Stripe-Signature is wrong, or its time is not ours");
    const Fields event = fields_open(exchange->arena, message->body);
    const char *problem = fields_problem(event);
    const Str type = str_of(wire_text(event, "type"));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (str_starts_with(type, str_of(types[i].prefix)))
            read_object(exchange, types[i].topic,
                        fields_object(fields_object(event, "data"), "object"), reports);
    }
    fields_close(event);
    return fail_if(problem, ERR_BAD_INPUT);
}

const Provider stripe_provider = {
    "stripe",
    is_offered,
    takes,
    .check = check,
    .style_for = style_for,
    .describe = describe,
    .ask = ask,
    .read = read_reply,
    .read_notification = read_notification,
};
