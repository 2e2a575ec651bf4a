/* Waits and retries are those of the pages in html/js/. */
#include "rehearse/crowd.h"

#include "base/clock.h"

#include <sys/param.h>

#define REACTION_US_MIN (200 * MILLISECOND_US)
#define PRESSES_SPREAD_US (3 * SECOND_US)
#define POLL_US (2 * SECOND_US)
#define AFTER_FAILURE_US (3 * SECOND_US)
#define QUEUED_POLL_US_MIN (250 * MILLISECOND_US)
#define QUEUED_POLL_US_MAX (4 * SECOND_US)
#define QUESTIONS_SPREAD_US_MAX (30 * SECOND_US)
#define BOT_PAUSE_US (50 * MILLISECOND_US)
#define BOT_HEAD_START_US (2 * SECOND_US)

enum { TRIES_MAX = 5, RETRY_AFTER_S_MAX = 10, QUESTIONS_PER_SECOND = 10000 };
enum { PATIENT_PERCENT = 20, UNPAID_PERCENT = 20 };

/* SplitMix64, with a state for each person, so that a seed gives each the same character. */
static int64_t random_below(Person *person, int64_t bound)
{
    uint64_t bits = person->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (int64_t)((bits ^ bits >> 31) % (uint64_t)MAX(bound, 1));
}

/* Most press at once, and fewer and fewer after that. */
static int64_t reaction_us(const Crowd *crowd, Person *person)
{
    const Script *script = crowd->script;
    const int64_t spread_us = MIN(PRESSES_SPREAD_US, (script->closes_us - script->opens_us) / 4);
    const int64_t one = random_below(person, spread_us), other = random_below(person, spread_us);
    return REACTION_US_MIN + MIN(one, other);
}

const char *crowd_text(json_object *object, const char *key)
{
    return str_of(json_object_get_string(json_object_object_get(object, key))).ptr;
}

static int64_t number_of(json_object *object, const char *key)
{
    return json_object_get_int64(json_object_object_get(object, key));
}

static void plan(Crowd *crowd, Lane *lane, Step step, int64_t due_us)
{
    lane->step = step;
    browsers_schedule(crowd->browsers, &lane->fetch, due_us);
}

static void open_page(Crowd *crowd, Person *person, VisitKind visit, int64_t due_us)
{
    person->visit = visit;
    person->loaded = 0;
    plan(crowd, &person->loading, STEP_LOAD, due_us);
}

static void press(Crowd *crowd, Person *person, int64_t due_us)
{
    person->presses++;
    plan(crowd, &person->acting, crowd->script->mode == MODE_DRAW ? STEP_ENTER : STEP_BUY, due_us);
}

static void watch_sale(Crowd *crowd, Person *person)
{
    person->is_watching = true;
    plan(crowd, &person->polling, STEP_STATUS, crowd->now_us + random_below(person, POLL_US));
}

/* For somebody who is signed in and has the sale's page open. */
static void take_part(Crowd *crowd, Person *person)
{
    const int64_t now_us = crowd->now_us, opens_us = MAX(crowd->script->opens_us, now_us);
    watch_sale(crowd, person);
    if (crowd->script->mode == MODE_DRAW)
        press(crowd, person, now_us + random_below(person, (opens_us - now_us) * 9 / 10));
    else
        press(crowd, person, opens_us + reaction_us(crowd, person));
}

static void note_answer(Crowd *crowd, Person *person)
{
    if (!person->has_answer && !person->is_bot) {
        crowd->play->answered++;
        crowd->play->last_answer_us = crowd->now_us;
    }
    person->has_answer = true;
}

static void receive_order(Crowd *crowd, Person *person, const char *id)
{
    Buffer *orders = &crowd->play->orders;
    person->order = BUFFER_COUNT(orders, SeenOrder);
    *BUFFER_PUSH(orders, SeenOrder) = (SeenOrder){
        .id = arena_printf(crowd->arena, "%s", id),
        .of_bot = person->is_bot,
        .given_us = person->acting.fetch.arrived_us,
        .is_second_unit = person->has_paid,
    };
    person->is_watching = false;
    if (!person->is_bot)
        open_page(crowd, person, VISIT_ORDER, crowd->now_us);
    plan(crowd, &person->acting, STEP_ORDER, crowd->now_us);
}

/* A bot takes no notice of any refusal. It keeps trying for a second unit, or a second ticket. */
static void flood(Crowd *crowd, Person *person)
{
    const Script *script = crowd->script;
    const int64_t due_us = MAX(person->acting.fetch.due_us + BOT_PAUSE_US, crowd->now_us);
    if (due_us < (script->mode == MODE_DRAW ? script->opens_us : script->closes_us))
        press(crowd, person, due_us);
}

