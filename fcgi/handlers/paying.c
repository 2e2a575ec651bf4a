/* Paying for an order. No handler calls a provider: the worker does, and the page polls. */
#include "lookup.h"
#include "views.h"

#include "base/clock.h"
#include "media/qr.h"
#include "providers/provider.h"
#include "store/checkouts.h"
#include "store/payments.h"

#include <inttypes.h>

enum { WAIT_MAX_MS = 1000, WAIT_STEP_MS = 10, CHECK_EVERY_MS = 2000, CODE_LENGTH_MAX = 256 };

typedef struct {
    const Provider *provider;
    const char *sign_in_code, *sign_in_state;
    bool queued;       /* This request has given the worker something to do. */
    bool must_sign_in; /* At the provider, before there can be a checkout. */
} Wish;

static Exchange exchange_of(const Request *request, const Checkout *checkout)
{
    return (Exchange){ request->arena, &request->store->settings, request->store->now_ms,
                       .checkout = checkout };
}

/* Ties a sign-in at the provider to this session and order, so that nobody can slip theirs in. */
static const char *sign_in_state(const Request *request, const Order *order)
{
    const Key key = secret_derive(&request->store->secret, "payer sign-in");
    const char *facts =
        arena_printf(request->arena, "%" PRId64 " %s", request->token.nonce, order->id);
    return arena_printf(request->arena, "%016" PRIx64, secret_hash(&key, str_of(facts)));
}

static void emit_target(const Request *request, Buffer *json, const Checkout *checkout)
{
    const Provider *provider = provider_find(&request->store->settings, str_of(checkout->provider));
    if (checkout->style != STYLE_IN_APP) {
        emit_text(json, "url", checkout->target);
    } else if (provider) {
        const Exchange exchange = exchange_of(request, checkout);
        emit_object(json, "in_app");
        provider->emit_for_app(&exchange, json);
        emit_object_end(json);
    }
}

static void emit_progress(const Request *request, Buffer *json, const Checkout *checkout)
{
    const bool is_live = checkout->state <= CHECKOUT_READY;
    emit_text(json, "method", checkout->provider);
    emit_text(json, "progress", is_live ? checkout_state_names[checkout->state] : "closed");
    emit_text(json, "style", checkout_style_names[checkout->style]);
    emit_text(json, "failure", checkout->failure);
    if (checkout->state == CHECKOUT_READY)
        emit_target(request, json, checkout);
}

/* The order and its latest checkout, as of one moment. The checkout's id is 0 if it has none. */
static Error read_progress(Request *request, Order *order, Checkout *checkout)
{
    *checkout = (Checkout){ 0 };
    TRY(lookup_order(request, request->in_path.name, AS_BUYER, order));
    if (order->state == ORDER_UNPAID)
        checkout_latest(request->store, order->ref, checkout);
    return OK;
}

static Buffer *reply_with_order(Request *request, int status, const Order *order)
{
    Buffer *json = views_reply_with_state(request, status, order->id, order->state);
    emit_time(json, "pay_by", order->pay_by_ms);
    providers_emit(json, "methods", &request->store->settings, order->total_minor);
    return json;
}

static Error show_progress(Request *request)
{
    Order order;
    Checkout checkout;
    TRY(read_progress(request, &order, &checkout));
    const bool waits =
        checkout.id && checkout.state == CHECKOUT_PREPARING && request->route->method == POST;
    Buffer *json = reply_with_order(request, waits ? 202 : 200, &order);
    if (checkout.id)
        emit_progress(request, json, &checkout);
    else
        emit_text(json, "method", order.paid_with);
    return OK;
}

static void renew_if_stale(Store *store, Checkout *checkout, Wish *wish)
{
    const int64_t lasts_ms = wish->provider->target_lasts_ms[checkout->style];
    wish->queued = checkout->state == CHECKOUT_READY && lasts_ms &&
                   store->now_ms - checkout->changed_at_ms > lasts_ms;
    if (wish->queued)
        checkout_prepare(store, checkout);
}

static Error begin_checkout(Request *request, const Order *order, Checkout *latest, Wish *wish)
{
    Store *store = request->store;
    const char *user_agent = str_of(request_param(request, "HTTP_USER_AGENT")).ptr;
    const CheckoutStyle style = wish->provider->style_for(&store->settings, user_agent);
    const bool is_same =
        latest->id && latest->style == style && strcmp(latest->provider, wish->provider->name) == 0;
    /* One that is being prepared holds the order past its deadline, so asking again is in time. */
    if (is_same && latest->state == CHECKOUT_PREPARING)
        return OK;
    TRY(payment_check(store, order));
    if (is_same && latest->state == CHECKOUT_READY) {
        renew_if_stale(store, latest, wish);
        return OK;
    }

    wish->must_sign_in = style == STYLE_IN_APP && !wish->sign_in_code;
    if (wish->must_sign_in)
        return OK;
    if (style == STYLE_IN_APP &&
        !str_is(str_of(wish->sign_in_state), sign_in_state(request, order)))
        return fail(ERR_BAD_INPUT, "state is not from this session's sign-in");
    Checkout checkout = { .provider = wish->provider->name,
                          .style = style,
                          .payer_address = request_address(request),
                          .sign_in_code = style == STYLE_IN_APP ? wish->sign_in_code : NULL };
    wish->queued = true;
    return checkout_open(store, order, &checkout);
}

