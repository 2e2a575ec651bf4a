/*
 * A checkout or a refund has one row in the outbox for its whole life. Each time that the row is
 * due, the stored state says which call is next. So its calls never overlap, and a worker that
 * starts after a crash carries on by the same rules.
 */
#include "outbox/provider_calls.h"

#include "store/orders.h"
#include "store/refunds.h"
#include "store/reports.h"

#include <sys/param.h>

enum {
    RIVAL_WAIT_MAX_MS = 5000,
    RIVAL_POLL_MS = 100,
    CREATION_FAILURES_TO_ALERT = 5,
    /* Notifications may be lost. The longer a checkout stays unpaid, the less often we ask. */
    CHECKOUT_WATCH_MIN_MS = 10000,
    REFUND_WATCH_MIN_MS = 60000,
    WATCH_MAX_MS = 1800000,
};

/* A provider remembers an idempotency key for a day. */
#define KEY_TRUSTED_MS (23 * HOUR_MS)

static const Ruling done = { RULING_DONE }, at_once = { RULING_AGAIN };

static const Provider *provider_of(Store *store, const Delivery *delivery)
{
    const Provider *provider = provider_find(&store->settings, str_of(delivery->row.channel));
    INVARIANT(provider != NULL);
    return provider;
}

static Exchange exchange_of(Store *store, Step step, const Checkout *checkout, const Refund *refund)
{
    return (Exchange){ store->arena, &store->settings, store->now_ms, step, checkout, refund };
}

static Step step_of(const Delivery *delivery)
{
    return *(const Step *)delivery->note;
}

static Ruling ask(Store *store, Delivery *delivery, Step step, const Checkout *checkout,
                  const Refund *refund)
{
    delivery->note = arena_copy(&delivery->arena, &step, sizeof step);
    const Exchange exchange = exchange_of(store, step, checkout, refund);
    const HttpRequest request = provider_of(store, delivery)->ask(&exchange);
    return delivery_send_http(delivery, &request);
}

/* Reads the answer, and takes its reports. They may change the checkout and the refund in SQL. */
static Answer hear(Store *store, Delivery *delivery, const Checkout *checkout, const Refund *refund)
{
    const HttpMessage reply = delivery_reply(delivery);
    Answer answer = { reply.status ? ANSWER_GIVEN : ANSWER_NONE, .reports.arena = store->arena };
    const Exchange exchange = exchange_of(store, step_of(delivery), checkout, refund);
    if (reply.status)
        provider_of(store, delivery)->read(&exchange, &reply, &answer);
    if (answer.kind != ANSWER_NONE)
        checkouts_note_answer(store, checkout->provider);
    for (size_t i = 0; i < BUFFER_COUNT(&answer.reports, Report); i++) {
        const Error error =
            report_take(store, checkout->provider, &BUFFER_ITEMS(&answer.reports, Report)[i]);
        if (error.code)
            return (Answer){ ANSWER_NONE, error.detail };
    }
    return answer;
}

static bool has_status(const Answer *answer, Status status)
{
    return answer->reports.len && BUFFER_ITEMS(&answer->reports, Report)->status == status;
}

static Ruling retry(Delivery *delivery, const Answer *answer)
{
    Ruling ruling = delivery_retry(delivery);
    ruling.problem = answer->problem ? answer->problem : ruling.problem;
    return ruling;
}

static Ruling watch(const Store *store, int64_t since_ms, int64_t wait_min_ms)
{
    const int64_t wait_ms = MIN((store->now_ms - since_ms) / 2, WATCH_MAX_MS);
    return (Ruling){ RULING_WATCH, .wait_ms = MAX(wait_ms, wait_min_ms) };
}

