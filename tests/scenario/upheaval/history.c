#include "history.h"

#include <stdlib.h>

enum { WAVE_EVERY_MS = 40, STEP_MS = 4, RECENT_WINS = 30, TRIES_FOR_A_QUEUED = 8 };

void history_open(History *history, Shop *shop, unsigned short seed)
{
    *history = (History){ shop, { 1, 2, seed }, shop_buyers(shop, BUYERS) };
    for (size_t i = 0; i < BUYERS; i++)
        add_balance(shop, history->buyers[i], CREDIT);
}

void history_next_round(History *history)
{
    history->wishes = history->wins = history->events = (Buffer){ .arena = scenario_arena() };
    const char *terms = json("'price':%d,'pay_within_s':1,'stock'", PRICE);
    history->sales[SCARCE] =
        shop_open_sale(history->shop, "%s:%d,'per_buyer':%d", terms, SCARCE_STOCK, SCARCE_CAP);
    history->sales[AMPLE] = shop_add_sale(history->shop, history->sales[SCARCE].product_id,
                                          text("%s:%d", terms, AMPLE_STOCK));
}

size_t history_pick(History *history, size_t count)
{
    return (size_t)nrand48(history->seed) % count;
}

const char *event_state(const Event *event)
{
    const bool shows = event->win && event->reply.status / 100 == 2;
    return shows && response_has(event->reply, "state") ? response_text(event->reply, "state") : "";
}

bool state_is_stored(const char *state)
{
    return *state && strcmp(state, "queued") != 0 && strcmp(state, "failed") != 0;
}

static const Wish *new_wish(History *history, SaleKind sale)
{
    Wish *wish = ARENA_NEW(scenario_arena(), Wish, 1);
    wish->buyer = history_pick(history, BUYERS);
    wish->sale = sale;
    wish->quantity = 1 + (int64_t)history_pick(history, SCARCE_CAP);
    wish->request = buy_request(history->buyers[wish->buyer], history->sales[wish->sale]);
    wish->request.body = json("{'quantity':%d}", (int)wish->quantity);
    wish->request.key = text("wish-%zu", history->wishes.len);
    return *BUFFER_PUSH(&history->wishes, Wish *) = wish;
}

static Win *recent_win(History *history, size_t among)
{
    const size_t count = BUFFER_COUNT(&history->wins, Win *);
    const size_t back = history_pick(history, count < among ? count : among);
    return BUFFER_ITEMS(&history->wins, Win *)[count - 1 - back];
}

/* As on a page, those who wait for their order ask most. */
static Win *waiting_win(History *history)
{
    Win *win = recent_win(history, SIZE_MAX);
    for (int i = 0; i < TRIES_FOR_A_QUEUED && state_is_stored(win->state); i++)
        win = recent_win(history, SIZE_MAX);
    return win;
}

static Event event_on(Act act, Win *win)
{
    return (Event){ act, win->wish, win, clock_steady_ms() };
}

static Event choose_event(History *history)
{
    const size_t wishes = BUFFER_COUNT(&history->wishes, Wish *), dice = history_pick(history, 16);
    if (dice < 4 || !history->wins.len)
        return (Event){ ACT_BUY, new_wish(history, dice % 2 ? AMPLE : SCARCE), NULL,
                        clock_steady_ms() };
    if (dice < 6)
        return (Event){ ACT_BUY,
                        BUFFER_ITEMS(&history->wishes, Wish *)[history_pick(history, wishes)], NULL,
                        clock_steady_ms() };
    if (dice < 13)
        return event_on(ACT_READ,
                        dice < 11 ? waiting_win(history) : recent_win(history, RECENT_WINS));
    return event_on(dice < 15 ? ACT_PAY : ACT_CANCEL, recent_win(history, RECENT_WINS));
}

