/*
 * Rushes with payments, cancellations and expiries, while things break. SEED chooses the faults and
 * the requests. ROUNDS adds rounds to the first few, in which faults come alone or by lot.
 */
#include "faults.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALM_MS = 300, SHORT_FAULT_MS = 600, LONG_FAULT_MS = 4000, RESUMES_WITHIN_MS = 10000 };
enum { LONG_RUN_S = 3600 };

typedef struct {
    const Fault *faults[GROUP_COUNT];
    int64_t lasts_ms;
} Plan;

static size_t number_from(const char *variable, size_t otherwise)
{
    const char *given = getenv(variable);
    return given ? strtoul(given, NULL, 10) : otherwise;
}

/* Goes round the faults that this shop can have: those of one group, or for GROUP_COUNT all. */
static const Fault *nth_fault(const World *world, Group group, size_t place)
{
    Buffer fitting = { .arena = scenario_arena() };
    for (const Fault *fault = faults; fault->name; fault++) {
        if (fault->setup != (world->cluster.dir ? ON_ONE_HOST : ON_CLUSTER) &&
            (group == GROUP_COUNT || fault->group == group))
            *BUFFER_PUSH(&fitting, const Fault *) = fault;
    }
    const size_t count = BUFFER_COUNT(&fitting, const Fault *);
    return count ? BUFFER_ITEMS(&fitting, const Fault *)[place % count] : NULL;
}

/* A few rounds in which each fault has its turn. The groups of only one take a round each. */
static Plan plan_tour(const World *world, size_t round, size_t seed)
{
    const Group rare[] = { IN_LIST, IN_POSTGRES, IN_ALL };
    Plan plan = { .lasts_ms = SHORT_FAULT_MS };
    for (Group group = IN_REDIS; group <= IN_POOLS; group++)
        plan.faults[group] = nth_fault(world, group, round + seed * group);
    if (round < COUNT_OF(rare))
        plan.faults[rare[round]] = nth_fault(world, rare[round], 0);
    return plan;
}

static Plan plan_alone(const World *world, size_t place, int64_t lasts_ms)
{
    const Fault *fault = nth_fault(world, GROUP_COUNT, place);
    Plan plan = { .lasts_ms = lasts_ms };
    plan.faults[fault->group] = fault;
    return plan;
}

static Plan plan_by_lot(World *world, int64_t lasts_ms)
{
    Plan plan = { .lasts_ms = lasts_ms };
    for (Group group = 0; group < GROUP_COUNT; group++) {
        const size_t lot = history_pick(&world->history, SIZE_MAX);
        if (group == IN_REDIS || history_pick(&world->history, group == IN_WORKER ? 1 : 3) == 0)
            plan.faults[group] = nth_fault(world, group, lot);
    }
    return plan;
}

static void suffer(World *world, const Plan *plan)
{
    History *history = &world->history;
    history_run(history, CALM_MS);
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (plan->faults[group] && plan->faults[group]->begin)
            plan->faults[group]->begin(world, plan->faults[group]);
    }
    history_run(history, plan->lasts_ms);
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (plan->faults[group] && plan->faults[group]->end)
            plan->faults[group]->end(world, plan->faults[group]);
        /* Buyers meet what has become of Redis before a frozen worker wakes. */
        if (group == IN_REDIS && plan->faults[IN_WORKER])
            history_run(history, CALM_MS);
    }
}

static int count_wins(const History *history, const char *state)
{
    int count = 0;
    EACH (Win, win, &history->wins)
        count += strcmp(win->state, state) == 0;
    return count;
}

