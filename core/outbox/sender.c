#include "outbox/sender.h"

#include "base/clock.h"
#include "base/fault.h"
#include "channels_list.h"
#include "outbox/channel.h"
#include "outbox/courier.h"

enum {
    AHEAD_MS = 250, /* A courier has calls in hand for this long, and so never runs dry. */
    /* The more calls are under way, the more share a commit. A lone one is concluded promptly. */
    REST_A_CALL_MS = 2,
    REST_MIN_MS = 10,
    REST_MAX_MS = 100,
};

_Static_assert(COURIER_WAIT_MAX_MS + DELIVERY_TIMEOUT_MS < OUTBOX_CLAIM_MS, "claims must last");

#define AS_DECLARATION(name) extern const Channel name##_channel;
CHANNELS_LIST(AS_DECLARATION)
#define AS_POINTER(name) &name##_channel,
static const Channel *const channels[] = { CHANNELS_LIST(AS_POINTER) NULL };

/* A channel that is set up. */
typedef struct {
    const Channel *channel;
    Courier *courier;
    int64_t in_hand, waiting_max;
    Delivery *ended;    /* Kept until their rulings are committed. */
    Delivery *prepared; /* Sent once their claims are committed. */
} Desk;

struct Sender {
    Store *store;
    const char *worker;
    bool released; /* Whether the claims that a predecessor of this name left are given back. */
    bool claimed;  /* In this turn. */
    Desk desks[COUNT_OF(channels)];
};

Sender *sender_open(Store *store, const char *worker)
{
    INVARIANT(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    Sender *sender = ARENA_NEW(&store->lasting, Sender, 1);
    *sender = (Sender){ store, worker };
    Desk *desk = sender->desks;
    for (const Channel *const *channel = channels; *channel; channel++) {
        const int64_t pace = (*channel)->calls_per_second(&store->settings);
        if (pace)
            *desk++ = (Desk){ *channel, courier_open(pace, (*channel)->calls_at_once),
                              .waiting_max = 1 + pace * AHEAD_MS / 1000 };
    }
    return sender;
}

static void push(Delivery **stack, Delivery *delivery)
{
    delivery->next = *stack;
    *stack = delivery;
}

static Delivery *pop(Delivery **stack)
{
    Delivery *top = *stack;
    *stack = top->next;
    return top;
}

static void close_all(Delivery **stack)
{
    while (*stack)
        delivery_close(pop(stack));
}

void sender_close(Sender *sender)
{
    for (Desk *desk = sender->desks; desk->channel; desk++) {
        courier_close(desk->courier);
        close_all(&desk->ended);
    }
    curl_global_cleanup();
}

static int64_t room_in(const Desk *desk)
{
    return desk->waiting_max - courier_waiting(desk->courier);
}

static const OutboxKind *find_kind(const Channel *channel, const char *name)
{
    const OutboxKind *kind = channel->kinds;
    while (kind->name && strcmp(kind->name, name) != 0)
        kind++;
    return kind->name ? kind : NULL;
}

static void conclude(Sender *sender, const Channel *channel, Delivery *delivery)
{
    Store *store = sender->store;
    const OutboxRow *row = &delivery->row;
    if (!delivery->started)
        outbox_release(store, sender->worker, row->id);
    else if (outbox_is_held(store, row->id, sender->worker))
        outbox_settle(store, row, find_kind(channel, row->kind)->conclude(store, delivery),
                      channel->patience_ms);
}

static void claim(Sender *sender, Desk *desk)
{
    Store *store = sender->store;
    const Channel *channel = desk->channel;
    Buffer rows = { .arena = store->arena };
    outbox_claim(store, channel->name, sender->worker, room_in(desk), &rows);
    sender->claimed |= rows.len > 0;

    Delivery **last = &desk->prepared;
    for (size_t i = 0; i < BUFFER_COUNT(&rows, OutboxRow); i++) {
        Delivery *delivery = delivery_open(&BUFFER_ITEMS(&rows, OutboxRow)[i]);
        const OutboxKind *kind = find_kind(channel, delivery->row.kind);
        const Ruling ruling = kind ? kind->prepare(store, delivery)
                                   : (Ruling){ RULING_STUCK, "This kind of call is unknown" };
        if (ruling.kind == RULING_SEND) {
            *last = delivery;
            last = &delivery->next;
        } else {
            outbox_settle(store, &delivery->row, ruling, channel->patience_ms);
            delivery_close(delivery);
        }
    }
}

static Error conclude_and_claim(Sender *sender)
{
    sender->store->now_ms = clock_now_ms();
    if (!sender->released)
        outbox_release(sender->store, sender->worker, 0);
    for (Desk *desk = sender->desks; desk->channel; desk++) {
        for (Delivery *delivery = desk->ended; delivery; delivery = delivery->next) {
            fault_point("after-call");
            conclude(sender, desk->channel, delivery);
        }
        claim(sender, desk);
    }
    return OK;
}

/* True if there is anything to write. */
static bool collect(Sender *sender)
{
    bool has_work = false;
    for (Desk *desk = sender->desks; desk->channel; desk++) {
        for (Delivery *delivery; (delivery = courier_collect(desk->courier)); desk->in_hand--)
            push(&desk->ended, delivery);
        has_work = has_work || !sender->released || desk->ended ||
                   (room_in(desk) > 0 &&
                    outbox_has_work(sender->store, desk->channel->name, sender->worker));
    }
    return has_work;
}

static Error exchange(Sender *sender)
{
    const Error error = DB_WRITE(sender->store->db, conclude_and_claim(sender));
    sender->released |= !error.code;
    for (Desk *desk = sender->desks; desk->channel; desk++) {
        close_all(error.code ? &desk->prepared : &desk->ended);
        for (; desk->prepared; desk->in_hand++)
            courier_send(desk->courier, pop(&desk->prepared));
    }
    return error;
}

Error sender_turn(Sender *sender, int64_t *again_in_ms)
{
    sender->claimed = false;
    if (collect(sender))
        TRY(exchange(sender));

    int64_t rest_ms = 0;
    for (const Desk *desk = sender->desks; desk->channel; desk++)
        rest_ms += desk->in_hand * REST_A_CALL_MS;
    if (rest_ms || sender->claimed)
        *again_in_ms = rest_ms < REST_MIN_MS   ? REST_MIN_MS
                       : rest_ms > REST_MAX_MS ? REST_MAX_MS
                                               : rest_ms;
    return OK;
}
