/* The people and bots of a play. play.c sends what they ask for, and crowd.c is what they do. */
#pragma once

#include "rehearse/play.h"
#include "rehearse/visits.h"

#include <json.h>

typedef enum {
    STEP_LOAD,
    STEP_SIGN_UP,
    STEP_SIGN_IN,
    STEP_STATUS,
    STEP_BUY,
    STEP_ENTER,
    STEP_PLACE,
    STEP_ORDER,
    STEP_TOP_UP, /* The admin credits the price to the balance, in place of a payment provider. */
    STEP_PAY,
    STEP_COUNT
} Step;

typedef enum { HABIT_PAYS, HABIT_PAYS_LATE, HABIT_VANISHES } Habit;

typedef struct Person Person;

/* One thing at a time that a browser does. */
typedef struct {
    Fetch fetch; /* First, so that it leads back here. */
    Person *person;
    Step step;
    int failures; /* In a row. */
} Lane;

struct Person {
    Browser browser;
    Lane loading, polling, acting;
    Login login;
    uint64_t random;
    Habit habit;
    bool is_bot;
    bool is_patient; /* Stays after losing, in the hope of a returned unit. */
    bool is_watching, has_entered, has_answer, has_paid;
    VisitKind visit;
    size_t loaded, loaded_bytes; /* Of that visit. */
    int presses;                 /* Each has its own idempotency key. */
    int64_t place;
    size_t order; /* Its index among the play's orders. */
};

typedef struct {
    Arena *arena;
    const Script *script;
    const Scene *scene;
    Play *play;
    Browsers *browsers;
    Visit visits[VISIT_COUNT];
    int64_t now_us;
} Crowd;

typedef struct {
    ErrorCode error; /* ERR_UNAVAILABLE also stands for no reply. */
    int64_t retry_after_s;
    json_object *json;
} Answer;

/* Gives person number `number` a character, and the first thing to do. */
void crowd_admit(Crowd *crowd, Person *person, int64_t number);

/* Decides what follows the answer to a lane's request. */
void crowd_react(Crowd *crowd, Lane *lane, const Answer *answer);

static inline SeenOrder *crowd_order_of(const Crowd *crowd, const Person *person)
{
    return &BUFFER_ITEMS(&crowd->play->orders, SeenOrder)[person->order];
}

static inline bool crowd_is_flooding(const Lane *lane)
{
    return lane->person->is_bot && (lane->step == STEP_BUY || lane->step == STEP_ENTER);
}

/* A member of an object as text; "" if it is missing or null. */
const char *crowd_text(json_object *object, const char *key);