static void after_load(Crowd *crowd, Person *person, const Answer *answer)
{
    (void)answer;
    person->loaded_bytes += person->loading.fetch.received_size;
    if (++person->loaded < crowd->visits[person->visit].count) {
        plan(crowd, &person->loading, STEP_LOAD, crowd->now_us);
    } else if (person->visit == VISIT_SIGN_IN) {
        plan(crowd, &person->acting, STEP_SIGN_UP, crowd->now_us);
    } else if (person->visit == VISIT_SALE) {
        crowd->play->visit_bytes = (int64_t)person->loaded_bytes;
        if (person->login.token)
            take_part(crowd, person);
        else
            open_page(crowd, person, VISIT_SIGN_IN, crowd->now_us);
    }
}

/* The name is taken if an earlier try got through after its browser had stopped waiting. */
static void after_sign_up(Crowd *crowd, Person *person, const Answer *answer)
{
    person->login.id = number_of(answer->json, "id");
    if (!answer->error || answer->error == ERR_NAME_TAKEN)
        plan(crowd, &person->acting, STEP_SIGN_IN, crowd->now_us);
}

static void after_sign_in(Crowd *crowd, Person *person, const Answer *answer)
{
    if (answer->error)
        return;
    person->login.token = arena_printf(crowd->arena, "%s", crowd_text(answer->json, "token"));
    crowd->play->signed_up++;
    crowd->play->signed_up_in_time += crowd->now_us < crowd->script->opens_us;
    take_part(crowd, person);
}

static bool has_turn_come(Crowd *crowd, const Person *person, json_object *status)
{
    if (strcmp(crowd_text(json_object_object_get(status, "draw"), "state"), "drawn") != 0)
        return false;
    if (!crowd->play->drawn_us)
        crowd->play->drawn_us = person->polling.fetch.arrived_us;
    json_object *option = json_object_array_get_idx(json_object_object_get(status, "options"), 0);
    return person->has_entered &&
           number_of(json_object_object_get(option, "line"), "served") >= person->place;
}

/* Everybody learns of the draw in the same second, so the page spreads the first questions. */
static int64_t question_delay_us(const Crowd *crowd, Person *person)
{
    const int64_t spread_us = crowd->script->buyers * SECOND_US / QUESTIONS_PER_SECOND;
    return person->place ? 0 : random_below(person, MIN(spread_us, QUESTIONS_SPREAD_US_MAX));
}

static void after_status(Crowd *crowd, Person *person, const Answer *answer)
{
    if (!person->is_watching)
        return;
    const bool is_free = !person->acting.fetch.is_pending;
    if (crowd->script->mode == MODE_DRAW) {
        if (has_turn_come(crowd, person, answer->json) && is_free)
            plan(crowd, &person->acting, STEP_PLACE,
                 crowd->now_us + question_delay_us(crowd, person));
    } else if (is_free && strcmp(crowd_text(answer->json, "state"), "open") == 0) {
        press(crowd, person, crowd->now_us + reaction_us(crowd, person));
    }
    const int64_t wait_us = answer->error
                                ? AFTER_FAILURE_US
                                : number_of(answer->json, "poll_after_ms") * MILLISECOND_US;
    const bool awaits_draw = person->has_entered && !person->has_answer;
    if (awaits_draw || crowd->now_us + wait_us < crowd->script->closes_us)
        plan(crowd, &person->polling, STEP_STATUS, crowd->now_us + wait_us);
}

static void after_buy(Crowd *crowd, Person *person, const Answer *answer)
{
    if (!answer->error || answer->error == ERR_SOLD_OUT || answer->error == ERR_CLOSED)
        note_answer(crowd, person);
    if (!answer->error)
        receive_order(crowd, person, crowd_text(answer->json, "id"));
    else if (person->is_bot)
        flood(crowd, person);
    else if (person->has_answer)
        person->is_watching = person->is_patient;
}

static void after_entry(Crowd *crowd, Person *person, const Answer *answer)
{
    person->has_entered |= !answer->error;
    if (person->is_bot)
        flood(crowd, person);
    else if (answer->error == ERR_CLOSED || answer->error == ERR_SOLD_OUT)
        note_answer(crowd, person);
}

static void after_place(Crowd *crowd, Person *person, const Answer *answer)
{
    const Str state = str_of(crowd_text(answer->json, "state"));
    if (answer->error || str_is(state, "queued") || str_is(state, "entered"))
        return;
    note_answer(crowd, person);
    person->place = number_of(answer->json, "place");
    const bool has_hope = person->is_patient || person->place <= 2 * crowd->script->stock;
    person->is_watching = str_is(state, "waiting") && has_hope;
    if (str_is(state, "won"))
        receive_order(crowd, person, crowd_text(answer->json, "order_id"));
}

/* One who vanishes is still looked after: the order is read again once it should have expired. */
static void decide_on_paying(Crowd *crowd, Person *person, const Answer *answer)
{
    SeenOrder *order = crowd_order_of(crowd, person);
    int64_t pay_by_ms = crowd->scene->began_at_ms;
    clock_parse(str_of(crowd_text(answer->json, "pay_by")), &pay_by_ms);
    order->unpaid_us = person->acting.fetch.arrived_us;
    order->pay_by_us = (pay_by_ms - crowd->scene->began_at_ms) * MILLISECOND_US;
    if (person->habit == HABIT_VANISHES)
        plan(crowd, &person->acting, STEP_ORDER,
             MAX(order->pay_by_us + SECOND_US / 2, crowd->now_us));
    else
        plan(crowd, &person->acting, STEP_TOP_UP, crowd->now_us);
}

