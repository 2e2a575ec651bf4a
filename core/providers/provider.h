/* Ways to pay. A provider only writes requests and reads answers; core/outbox makes the calls. */
#pragma once

#include "base/buffer.h"
#include "base/http.h"
#include "base/settings.h"
#include "shop/error.h"
#include "shop/payment.h"

typedef enum {
    STEP_IDENTIFY, /* Turns a sign-in's code into the payer. */
    STEP_CREATE,
    STEP_QUERY,
    STEP_CLOSE,
    STEP_REFUND,
    STEP_FIND_REFUND, /* Without a refund: all of the checkout's. */
} Step;

typedef struct {
    Arena *arena;
    const Settings *settings;
    int64_t now_ms;
    Step step;
    const Checkout *checkout;
    const Refund *refund;
} Exchange;

typedef enum {
    ANSWER_GIVEN,
    ANSWER_NONE,    /* The same call may be sent again. */
    ANSWER_UNSURE,  /* Sending it again would tell no more: ask how things stand. */
    ANSWER_REFUSED, /* Nothing was done. */
} AnswerKind;

typedef struct {
    AnswerKind kind;
    const char *problem; /* NULL where the transport's own says it best. It holds no secret. */
    const char *payer, *provider_id, *target;
    Buffer reports; /* Of Report. */
} Answer;

typedef struct {
    const char *name;

    /* Whether it is set up, and takes the shop's currency. */
    bool (*is_offered)(const Settings *settings);
    bool (*takes)(const Settings *settings, int64_t amount_minor);

    /* The balance settles at once, in the shop's own transaction, and so has none of the rest. */
    bool settles_at_once;

    /* NULL, or what is wrong with its settings. */
    const char *(*check)(const Settings *settings, Arena *arena);
    CheckoutStyle (*style_for)(const Settings *settings, const char *user_agent);
    int64_t target_lasts_ms[STYLE_COUNT]; /* 0 for as long as the checkout. */

    /* The checkout's `parameters`. It must be payable until `until_ms`. */
    const char *(*describe)(const Exchange *exchange, const char *product_name, int64_t until_ms);
    HttpRequest (*ask)(const Exchange *exchange);
    void (*read)(const Exchange *exchange, const HttpMessage *reply, Answer *answer);

    /* Fails unless the notification is the provider's own, and fresh. */
    Error (*read_notification)(const Exchange *exchange, const HttpMessage *message,
                               Buffer *reports);

    /* For STYLE_IN_APP: where the payer signs in, and the members of what the app is handed. */
    const char *(*sign_in_url)(const Exchange *exchange, const char *order_id, const char *state);
    void (*emit_for_app)(const Exchange *exchange, Buffer *json);
} Provider;

extern const Provider stripe_provider, wechat_provider;

/* NULL ends them. */
extern const Provider *const providers[];

/* NULL unless it is offered. */
const Provider *provider_find(const Settings *settings, Str name);

/* The array `key` of the providers that take the amount; with -1, of all that are offered. */
void providers_emit(Buffer *json, const char *key, const Settings *settings, int64_t amount_minor);

/* NULL, or one line that names the setting at fault. */
MUST_CHECK const char *providers_check(const Settings *settings, Arena *arena);
