#include "faults.h"

#include "shop/ids.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { A_MOMENT_MS = 300, FULL_FILE_SIZE = 4096 };

#define REDIS(world, ...)                                                                \
    ((world)->cluster.dir ? cluster_ask((world)->cluster, (world)->primary, __VA_ARGS__) \
                          : shop_redis((world)->history.shop, __VA_ARGS__))

static void spoil_list(World *world, const Fault *fault)
{
    const char *product_id = world->history.sales[SCARCE].product_id;
    const int tag = id_tag_of_product(strtoll(product_id, NULL, 10));
    REDIS(world, "RPUSH", text("sk:{%d}:queue:%s", tag, product_id), fault->name);
    REDIS(world, "SADD", text("sk:{%d}:work", tag), product_id);
}

static void kill_role(World *world, const Fault *fault)
{
    shop_signal(world->history.shop, fault->subject, SIGKILL);
}

static void freeze_role(World *world, const Fault *fault)
{
    shop_signal(world->history.shop, fault->subject, SIGSTOP);
}

static void wake_role(World *world, const Fault *fault)
{
    shop_signal(world->history.shop, fault->group == IN_WORKER ? "worker" : fault->subject,
                SIGCONT);
}

/* Where no claim gets through, the worker never reaches the point, and is hit where it is. */
static void hit_worker(World *world, const char *order, const char *point, int signal_number)
{
    history_run(&world->history, A_MOMENT_MS);
    if (unlink(shop_path(world->history.shop, text("run/%s-%s", order, point))) == 0)
        shop_signal(world->history.shop, "worker", signal_number);
}

static void crash_worker(World *world, const Fault *fault)
{
    shop_crash_at(world->history.shop, fault->subject);
    hit_worker(world, "crash-at", fault->subject, SIGKILL);
}

static void freeze_worker(World *world, const Fault *fault)
{
    shop_freeze_at(world->history.shop, fault->subject);
    hit_worker(world, "freeze-at", fault->subject, SIGSTOP);
}

static void kill_everything(World *world, const Fault *fault)
{
    (void)fault;
    shop_kill_all(world->history.shop);
    history_run(&world->history, A_MOMENT_MS);
    shop_run(world->history.shop);
}

static void fill_memory(World *world, const Fault *fault)
{
    (void)fault;
    REDIS(world, "CONFIG", "SET", "maxmemory", "1");
}

static void free_memory(World *world, const Fault *fault)
{
    (void)fault;
    REDIS(world, "CONFIG", "SET", "maxmemory", "0");
}

static void empty_redis(World *world, const Fault *fault)
{
    (void)fault;
    if (world->cluster.dir || history_pick(&world->history, 2))
        REDIS(world, "FLUSHALL");
    else
        shop_empty_redis(world->history.shop);
}

static void copy_redis(World *world, const Fault *fault)
{
    (void)fault;
    world->redis_copy = shop_copy_redis(world->history.shop);
}

static void restore_redis(World *world, const Fault *fault)
{
    (void)fault;
    shop_restore_redis(world->history.shop, world->redis_copy);
}

static void cut_off_replica(World *world, const Fault *fault)
{
    (void)fault;
    cluster_link(world->cluster, world->replica, false);
}

static void await_failover(World *world)
{
    WAIT_UNTIL(
        (history_run(&world->history, A_MOMENT_MS), cluster_leads(world->cluster, world->replica)));
}

static void fail_over(World *world, const Fault *fault)
{
    (void)fault;
    cluster_kill(world->cluster, world->primary);
    await_failover(world);
    cluster_link(world->cluster, world->replica, true);
    cluster_revive(world->cluster, world->primary);
}

static void freeze_primary(World *world, const Fault *fault)
{
    (void)fault;
    kill(cluster_pid(world->cluster, world->primary), SIGSTOP);
}

