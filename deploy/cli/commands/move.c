#include "backup/draft.h"
#include "backup/settings_edit.h"
#include "command.h"
#include "run/folder.h"
#include "run/plan.h"
#include "run/supervisor.h"
#include "store/moving.h"

#include <signal.h>
#include <stdio.h>

#define RETIRED_FILE DATABASE_FILE ".moved"

static bool lists_are_drained(Arena *scratch, const Settings *settings)
{
    (void)scratch, (void)settings;
    Store store;
    bool drained = false;
    const bool answered = !store_open(&store, STORE_EXISTING).code && redis_connects(store.redis) &&
                          !moving_drain(&store, &drained).code;
    store_close(&store);
    return answered && drained;
}

/* The next start may be with another Redis, so the claims that wait in this one go to SQL now. */
static const char *drain_redis(Arena *arena, const Settings *settings)
{
    Processes processes;
    const char *problem = plan_make(&processes, arena, settings);
    if (problem)
        return problem;
    supervisor_prepare();
    Supervisor supervisor = { .first = processes.first, .end = processes.end };
    problem = supervisor_reach(&supervisor, STAGE_DATA, lists_are_drained, settings);
    if (problem || supervisor.stop_requested)
        problem = arena_printf(arena, "cannot take the queued claims out of Redis: %s",
                               problem ? problem : "interrupted");
    supervisor_close(&supervisor);

    sigset_t none; /* From here on a signal may end the command: the copy is one transaction. */
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return problem;
}

static Error copy_records(Arena *arena, const char *url)
{
    Store store;
    Error error = store_open(&store, STORE_EXISTING);
    if (!error.code)
        error = moving_copy(&store, url);
    if (error.code)
        error.detail = arena_printf(arena, "%s", error.detail);
    store_close(&store);
    return error;
}

static Error move_shop(const Invocation *invocation, const char *url)
{
    Arena *arena = invocation->arena;
    TRY(fail_if(command_enter(invocation), ERR_BAD_INPUT));
    if (folder_holder())
        return failf(arena, ERR_WRONG_STATE, "stop the shop in %s first", invocation->dir);
    TRY(fail_if(folder_claim(arena, "."), ERR_WRONG_STATE));
    Settings settings;
    TRY(fail_if(settings_load(&settings, arena), ERR_BAD_INPUT));
    if (*settings.database_url)
        return fail(ERR_WRONG_STATE, "this shop is in PostgreSQL already: database.url is set");

    TRY(moving_check_target(arena, url));
    TRY(fail_if(drain_redis(arena, &settings), ERR_UNAVAILABLE));
    TRY(copy_records(arena, url));
    const Error error = settings_edit(arena, settings_find(STR("database.url")), url);
    if (error.code)
        return failf(arena, error.code, "the records are copied; set database.url yourself: %s",
                     error.detail);
    /* So that nothing can sell from the old records by mistake. */
    TRY(draft_publish(arena, DATABASE_FILE, RETIRED_FILE));
    printf("moved, and database.url is set; %s/" RETIRED_FILE " is no longer needed\n",
           invocation->dir);
    return OK;
}

static int move(Invocation *invocation)
{
    const char *url = invocation->operands[0];
    if (!db_is_url(url))
        return command_refuse(EXIT_USAGE,
                              "URL must look like postgresql://user:password@host/name");
    return command_finish(move_shop(invocation, url).detail);
}

const Command move_command = {
    .name = "move",
    .operands = { "URL" },
    .summary = "Move a stopped shop from SQLite into an empty PostgreSQL database.",
    .run = move,
};
