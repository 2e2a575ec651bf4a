#include "base/file.h"
#include "command.h"
#include "limits/limits.h"
#include "outbox/outside.h"
#include "run/backend.h"
#include "run/demo.h"
#include "run/folder.h"
#include "run/nginx.h"
#include "run/plan.h"
#include "run/supervisor.h"
#include "store/revocations.h"

#include <stdio.h>
#include <unistd.h>

/* Other processes read the value from the shop's folder, so a path is made absolute. */
static const char *add_override(Buffer *lines, const char *assignment)
{
    Settings trial;
    const char *problem = settings_assign(&trial, lines->arena, str_of(assignment));
    if (problem)
        return problem;

    Str value = str_of(assignment);
    const SettingRow *row = settings_find(str_cut(&value, '='));
    const char *text = arena_copy(lines->arena, value.ptr, value.len);
    if (row->kind == SETTING_PATH && *text)
        text = folder_absolute(lines->arena, text);
    buffer_printf(lines, "%s.%s=%s\n", row->section, row->key, text);
    return NULL;
}

static const char *collect_overrides(const Invocation *invocation, Buffer *lines)
{
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < BUFFER_COUNT(&invocation->options, GivenOption); i++) {
        const GivenOption given = BUFFER_ITEMS(&invocation->options, GivenOption)[i];
        if (strcmp(given.name, "set") == 0)
            problem = add_override(lines, given.value);
        else if (strcmp(given.name, "port") == 0)
            problem = add_override(lines, arena_printf(lines->arena, "nginx.port=%s", given.value));
    }
    return problem;
}

/* Migrates, and finds here, in one line, what would otherwise stop each process in its own log. */
static Error prepare_store(Store *store)
{
    TRY(store_open(store, STORE_CREATE));
    TRY(fail_if(outside_check(&store->settings, store->arena), ERR_BAD_INPUT));
    const char *warning = NULL;
    if (*store->settings.redis_url)
        TRY(redis_review(store->redis, store->arena, &warning));
    if (warning)
        fprintf(stderr, "warning: %s\n", warning);
    Limits *limits = NULL;
    const char *problem = limits_open(&limits, store->arena, &store->settings, &store->secret);
    limits_close(limits);
    return fail_if(problem, ERR_BAD_INPUT);
}

/* A connection to SQL must not be carried across a fork, so each use opens its own. */
static const char *with_store(Arena *arena, Error (*use)(Store *store))
{
    Store store;
    const Error error = use(&store);
    const char *problem = error.code ? arena_printf(arena, "%s", error.detail) : NULL;
    store_close(&store);
    return problem;
}

static Error add_demo(Store *store)
{
    TRY(store_open(store, STORE_EXISTING));
    return demo_add(store);
}

/* A rush process sells nothing until it has read the revoked tokens. */
static Error prime_redis(Store *store)
{
    TRY(store_open(store, STORE_EXISTING));
    return redis_connects(store->redis) ? revocations_publish(store) : fail(ERR_UNAVAILABLE, NULL);
}

static bool redis_is_primed(Arena *scratch, const Settings *settings)
{
    (void)settings;
    return with_store(scratch, prime_redis) == NULL;
}

static bool shop_is_ready(Arena *scratch, const Settings *settings)
{
    return *settings->backend_listen ? backend_is_up(scratch, settings)
                                     : nginx_answers("/api/ready");
}

static void announce(Arena *arena, const Settings *settings)
{
    Settings listening = *settings;
    if (!*settings->nginx_certificate)
        listening.shop_public_url = "";
    if (*settings->backend_listen)
        printf("ready: backend %s\n", settings->backend_listen);
    else
        printf("ready: %s\n", settings_public_url(&listening, arena));
    fflush(stdout);
    network_notify_systemd("READY=1");
}

static const char *supervise(Arena *arena, const Settings *settings, Processes processes)
{
    Supervisor supervisor = { .first = processes.first, .end = processes.end };
    const char *problem = supervisor_reach(&supervisor, STAGE_DATA, redis_is_primed, settings);
    if (!problem)
        problem = supervisor_reach(&supervisor, STAGE_FRONT, shop_is_ready, settings);

    if (problem) {
        problem = arena_printf(arena, "%s", problem); /* It must outlive the supervisor. */
    } else if (!supervisor.stop_requested) {
        announce(arena, settings);
        supervisor_serve(&supervisor);
    }
    supervisor_close(&supervisor);
    return problem;
}

static const char *start(const Invocation *invocation, Str overrides)
{
    Arena *arena = invocation->arena;
    Settings settings;
    Processes processes;
    const char *problem = file_write(arena, OVERRIDES_FILE, overrides, 0600);
    if (!problem)
        problem = settings_load(&settings, arena);
    if (!problem)
        problem =
            (*settings.backend_listen ? backend_check_ports : nginx_check_ports)(arena, &settings);
    if (!problem)
        problem = with_store(arena, prepare_store);
    if (!problem)
        problem = plan_make(&processes, arena, &settings);
    if (!problem && command_option(invocation, "demo"))
        problem = with_store(arena, add_demo);
    return problem ? problem : supervise(arena, &settings, processes);
}

static int run(Invocation *invocation)
{
    Buffer overrides = { .arena = invocation->arena };
    const char *problem = collect_overrides(invocation, &overrides);
    if (problem)
        return command_refuse(EXIT_USAGE, "%s", problem);

    supervisor_prepare();
    problem = folder_claim(invocation->arena, invocation->dir);
    if (problem)
        return command_finish(problem);

    problem = start(invocation, buffer_str(&overrides));
    unlink(OVERRIDES_FILE);
    return command_finish(problem);
}

const Command run_command = {
    .name = "run",
    .summary = "Start the shop, and restart whatever dies, until SIGINT or SIGTERM.",
    .options = {
        { "port", "N", "The port to listen on (default 8080)." },
        { "set", "KEY=VALUE", "Override a section.key of " SETTINGS_FILE " for this run. May be repeated." },
        { "demo", NULL, "Give a new shop a few products, and accounts whose passwords are shown once." },
    },
    .run = run,
};