/* NULL, or the invariant that the round has broken. */
static const char *play(World *world, const Plan *plan)
{
    History *history = &world->history;
    Buffer names = { .arena = scenario_arena() };
    bool loses = false;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (!plan->faults[group])
            continue;
        buffer_printf(&names, "%s%s", names.len ? " + " : "", plan->faults[group]->name);
        loses |= plan->faults[group]->loses;
    }
    history_next_round(history);
    if (world->cluster.dir) {
        world->primary = cluster_primary_of(world->cluster, history->sales[SCARCE]);
        world->replica = cluster_replica_of(world->cluster, world->primary);
    }
    suffer(world, plan);

    const int64_t ended_ms = clock_steady_ms();
    while (!history_buy_one(history, ended_ms + RESUMES_WITHIN_MS) &&
           scenario_pause(ended_ms) < ended_ms + RESUMES_WITHIN_MS)
        continue;
    const int64_t took_ms = clock_steady_ms() - ended_ms;
    cr_assert_lt(took_ms, RESUMES_WITHIN_MS, "selling did not resume after %s", names.ptr);
    history_run(history, CALM_MS);
    const char *broken = history_check(history, loses);
    cr_log_info("replies=%zu paid=%d cancelled=%d expired=%d failed=%d resumed_ms=%d: %s",
                BUFFER_COUNT(&history->events, Event *), count_wins(history, "paid"),
                count_wins(history, "cancelled"), count_wins(history, "expired"),
                count_wins(history, "failed"), (int)took_ms, names.ptr);
    return broken ? text("%s, after %s", broken, names.ptr) : NULL;
}

static void play_rounds(World *world, Shop *shop, size_t tour_rounds)
{
    const size_t seed = number_from("SEED", 1), more_rounds = number_from("ROUNDS", 0);
    history_open(&world->history, shop, (unsigned short)seed);

    /* The number of requests depends on timing, so the plans are all drawn first. */
    Plan *plans = ARENA_NEW(scenario_arena(), Plan, tour_rounds + more_rounds);
    for (size_t i = 0; i < tour_rounds; i++)
        plans[i] = plan_tour(world, i, seed);
    for (size_t i = 0; i < more_rounds; i++) {
        const int64_t lasts_ms = history_pick(&world->history, 3) ? SHORT_FAULT_MS : LONG_FAULT_MS;
        plans[tour_rounds + i] = i % 2 ? plan_by_lot(world, lasts_ms)
                                       : plan_alone(world, (seed * more_rounds + i) / 2, lasts_ms);
    }
    for (size_t i = 0; i < tour_rounds + more_rounds; i++) {
        const char *broken = play(world, &plans[i]);
        cr_assert_null(broken, "seed %zu, round %zu: %s", seed, i + 1, broken);
    }
}

static Shop *start_one_host(void)
{
    signal(SIGXFSZ, SIG_IGN); /* The shop inherits this; see fill_disk. */
    return shop_start((ShopOptions){ .rules = NO_LIMITS, .needs_sqlite = true, .may_fail = true });
}

LongScenario(upheaval, on_one_host, LONG_RUN_S)
{
    play_rounds(&(World){ 0 }, start_one_host(), 6);
}

LongScenario(upheaval, on_a_cluster_with_two_workers, LONG_RUN_S)
{
    World world = { .cluster = cluster_start() };
    const ShopOptions options = { { "pools.workers=2" }, NO_LIMITS, .may_fail = true };
    play_rounds(&world, cluster_open_shop(world.cluster, options), 4);
}

static const Fault *fault_named(const char *name)
{
    const Fault *fault = faults;
    while (strcmp(fault->name, name) != 0)
        fault++;
    return fault;
}

Scenario(upheaval, the_check_notices_a_broken_guard)
{
    World world = { 0 };
    history_open(&world.history, start_one_host(), 1);
    shop_break(world.history.shop, "fences");
    const Plan plan = { { [IN_REDIS] = fault_named("Redis restored"),
                          [IN_WORKER] = fault_named("a worker frozen with entries") } };
    const char *broken;
    WAIT_WITHIN(4 * WAIT_MS, (broken = play(&world, &plan)));
    ASSERT_CONTAINS(broken, "invariant 4");
}
