/* A shop with a fake payment provider, from tests/providers. */
#pragma once

#include "data.h"
#include "sales.h"

/* Defines one story for each provider. */
#define ProviderScenario(suite, name)     \
    static void name(const char *method); \
    Scenario(suite, name##_stripe)        \
    {                                     \
        name("stripe");                   \
    }                                     \
    Scenario(suite, name##_wechat)        \
    {                                     \
        name("wechat");                   \
    }                                     \
    static void name(const char *method)

typedef struct {
    Shop *shop;
    const char *method;
    Shop fake; /* Only its address. */
} Till;

/* An unpaid order, and whose it is. */
typedef struct {
    Person buyer;
    const char *id;
} Win;

/* Starts both. `settings` may be NULL, or come from ARGUMENTS. */
Till *till_open(const char *method, const char *const *settings);

/* Gives the fake one of the orders in tests/providers/fake.js. The rest is as for `json`. */
#define fake_do(till, order, ...) fake_do_with(till, order, json(__VA_ARGS__))
Response fake_do_with(Till *till, const char *order, const char *argument);

/* A figure of the fake's books: for one order, or with NULL for all. */
int64_t fake_books(Till *till, const char *order_id, const char *figure);

/* The buyer pays on the provider's page. False if that is no longer possible. */
bool fake_pay(Till *till, Win win);

Win till_win(Till *till, Listing sale);
Request till_pay_request(Till *till, Win win);
Response till_progress(Till *till, Win win);

/* Wins, presses "pay", and waits for the payment page. */
Win till_check_out(Till *till, Listing sale);

/* The same, then pays, and waits until the order is paid. */
Win till_sell(Till *till, Listing sale);

Response till_await(Till *till, Win win, const char *state);
bool till_is(Till *till, Win win, const char *state);

/* How often `event` is in the order's history. */
int64_t till_count_events(Till *till, Win win, const char *event);

Response till_alerts(Till *till);

/* Skips the waits of the outbox: what is to be done later is due now. */
void till_skip_waits(Till *till);
