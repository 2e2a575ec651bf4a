#include "run/upstreams.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/list.h"
#include "run/backend.h"
#include "run/logs.h"
#include "run/nginx.h"
#include "run/template.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define TEMPLATE_NAME "upstreams.conf"
#define UPSTREAMS_FILE NGINX_FOLDER "/" TEMPLATE_NAME

enum { FILE_SIZE_MAX = 1 << 20, RELOAD_WAIT_MS = 10000, RELOAD_CHECK_MS = 10 };

extern const EmbeddedFile nginx_templates[];

static void add_endpoint(Buffer *values, const char *place, const NetworkEndpoint *backend,
                         BackendPool pool, int number)
{
    Arena *arena = values->arena;
    template_add(values, arena_printf(arena, "%s_%s", place, backend_pool_names[pool]), "%s",
                 backend_endpoint(arena, backend, pool, number)->name);
}

static const char *add_backends(Buffer *values, const Settings *settings)
{
    Str list = str_of(settings->nginx_backends);
    bool has_local = false, has_remote = false;
    for (const char *item; (item = list_next(values->arena, &list));) {
        if (strcmp(item, "local") == 0) {
            has_local = true;
            continue;
        }
        NetworkEndpoint backend;
        const char *problem =
            backend_parse(&backend, values->arena, settings, "nginx.backends", item);
        if (problem)
            return problem;
        for (BackendPool pool = 0; pool < POOL_COUNT; pool++)
            add_endpoint(values, "remote", &backend, pool, 1);
        has_remote = true;
    }
    template_add(values, "own_part", "%s", has_local ? "" : " backup");
    return has_local || has_remote ? NULL : "nginx.backends must list local, or another host";
}

const char *upstreams_write(Arena *arena, const Settings *settings, int64_t rush_sockets,
                            int64_t version)
{
    Buffer values = { .arena = arena };
    const char *problem = add_backends(&values, settings);
    if (problem)
        return problem;
    for (BackendPool pool = 0; pool < POOL_COUNT; pool++) {
        for (int number = 1; number <= (pool == POOL_RUSH ? rush_sockets : 1); number++)
            add_endpoint(&values, "own", NULL, pool, number);
    }
    template_add(&values, "rush_sockets", "%" PRId64, rush_sockets);
    template_add(&values, "version", "%" PRId64, version);

    const EmbeddedFile *file = nginx_templates;
    while (strcmp(file->name, TEMPLATE_NAME) != 0)
        file++;
    return file_write(arena, UPSTREAMS_FILE, template_fill(&values, file->text), 0600);
}

/* The settings may have changed since the pool was started. */
static int count_rush_sockets(Arena *arena)
{
    int count = 0;
    while (access(backend_endpoint(arena, NULL, POOL_RUSH, count + 1)->name, F_OK) == 0)
        count++;
    return count;
}

static const char *signal_nginx(Arena *arena)
{
    Str content;
    int64_t pid = 0;
    const char *problem = file_read(arena, NGINX_FOLDER "/pid", FILE_SIZE_MAX, &content);
    if (problem)
        return problem;
    if (!str_to_int(str_cut(&content, '\n'), &pid) || !pid || kill((pid_t)pid, SIGHUP) != 0)
        return "nginx is not running";
    return NULL;
}

/* nginx says only in its log that it has refused a configuration. */
static const char *await_version(Arena *arena, int64_t version, const char *line_before)
{
    const char *path = arena_printf(arena, "/version/%" PRId64, version);
    const int64_t deadline_ms = clock_steady_ms() + RELOAD_WAIT_MS;
    while (!nginx_answers(path)) {
        const ArenaMark mark = arena_mark(arena);
        const char *line = logs_last_line(arena, "nginx");
        if ((strstr(line, "[emerg]") && strcmp(line, line_before) != 0) ||
            clock_steady_ms() > deadline_ms)
            return arena_printf(arena, "nginx did not take the change: %s", line);
        arena_rewind(arena, mark);
        clock_sleep_ms(RELOAD_CHECK_MS);
    }
    return NULL;
}

const char *upstreams_reload(Arena *arena, const Settings *settings)
{
    const int64_t version = clock_now_ms();
    const char *line_before = logs_last_line(arena, "nginx");
    Str before;
    const char *problem = file_read(arena, UPSTREAMS_FILE, FILE_SIZE_MAX, &before);
    if (!problem)
        problem = upstreams_write(arena, settings, count_rush_sockets(arena), version);
    if (problem)
        return problem;

    problem = signal_nginx(arena);
    if (!problem)
        problem = await_version(arena, version, line_before);
    const char *undoing = problem ? file_write(arena, UPSTREAMS_FILE, before, 0600) : NULL;
    return undoing ? undoing : problem;
}