static void after_order(Crowd *crowd, Person *person, const Answer *answer)
{
    SeenOrder *order = crowd_order_of(crowd, person);
    order->state =
        answer->error ? ORDER_FAILED : order_state_parse(crowd_text(answer->json, "state"));
    if (order->state == ORDER_UNPAID && !order->unpaid_us) {
        decide_on_paying(crowd, person, answer);
    } else if (order->state == ORDER_UNPAID) {
        plan(crowd, &person->acting, STEP_ORDER, crowd->now_us + SECOND_US / 2);
    } else if (order->state == ORDER_QUEUED) {
        const int64_t wait_us = QUEUED_POLL_US_MIN + (crowd->now_us - order->given_us) / 2;
        plan(crowd, &person->acting, STEP_ORDER, crowd->now_us + MIN(wait_us, QUEUED_POLL_US_MAX));
    } else if (person->is_bot) {
        flood(crowd, person);
    }
}

static void after_top_up(Crowd *crowd, Person *person, const Answer *answer)
{
    (void)answer;
    const int64_t left_us = MAX(crowd_order_of(crowd, person)->pay_by_us - crowd->now_us, 0);
    const int64_t wait_us = person->habit == HABIT_PAYS_LATE ? left_us + REACTION_US_MIN
                                                             : random_below(person, left_us / 2);
    plan(crowd, &person->acting, STEP_PAY, crowd->now_us + wait_us);
}

static void after_payment(Crowd *crowd, Person *person, const Answer *answer)
{
    if (!answer->error) {
        person->has_paid = true;
        crowd_order_of(crowd, person)->paid_us = person->acting.fetch.sent_us;
    }
    plan(crowd, &person->acting, STEP_ORDER, crowd->now_us);
}

/* A page tries five times. Its reader then gives up, unless there is an order to lose. */
static void try_again(Crowd *crowd, Lane *lane, const Answer *answer)
{
    Person *person = lane->person;
    const bool is_spent =
        ++lane->failures >= TRIES_MAX || answer->retry_after_s > RETRY_AFTER_S_MAX;
    if (is_spent && lane->step < STEP_ORDER && lane->step != STEP_STATUS) {
        person->is_watching = false;
        return;
    }
    const int64_t backoff_us = (100 * MILLISECOND_US) << MIN(lane->failures, TRIES_MAX);
    plan(crowd, lane, lane->step,
         crowd->now_us + MIN(answer->retry_after_s, RETRY_AFTER_S_MAX) * SECOND_US + backoff_us +
             random_below(person, backoff_us));
}

void crowd_react(Crowd *crowd, Lane *lane, const Answer *answer)
{
    static void (*const reactions[STEP_COUNT])(Crowd *, Person *, const Answer *) = {
        [STEP_LOAD] = after_load,       [STEP_SIGN_UP] = after_sign_up,
        [STEP_SIGN_IN] = after_sign_in, [STEP_STATUS] = after_status,
        [STEP_BUY] = after_buy,         [STEP_ENTER] = after_entry,
        [STEP_PLACE] = after_place,     [STEP_ORDER] = after_order,
        [STEP_TOP_UP] = after_top_up,   [STEP_PAY] = after_payment,
    };
    const bool is_passing = answer->error == ERR_UNAVAILABLE || answer->error == ERR_BUSY ||
                            answer->error == ERR_RATE_LIMITED;
    if (is_passing && !crowd_is_flooding(lane)) {
        try_again(crowd, lane, answer);
    } else {
        lane->failures = 0;
        reactions[lane->step](crowd, lane->person, answer);
    }
}

void crowd_admit(Crowd *crowd, Person *person, int64_t number)
{
    const Script *script = crowd->script;
    const Lane lane = { .fetch.browser = &person->browser, .person = person };
    *person = (Person){
        .browser.number = (uint32_t)number,
        .loading = lane,
        .polling = lane,
        .acting = lane,
        .login = crowd->scene->logins[number],
        .random = (uint64_t)script->seed << 32 | (uint64_t)number,
        .is_bot = number >= script->buyers,
    };
    person->polling.fetch.is_background = true;
    person->is_patient = random_below(person, 100) < PATIENT_PERCENT;
    if (!person->is_bot && random_below(person, 100) < UNPAID_PERCENT)
        person->habit = random_below(person, 2) ? HABIT_PAYS_LATE : HABIT_VANISHES;

    if (person->is_bot) {
        const int64_t start_us = MAX(script->opens_us - BOT_HEAD_START_US, 0);
        press(crowd, person, start_us + random_below(person, SECOND_US));
        if (script->mode == MODE_DRAW)
            watch_sale(crowd, person);
    } else if (number < script->latecomers) {
        const int64_t last_us = script->opens_us * (number < script->sign_ups ? 6 : 9) / 10;
        open_page(crowd, person, VISIT_SALE, random_below(person, last_us));
    } else {
        take_part(crowd, person);
    }
}