static Request request_of(const History *history, const Event *event)
{
    static const struct {
        const char *step, *body;
    } acts[] = {
        [ACT_READ] = { "", NULL },
        [ACT_PAY] = { "/payments", "{\"method\":\"balance\"}" },
        [ACT_CANCEL] = { "/cancel", "" },
    };
    if (event->act == ACT_BUY)
        return event->wish->request;
    return (Request){ .path = text("/api/orders/%s%s", event->win->id, acts[event->act].step),
                      .token = history->buyers[event->wish->buyer].token,
                      .body = acts[event->act].body };
}

static Wave start_wave(History *history, Event *events, size_t count)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = request_of(history, &events[i]);
    return (Wave){ crowd_start(history->shop, requests, count), events };
}

static Win *find_or_add_win(History *history, const Event *event)
{
    const char *id = response_text(event->reply, "id");
    EACH (Win, win, &history->wins) {
        if (strcmp(win->id, id) == 0)
            return win;
    }
    Win *added = ARENA_NEW(scenario_arena(), Win, 1);
    *added = (Win){ id, event->wish, "queued" };
    return *BUFFER_PUSH(&history->wins, Win *) = added;
}

static void end_wave(History *history, Wave *wave)
{
    const Responses replies = crowd_finish(wave->crowd);
    for (size_t i = 0; i < replies.count; i++) {
        Event *event = *BUFFER_PUSH(&history->events, Event *) = &wave->events[i];
        event->reply = replies.items[i];
        event->answered_ms = clock_steady_ms();
        if (event->act == ACT_BUY && event->reply.status == 202)
            event->win = find_or_add_win(history, event);
        if (event->act == ACT_READ && *event_state(event))
            event->win->state = event_state(event);
    }
    wave->crowd = NULL;
}

static void step(History *history)
{
    for (Wave *wave = history->waves; wave < history->waves + WAVES_MAX; wave++) {
        if (wave->crowd && crowd_poll(wave->crowd))
            end_wave(history, wave);
        if (wave->crowd || clock_steady_ms() < history->next_wave_ms)
            continue;
        Event *events = ARENA_NEW(scenario_arena(), Event, WAVE_SIZE);
        for (size_t i = 0; i < WAVE_SIZE; i++)
            events[i] = choose_event(history);
        *wave = start_wave(history, events, WAVE_SIZE);
        crowd_poll(wave->crowd);
        history->next_wave_ms = clock_steady_ms() + WAVE_EVERY_MS;
    }
    clock_sleep_ms(STEP_MS);
}

void history_run(History *history, int64_t duration_ms)
{
    for (const int64_t end_ms = clock_steady_ms() + duration_ms; clock_steady_ms() < end_ms;)
        step(history);
}

void history_finish(History *history)
{
    for (Wave *wave = history->waves; wave < history->waves + WAVES_MAX; wave++) {
        if (wave->crowd)
            end_wave(history, wave);
    }
}

void history_read_all(History *history)
{
    Buffer events = { .arena = scenario_arena() };
    EACH (Win, win, &history->wins)
        *BUFFER_PUSH(&events, Event) = event_on(ACT_READ, win);
    Wave wave = start_wave(history, BUFFER_ITEMS(&events, Event), BUFFER_COUNT(&events, Event));
    end_wave(history, &wave);
}

static Win *send_alone(History *history, Event event)
{
    Event *kept = ARENA_NEW(scenario_arena(), Event, 1);
    *kept = event;
    Wave wave = start_wave(history, kept, 1);
    end_wave(history, &wave);
    return kept->win;
}

bool history_buy_one(History *history, int64_t deadline_ms)
{
    const int64_t began_ms = clock_steady_ms();
    Win *win = send_alone(history, (Event){ ACT_BUY, new_wish(history, AMPLE), NULL, began_ms });
    while (win && strcmp(win->state, "queued") == 0 && scenario_pause(began_ms) < deadline_ms)
        send_alone(history, event_on(ACT_READ, win));
    return win && state_is_stored(win->state);
}
