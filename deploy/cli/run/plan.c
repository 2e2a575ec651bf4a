#include "run/plan.h"

#include "base/buffer.h"
#include "base/embedded.h"
#include "base/file.h"
#include "run/backend.h"
#include "run/nginx.h"

#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define REDIS_CONFIG_FILE "run/redis.conf"

enum { AUTH_NICENESS = 10 };

extern const EmbeddedFile redis_config[];

typedef struct {
    Arena *arena;
    const char *bin, *dir;          /* Of this program, and of the shop. */
    const NetworkEndpoint *backend; /* NULL on a host with nginx. */
    Process *next;
    const char *problem;
} Plan;

static const char *find_program(Plan *plan, const char *name, const char *folders)
{
    for (Str rest = str_of(folders); rest.len;) {
        const Str folder = str_cut(&rest, ':');
        const char *path = arena_printf(plan->arena, "%.*s/%s", (int)folder.len, folder.ptr, name);
        if (path[0] == '/' && access(path, X_OK) == 0)
            return path;
    }
    plan->problem = arena_printf(plan->arena, "cannot find the program %s in %s", name, folders);
    return NULL;
}

/* Debian leaves sbin out of an ordinary user's PATH. */
static const char *find_server(Plan *plan, const char *name)
{
    const char *path = str_of(getenv("PATH")).ptr;
    return find_program(plan, name, arena_printf(plan->arena, "%s:/usr/sbin:/usr/bin", path));
}

static void add_redis(Plan *plan)
{
    *plan->next++ = (Process){
        .role = "redis",
        .arguments = { find_server(plan, "redis-server"), "../" REDIS_CONFIG_FILE },
        .folder = "redis",
        .stage = STAGE_DATA,
        .stop_signal = SIGTERM,
    };
}

static Process *add_program(Plan *plan, const char *role, const char *program, const char *pool)
{
    *plan->next = (Process){
        .role = role,
        .arguments = { find_program(plan, program, plan->bin), "--dir", plan->dir,
                       pool ? "--pool" : NULL, pool },
        .stage = STAGE_PROGRAMS,
        .stop_signal = SIGTERM,
    };
    return plan->next++;
}

/* A socket each, so that nginx's kept connections spread evenly. On a port, the kernel deals. */
static void add_rush_pool(Plan *plan, int64_t size)
{
    for (int i = 1; i <= size; i++) {
        Process *process = add_program(plan, "rush", "seckill-fcgi", "rush");
        process->endpoint = backend_endpoint(plan->arena, plan->backend, POOL_RUSH, i);
        process->has_stand_ins = size > 1;
    }
}

/* One socket for all, so that a request goes to whichever process is free. */
static void add_blocking_pool(Plan *plan, BackendPool pool, int64_t size, int niceness)
{
    const Process *first = plan->next;
    const char *name = backend_pool_names[pool];
    for (int i = 0; i < size; i++) {
        Process *process = add_program(plan, name, "seckill-fcgi", name);
        process->endpoint = backend_endpoint(plan->arena, plan->backend, pool, 1);
        process->shares_socket_of = i > 0 ? first : NULL;
        process->niceness = niceness;
    }
}

static void add_nginx(Plan *plan, const Settings *settings)
{
    *plan->next++ = (Process){
        .role = "nginx",
        .arguments = { find_server(plan, "nginx"), "-p", "./", "-e", "stderr", "-c",
                       (NGINX_FOLDER "/nginx.conf") },
        .leftover = NGINX_SOCKET,
        .stage = STAGE_FRONT,
        .stop_signal = SIGQUIT, /* Finishes the requests in flight. */
    };
    const char *pages = arena_printf(plan->arena, "%s/../share/seckill/html", plan->bin);
    if (!plan->problem)
        plan->problem = nginx_configure(plan->arena, settings, pages);
}

static const char *check_workers(const Settings *settings)
{
    if (settings->pools_workers > 1 && !*settings->database_url)
        return "pools.workers can be more than 1 only with PostgreSQL, in database.url";
    if (!settings->pools_workers && !*settings->backend_listen)
        return "pools.workers cannot be 0 on a host with nginx, whose pictures a worker keeps current";
    return NULL;
}

const char *plan_make(Processes *processes, Arena *arena, const Settings *settings)
{
    char *self = arena_alloc(arena, PATH_MAX), *dir = arena_alloc(arena, PATH_MAX);
    if (!realpath("/proc/self/exe", self) || !getcwd(dir, PATH_MAX))
        return file_problem(arena, "find", "this program or its folder");

    const int64_t pooled = settings->pools_rush + settings->pools_shop + settings->pools_auth +
                           settings->pools_workers;
    Process *first = ARENA_NEW(arena, Process, pooled + 2); /* With Redis and nginx. */
    Plan plan = { .arena = arena, .bin = dirname(self), .dir = dir, .next = first };
    const char *problem = check_workers(settings);
    if (!problem)
        problem = backend_of_host(&plan.backend, arena, settings);
    if (problem)
        return problem;

    if (!*settings->redis_url)
        add_redis(&plan);
    for (int i = 0; i < settings->pools_workers; i++)
        add_program(&plan, "worker", "seckill-worker", NULL);
    add_rush_pool(&plan, settings->pools_rush);
    add_blocking_pool(&plan, POOL_SHOP, settings->pools_shop, 0);
    add_blocking_pool(&plan, POOL_AUTH, settings->pools_auth, AUTH_NICENESS);
    if (!plan.backend)
        add_nginx(&plan, settings);
    *processes = (Processes){ first, plan.next };
    return plan.problem ? plan.problem
                        : file_write(arena, REDIS_CONFIG_FILE, str_of(redis_config[0].text), 0600);
}
