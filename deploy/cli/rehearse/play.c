#include "rehearse/play.h"

#include "base/stop.h"
#include "rehearse/requests.h"
#include "rehearse/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

enum { PROGRESS_LINES = 9 };

/* Thousands in a row get the same status or refusal, which is then parsed once. */
typedef struct {
    Buffer body;
    json_object *json;
} LastBody;

typedef struct {
    Crowd crowd;
    LastBody last_bodies[STEP_COUNT];
} Player;

static json_object *parse(LastBody *last, Str body)
{
    if (!str_equal(buffer_str(&last->body), body)) {
        last->body.len = 0;
        buffer_add(&last->body, body);
        json_object_put(last->json);
        last->json = json_tokener_parse(buffer_str(&last->body).ptr);
    }
    return last->json;
}

static Answer answer_of(Player *player, Step step, const HttpReply *reply)
{
    Answer answer = { .retry_after_s = reply->retry_after_s };
    const bool is_success = reply->status / 100 == 2;
    if (step != STEP_LOAD || !is_success)
        answer.json = parse(&player->last_bodies[step], reply->body);
    if (!is_success) {
        const ErrorCode named = error_parse(str_of(crowd_text(answer.json, "code")));
        answer.error = named ? named : ERR_UNAVAILABLE;
    }
    return answer;
}

static Topic topic_of(const Crowd *crowd, const Lane *lane)
{
    static const Topic topics[STEP_COUNT] = {
        [STEP_SIGN_UP] = TOPIC_SIGN_UP, [STEP_SIGN_IN] = TOPIC_SIGN_UP,
        [STEP_STATUS] = TOPIC_STATUS,   [STEP_BUY] = TOPIC_BUY,
        [STEP_ENTER] = TOPIC_BUY,       [STEP_PLACE] = TOPIC_PLACE,
        [STEP_ORDER] = TOPIC_ORDER,     [STEP_TOP_UP] = TOPIC_ORDER,
        [STEP_PAY] = TOPIC_ORDER,
    };
    if (lane->step != STEP_LOAD)
        return crowd_is_flooding(lane) ? TOPIC_BOT : topics[lane->step];
    const char *path = crowd->visits[lane->person->visit].paths[lane->person->loaded];
    return str_starts_with(str_of(path), STR("/api/")) ? TOPIC_PAGE_DATA : TOPIC_FILE;
}

static ReplyKind kind_of(Step step, ErrorCode error)
{
    if (error == ERR_UNAVAILABLE || error == ERR_BUSY)
        return KIND_FAILED;
    if (error == ERR_RATE_LIMITED)
        return KIND_LIMITED;
    if (error == ERR_SOLD_OUT)
        return KIND_SOLD_OUT;
    if (step == STEP_LOAD || step == STEP_STATUS)
        return step == STEP_LOAD ? KIND_PAGE : KIND_STATUS;
    return !error && (step == STEP_BUY || step == STEP_ENTER) ? KIND_ACCEPTED : KIND_OTHER;
}

static bool compose(void *context, Fetch *fetch, Buffer *request)
{
    const Crowd *crowd = &((Player *)context)->crowd;
    const Lane *lane = (Lane *)fetch;
    if (lane->step == STEP_STATUS && !lane->person->is_watching)
        return false;
    requests_write(crowd, lane, request);
    return true;
}

static void finish(void *context, Fetch *fetch, const HttpReply *reply)
{
    Crowd *crowd = &((Player *)context)->crowd;
    Lane *lane = (Lane *)fetch;
    const Answer answer = answer_of(context, lane->step, reply);
    const ReplyKind kind = kind_of(lane->step, answer.error);
    crowd->now_us = browsers_now_us(crowd->browsers);
    crowd->play->failed_buys += kind == KIND_FAILED && lane->step == STEP_BUY;
    measures_add(&crowd->play->measures, fetch, topic_of(crowd, lane), kind, crowd->now_us);
    crowd_react(crowd, lane, &answer);
}

static void print_progress(const Crowd *crowd, int64_t now_us, int64_t replies_per_second)
{
    const Play *play = crowd->play;
    Arena *arena = crowd->arena;
    printf("  %+5" PRId64 " s  %7s replies a second  %9s people answered  %7s orders\n",
           (now_us - crowd->script->opens_us) / SECOND_US, wording_count(arena, replies_per_second),
           wording_count(arena, play->answered),
           wording_count(arena, (int64_t)BUFFER_COUNT(&play->orders, SeenOrder)));
}

static const char *run(Crowd *crowd)
{
    const Script *script = crowd->script;
    const int64_t step_us = roundup(script->closes_us / PROGRESS_LINES, SECOND_US);
    int64_t show_at_us = step_us, replies_shown = 0;
    for (int64_t now_us = 0;
         now_us < script->ends_us && browsers_are_busy(crowd->browsers) && !stop_requested();) {
        const char *problem = browsers_turn(crowd->browsers);
        if (problem)
            return problem;
        now_us = browsers_now_us(crowd->browsers);
        if (now_us >= show_at_us) {
            const int64_t replies = period_replies(&crowd->play->measures.total);
            print_progress(crowd, show_at_us, (replies - replies_shown) * SECOND_US / step_us);
            replies_shown = replies;
            show_at_us += step_us;
        }
    }
    return NULL;
}

const char *play_day(Play *play, Arena *arena, const Script *script, const Scene *scene)
{
    *play = (Play){ .orders = { .arena = arena } };
    measures_open(&play->measures, arena, script);
    Player player = { .crowd = { .arena = arena, .script = script, .scene = scene, .play = play } };
    Crowd *crowd = &player.crowd;
    const char *problem = visits_read(arena, scene->sale_id, crowd->visits);
    if (problem)
        return problem;
    for (Step step = 0; step < STEP_COUNT; step++)
        player.last_bodies[step].body.arena = arena;

    crowd->browsers = browsers_open(arena, scene->port, scene->began_at_ms,
                                    (FetchHandler){ &player, compose, finish });
    Person *people = ARENA_NEW(arena, Person, script->buyers + script->bots);
    for (int64_t number = 0; number < script->buyers + script->bots; number++)
        crowd_admit(crowd, &people[number], number);

    const clock_t cpu_before = clock();
    problem = run(crowd);
    play->own_cpu_us = (clock() - cpu_before) * SECOND_US / CLOCKS_PER_SEC;
    play->links = browsers_close(crowd->browsers);
    for (Step step = 0; step < STEP_COUNT; step++)
        json_object_put(player.last_bodies[step].json);
    return problem;
}