static Ruling prepare_creation(Store *store, Delivery *delivery, Checkout *checkout)
{
    Order order;
    if ((delivery->row.failures && store->now_ms >= checkout_grace_ends_ms(store, checkout)) ||
        order_load(store, checkout->order_ref, &order).code) {
        checkout_withdraw(store, checkout, "unavailable");
        return at_once;
    }
    if (checkout->sign_in_code)
        return ask(store, delivery, STEP_IDENTIFY, checkout, NULL);
    if (store->now_ms < checkout->changed_at_ms + RIVAL_WAIT_MAX_MS &&
        checkout_has_rival(store, checkout))
        return (Ruling){ RULING_AGAIN, .wait_ms = RIVAL_POLL_MS };

    if (!checkout->parameters) {
        /* The deadline will move by the wait so far, and by the grace at most after that. */
        const int64_t until_ms = order.pay_by_ms + store->now_ms - checkout->changed_at_ms +
                                 store->settings.payments_grace_s * SECOND_MS + MINUTE_MS;
        const Exchange exchange = exchange_of(store, STEP_CREATE, checkout, NULL);
        checkout->parameters =
            provider_of(store, delivery)->describe(&exchange, order.product_name, until_ms);
        checkout_save(store, checkout);
    }
    return ask(store, delivery, STEP_CREATE, checkout, NULL);
}

static Ruling prepare_checkout(Store *store, Delivery *delivery)
{
    Checkout checkout;
    if (!checkout_load(store, delivery->row.subject, &checkout) ||
        checkout.state >= CHECKOUT_CLOSED)
        return done;
    if (checkout.state == CHECKOUT_PREPARING)
        return prepare_creation(store, delivery, &checkout);
    const bool closes = checkout.state == CHECKOUT_CLOSING && !checkout.unsure;
    return ask(store, delivery, closes ? STEP_CLOSE : STEP_QUERY, &checkout, NULL);
}

/* A refusal is mostly of the settings, and so of every buyer: it makes one alert, not hundreds. */
static void raise_refusal(Store *store, const Checkout *checkout, const char *problem)
{
    OutboxRow row = checkout_outbox_row(checkout, KIND_REFUSAL);
    row.subject = (int64_t)(secret_hash(&store->order_key, str_of(checkout->provider)) | 1);
    outbox_raise(store, row, problem);
}

static Ruling conclude_creation(Store *store, Delivery *delivery, Checkout *checkout,
                                const Answer *answer)
{
    if (answer->kind == ANSWER_NONE) {
        const Ruling ruling = retry(delivery, answer);
        /* The checkout will give up before its own row becomes an alert. */
        if (delivery->row.failures == CREATION_FAILURES_TO_ALERT)
            raise_refusal(store, checkout, ruling.problem);
        return ruling;
    }
    if (answer->payer) {
        checkout->payer = answer->payer;
        checkout->sign_in_code = NULL;
        checkout_save(store, checkout);
    } else if (answer->target) {
        checkout->provider_id = answer->provider_id;
        checkout->target = answer->target;
        checkout_ready(store, checkout);
        return watch(store, store->now_ms, CHECKOUT_WATCH_MIN_MS);
    } else if (answer->kind == ANSWER_REFUSED && !checkout->target) {
        raise_refusal(store, checkout, retry(delivery, answer).problem);
        checkout_withdraw(store, checkout, "refused");
    } else {
        checkout_withdraw(store, checkout,
                          step_of(delivery) == STEP_IDENTIFY ? "sign_in" : "unavailable");
    }
    return at_once;
}

static Ruling conclude_checkout(Store *store, Delivery *delivery)
{
    Checkout checkout;
    if (!checkout_load(store, delivery->row.subject, &checkout))
        return done;
    const Answer answer = hear(store, delivery, &checkout, NULL);
    if (!checkout_load(store, checkout.id, &checkout) || checkout.state >= CHECKOUT_CLOSED)
        return done;
    if (step_of(delivery) <= STEP_CREATE)
        return checkout.state == CHECKOUT_PREPARING
                   ? conclude_creation(store, delivery, &checkout, &answer)
                   : at_once;

    if (has_status(&answer, STATUS_SUCCEEDED)) { /* Paid, and yet it has not paid the order. */
        checkout_close(store, &checkout, "mismatch");
        return done;
    }
    if (checkout.state != CHECKOUT_CLOSING)
        return answer.kind == ANSWER_GIVEN
                   ? watch(store, checkout.changed_at_ms, CHECKOUT_WATCH_MIN_MS)
                   : retry(delivery, &answer);

    /* Until one of them settles it, closing and asking take turns. */
    checkout.unsure = step_of(delivery) == STEP_CLOSE;
    checkout_save(store, &checkout);
    return answer.kind == ANSWER_GIVEN ? (Ruling){ RULING_RETRY, "The payment is still open" }
                                       : retry(delivery, &answer);
}

