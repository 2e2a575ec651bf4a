/* Buyers who buy, retry, read, pay and cancel at random, and every reply that they have seen. */
#pragma once

#include "../harness/harness.h"

enum { BUYERS = 40, CREDIT = 1000000000, PRICE = 70, SCARCE_STOCK = 30, SCARCE_CAP = 2 };
enum { AMPLE_STOCK = 1000000, WAVES_MAX = 5, WAVE_SIZE = 16 };

/* Two sales of one product: one that is fought over, and one that never runs out. */
typedef enum { SCARCE, AMPLE, SALE_COUNT } SaleKind;

/* One wish to buy, with one idempotency key, however often it is sent. */
typedef struct {
    size_t buyer;
    SaleKind sale;
    int64_t quantity;
    Request request;
} Wish;

/* An order id that a 202 has given out. */
typedef struct {
    const char *id;
    const Wish *wish;
    const char *state; /* As last read. */
} Win;

typedef enum { ACT_BUY, ACT_READ, ACT_PAY, ACT_CANCEL } Act;

typedef struct {
    Act act;
    const Wish *wish;
    Win *win; /* NULL for a buy that did not win. */
    int64_t sent_ms, answered_ms;
    Response reply;
} Event;

typedef struct {
    Crowd *crowd; /* NULL while the place is free. */
    Event *events;
} Wave;

typedef struct {
    Shop *shop;
    unsigned short seed[3];
    const Person *buyers;
    int64_t spent[BUYERS]; /* In the rounds that have been checked. */

    /* Of this round. */
    Listing sales[SALE_COUNT];
    Buffer wishes, wins, events; /* Of pointers. */
    Wave waves[WAVES_MAX];
    int64_t next_wave_ms;
} History;

void history_open(History *history, Shop *shop, unsigned short seed);
void history_next_round(History *history);

size_t history_pick(History *history, size_t count);

/* Sends waves of requests as they fall due, and records the replies. */
void history_run(History *history, int64_t duration_ms);

/* Waits for the replies that are still due. */
void history_finish(History *history);

/* Reads every order once more. */
void history_read_all(History *history);

/* One buyer buys from the ample sale and waits for the end. True if it has become an order. */
bool history_buy_one(History *history, int64_t deadline_ms);

/* The state that a reply shows, or "". */
const char *event_state(const Event *event);
bool state_is_stored(const char *state);

/*
 * Lets the shop come to rest, and holds the round against the invariants. Returns NULL, or the
 * first that is broken. `may_lose` allows claims to fail, as they may when Redis has lost data.
 */
const char *history_check(History *history, bool may_lose);

#define EACH(Type, item, pointers)                                                        \
    for (Type * item, **next_##item = BUFFER_ITEMS(pointers, Type *);                     \
         (pointers)->len &&                                                               \
         next_##item < BUFFER_ITEMS(pointers, Type *) + BUFFER_COUNT(pointers, Type *) && \
         (item = *next_##item);                                                           \
         next_##item++)