/* It wakes believing that it still leads. */
static void wake_primary(World *world, const Fault *fault)
{
    (void)fault;
    await_failover(world);
    kill(cluster_pid(world->cluster, world->primary), SIGCONT);
}

static void crash_postgres(World *world, const Fault *fault)
{
    (void)fault;
    cluster_crash_postgres(world->cluster);
}

static void revive_postgres(World *world, const Fault *fault)
{
    (void)fault;
    cluster_revive_postgres(world->cluster);
}

/* A parent first, so that the children that it starts meanwhile inherit the limit. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree of processes.
static void limit_files(pid_t pid, rlim_t size)
{
    prlimit(pid, RLIMIT_FSIZE, &(struct rlimit){ size, RLIM_INFINITY }, NULL);
    const Pids children = process_children(pid);
    for (size_t i = 0; i < children.count; i++)
        limit_files(children.items[i], size);
}

/* Writes fail as on a full disk, with no privilege needed. The scenario ignores SIGXFSZ. */
static void fill_disk(World *world, const Fault *fault)
{
    (void)fault;
    limit_files(world->history.shop->supervisor->pid, FULL_FILE_SIZE);
}

static void free_disk(World *world, const Fault *fault)
{
    (void)fault;
    limit_files(world->history.shop->supervisor->pid, RLIM_INFINITY);
}

const Fault faults[] = {
    { "an unreadable entry", IN_LIST, ON_BOTH, spoil_list, .loses = true },

    { "Redis emptied", IN_REDIS, ON_BOTH, NULL, empty_redis, .loses = true },
    { "Redis at maxmemory", IN_REDIS, ON_BOTH, fill_memory, free_memory },
    { "Redis restored", IN_REDIS, ON_ONE_HOST, copy_redis, restore_redis, .loses = true },
    { "Redis killed", IN_REDIS, ON_ONE_HOST, kill_role, NULL, "redis" },
    { "Redis frozen", IN_REDIS, ON_ONE_HOST, freeze_role, wake_role, "redis" },
    { "a full disk", IN_REDIS, ON_ONE_HOST, fill_disk, free_disk },
    { "a failover that loses writes", IN_REDIS, ON_CLUSTER, cut_off_replica, fail_over,
      .loses = true },
    { "a primary frozen", IN_REDIS, ON_CLUSTER, freeze_primary, wake_primary, .loses = true },

    { "workers killed", IN_WORKER, ON_BOTH, kill_role, NULL, "worker" },
    { "a worker frozen with entries", IN_WORKER, ON_BOTH, freeze_worker, wake_role,
      "before-commit" },
    { "a worker killed in its transaction", IN_WORKER, ON_BOTH, crash_worker, NULL, "in-commit" },
    { "a worker frozen in its transaction", IN_WORKER, ON_BOTH, freeze_worker, wake_role,
      "in-commit" },
    { "a worker killed before its trim", IN_WORKER, ON_BOTH, crash_worker, NULL, "after-commit" },
    { "a worker frozen before its trim", IN_WORKER, ON_BOTH, freeze_worker, wake_role,
      "after-commit" },

    { "rush killed", IN_POOLS, ON_BOTH, kill_role, NULL, "rush" },
    { "shop killed", IN_POOLS, ON_BOTH, kill_role, NULL, "shop" },
    { "auth killed", IN_POOLS, ON_BOTH, kill_role, NULL, "auth" },
    { "nginx killed", IN_POOLS, ON_BOTH, kill_role, NULL, "nginx" },
    { "rush frozen", IN_POOLS, ON_BOTH, freeze_role, wake_role, "rush" },
    { "shop frozen", IN_POOLS, ON_BOTH, freeze_role, wake_role, "shop" },

    { "PostgreSQL restarted", IN_POSTGRES, ON_CLUSTER, crash_postgres, revive_postgres },

    { "everything killed", IN_ALL, ON_BOTH, NULL, kill_everything },
    { 0 },
};