static bool load_refund(Store *store, int64_t id, Refund *refund, Checkout *checkout)
{
    return refund_load(store, id, refund) && checkout_load(store, refund->checkout_id, checkout) &&
           (refund->state == REFUND_PENDING || refund->state == REFUND_FAILED);
}

static Ruling prepare_refund(Store *store, Delivery *delivery)
{
    Refund refund;
    Checkout checkout;
    if (!load_refund(store, delivery->row.subject, &refund, &checkout))
        return done;
    if (refund.state == REFUND_FAILED) { /* It is due only because a person has asked. */
        refund_replace(store, &checkout, &refund);
        return done;
    }
    if (!refund.sent_at_ms) {
        refund.sent_at_ms = store->now_ms;
        refund_save(store, &refund);
    }
    const bool looks =
        refund.provider_id || refund.unsure || store->now_ms - refund.sent_at_ms > KEY_TRUSTED_MS;
    return ask(store, delivery, looks ? STEP_FIND_REFUND : STEP_REFUND, &checkout, &refund);
}

static Ruling conclude_refund(Store *store, Delivery *delivery)
{
    Refund refund;
    Checkout checkout;
    if (!load_refund(store, delivery->row.subject, &refund, &checkout))
        return done;
    const Answer answer = hear(store, delivery, &checkout, &refund);
    if (!load_refund(store, refund.id, &refund, &checkout))
        return done;
    if (refund.state == REFUND_FAILED)
        return (Ruling){ RULING_STUCK, REFUND_FAILED_PROBLEM };
    if (has_status(&answer, STATUS_ABNORMAL))
        return (Ruling){ RULING_STUCK, REFUND_ABNORMAL_PROBLEM };
    if (answer.kind == ANSWER_GIVEN && refund.provider_id)
        return watch(store, refund.sent_at_ms, REFUND_WATCH_MIN_MS);

    Ruling ruling = retry(delivery, &answer);
    if (answer.kind == ANSWER_GIVEN && step_of(delivery) == STEP_FIND_REFUND) {
        refund.round++;
        refund.unsure = false;
        refund.sent_at_ms = 0;
        ruling.problem = "The provider has not taken the refund";
    } else {
        refund.unsure |= answer.kind != ANSWER_NONE;
        ruling.kind = answer.kind == ANSWER_REFUSED ? RULING_STUCK : RULING_RETRY;
    }
    refund_save(store, &refund);
    return ruling;
}

/* The kinds that only ask, of a checkout in any state. */
static Ruling prepare_look(Store *store, Delivery *delivery)
{
    Checkout checkout;
    if (!checkout_load(store, delivery->row.subject, &checkout))
        return done;
    const bool lists = strcmp(delivery->row.kind, KIND_REFUND_LIST) == 0;
    return ask(store, delivery, lists ? STEP_FIND_REFUND : STEP_QUERY, &checkout, NULL);
}

static Ruling conclude_look(Store *store, Delivery *delivery)
{
    Checkout checkout;
    if (!checkout_load(store, delivery->row.subject, &checkout))
        return done;
    const Answer answer = hear(store, delivery, &checkout, NULL);
    if (answer.kind != ANSWER_GIVEN)
        return retry(delivery, &answer);
    const bool differs = has_status(&answer, STATUS_SUCCEEDED) &&
                         checkout_load(store, checkout.id, &checkout) &&
                         checkout.state != CHECKOUT_PAID;
    return differs ? (Ruling){ RULING_STUCK } : done;
}

const OutboxKind provider_kinds[] = {
    { KIND_CHECKOUT, prepare_checkout, conclude_checkout },
    { KIND_REFUND, prepare_refund, conclude_refund },
    { KIND_MISMATCH, prepare_look, conclude_look },
    { KIND_REFUND_LIST, prepare_look, conclude_look },
    { 0 },
};