static Error act_on(Request *request, Wish *wish, Order *order)
{
    Store *store = request->store;
    Checkout latest;
    TRY(read_progress(request, order, &latest));
    if (order->state == ORDER_PAID) /* Which is what a second press asks for. */
        return OK;
    if (!wish->provider->takes(&store->settings, order->total_minor))
        return failf(request->arena, ERR_BAD_INPUT, "method %s does not take this order's amount",
                     wish->provider->name);
    if (!wish->provider->settles_at_once)
        return begin_checkout(request, order, &latest, wish);
    TRY(payment_check(store, order));
    return payment_take(store, order, wish->provider->name);
}

/* Spares most callers a second request. At most half of the pool's processes ever wait here. */
static void wait_briefly(Store *store, const Order *order, const char *provider)
{
    const int64_t waiters_max = store->settings.pools_shop / 2;
    if (outbox_backlog(store, provider, waiters_max + 1) > waiters_max)
        return;
    const int64_t until_ms = clock_steady_ms() + WAIT_MAX_MS;
    Checkout checkout;
    do {
        clock_sleep_ms(WAIT_STEP_MS);
        store->now_ms = clock_now_ms();
    } while (clock_steady_ms() < until_ms && checkout_latest(store, order->ref, &checkout) &&
             checkout.state == CHECKOUT_PREPARING && outbox_backlog(store, provider, 1));
}

static Error read_wish(Request *request, Wish *wish)
{
    const Fields fields = request->fields;
    const char *method = fields_text(fields, "method", CODE_LENGTH_MAX, 0);
    *wish = (Wish){ provider_find(&request->store->settings, str_of(method)),
                    fields_text(fields, "code", CODE_LENGTH_MAX, TEXT_OPTIONAL),
                    fields_text(fields, "state", CODE_LENGTH_MAX, TEXT_OPTIONAL) };
    TRY(request_check_fields(request));
    if (wish->provider)
        return OK;
    Buffer offered = { .arena = request->arena };
    providers_emit(&offered, NULL, &request->store->settings, -1);
    return failf(request->arena, ERR_BAD_INPUT, "method must be one of %s",
                 buffer_str(&offered).ptr);
}

static Error pay(Request *request)
{
    Order order;
    Wish wish;
    TRY(lookup_order(request, request->in_path.name, AS_BUYER, &order));
    TRY(read_wish(request, &wish));
    TRY(REQUEST_WRITE(request, act_on(request, &wish, &order)));
    if (wish.queued) {
        outbox_wake(request->store);
        wait_briefly(request->store, &order, wish.provider->name);
    }
    if (!wish.must_sign_in)
        return show_progress(request);

    const Exchange exchange = exchange_of(request, NULL);
    Buffer *json = reply_with_order(request, 200, &order);
    emit_text(json, "method", wish.provider->name);
    emit_text(json, "progress", "sign_in");
    emit_text(json, "url",
              wish.provider->sign_in_url(&exchange, order.id, sign_in_state(request, &order)));
    return OK;
}

/* That the buyer is back proves nothing, but it is a good moment to ask the provider. */
static Error check_with_provider(Request *request)
{
    Store *store = request->store;
    Order order;
    Checkout checkout;
    TRY(read_progress(request, &order, &checkout));
    if (checkout.state == CHECKOUT_READY &&
        store->now_ms - checkout.checked_at_ms > CHECK_EVERY_MS) {
        checkout.checked_at_ms = store->now_ms;
        checkout_save(store, &checkout);
        outbox_hurry(store, checkout_outbox_row(&checkout, KIND_CHECKOUT));
    }
    return OK;
}

static Error show_code(Request *request)
{
    Order order;
    Checkout checkout;
    TRY(read_progress(request, &order, &checkout));
    if (checkout.state != CHECKOUT_READY || checkout.style != STYLE_QR ||
        !qr_draw(response_body(&request->response, 200, "image/svg+xml"), checkout.target))
        return fail(ERR_NOT_FOUND, "this order has no code to scan");
    return OK;
}

const Route paying_routes[] = {
    { POST, "/api/orders/:name/payments", SHOP, SIGNED_IN, JSON, pay, .own_transaction = true },
    { GET, "/api/orders/:name/payments", SHOP, SIGNED_IN, NO_BODY, show_progress },
    { POST, "/api/orders/:name/payments/check", SHOP, SIGNED_IN, NO_BODY, check_with_provider },
    { GET, "/api/orders/:name/payments/qr", SHOP, SIGNED_IN, NO_BODY, show_code },
    { 0 },
};
