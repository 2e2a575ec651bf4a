#include "cluster.h"

#include "scenario.h"
#include "shop/ids.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATA_SCRIPT (EXAMPLE_FOLDER "/data")

static void run_script(const char *const *arguments)
{
    const Outcome outcome = program_run((Launch){ arguments });
    cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
}

static void stop_servers(void *dir)
{
    program_run((Launch){ ARGUMENTS(DATA_SCRIPT, "stop", dir) });
}

const char *cluster_address(void)
{
    cr_assert_eq(chmod(scenario_folder(), 0711), 0);
    const int pid = (int)getpid(); /* It has 22 bits at most. */
    return text("127.%d.%d.%d", 64 + (pid >> 16), (pid >> 8) & 255, pid & 255);
}

const char *cluster_settings(Cluster cluster)
{
    return file_text(text("%s/" SETTINGS_FILE, cluster.dir));
}

Cluster cluster_start(void)
{
    Cluster cluster = { text("%s/cluster", scenario_folder()), cluster_address() };
    scenario_defer(stop_servers, (void *)cluster.dir);
    run_script(ARGUMENTS(DATA_SCRIPT, "start", cluster.dir, cluster.address));

    Str access = str_of(file_text(text("%s/access", cluster.dir)));
    str_cut(&access, ' ');
    const Str password = str_cut(&access, ' ');
    cluster.password = arena_copy(scenario_arena(), password.ptr, password.len);
    return cluster;
}

Shop *cluster_open_shop(Cluster cluster, ShopOptions options)
{
    options.needs_sqlite = true; /* Only so that it gets no other database. */
    Shop *shop = shop_new(options);
    cr_assert_eq(mkdir(shop->dir, 0755), 0);
    const char *settings = cluster_settings(cluster);
    file_put(shop_path(shop, SETTINGS_FILE), str_of(settings));
    shop_run(shop);
    return shop;
}

const char *cluster_ask_from(Cluster cluster, int node, const char *const *words)
{
    const char *const *cli = ARGUMENTS(DATA_SCRIPT, "cli", cluster.dir, text("%d", node));
    return program_run((Launch){ program_arguments(cli, words) }).out;
}

const char *cluster_key_of(Listing sale)
{
    return text("sk:{%d}:sale:%s", id_tag_of_product(strtoll(sale.product_id, NULL, 10)), sale.id);
}

/* The first node whose answer starts so; 0 if there is none. */
static int find_node(Cluster cluster, const char *const *question, const char *answer)
{
    for (int node = 1; node <= CLUSTER_NODES; node++) {
        if (str_starts_with(str_of(cluster_ask_from(cluster, node, question)), str_of(answer)))
            return node;
    }
    return 0;
}

int cluster_primary_of(Cluster cluster, Listing sale)
{
    int node;
    WAIT_UNTIL((node = find_node(cluster, ARGUMENTS("EXISTS", cluster_key_of(sale)), "1\n")));
    return node;
}

int cluster_replica_of(Cluster cluster, int primary)
{
    const char *role = text("slave\n%s\n700%d\nconnected\n", cluster.address, primary);
    int node;
    WAIT_UNTIL((node = find_node(cluster, ARGUMENTS("ROLE"), role)));
    return node;
}

bool cluster_leads(Cluster cluster, int node)
{
    return str_starts_with(str_of(cluster_ask(cluster, node, "ROLE")), STR("master"));
}

static pid_t pid_in(const char *path)
{
    const pid_t pid = (pid_t)strtol(file_text(path), NULL, 10);
    cr_assert_gt(pid, 1);
    return pid;
}

pid_t cluster_pid(Cluster cluster, int node)
{
    return pid_in(text("%s/redis-%d/pid", cluster.dir, node));
}

static void end_process(pid_t pid, int signal_number)
{
    kill(pid, signal_number);
    WAIT_UNTIL(!process_is_alive(pid));
}

void cluster_kill(Cluster cluster, int node)
{
    end_process(cluster_pid(cluster, node), SIGKILL);
}

void cluster_revive(Cluster cluster, int node)
{
    run_script(ARGUMENTS(DATA_SCRIPT, "redis", cluster.dir, text("%d", node)));
}

/* An immediate shutdown ends every backend at once, and the next start recovers as from a crash. */
void cluster_crash_postgres(Cluster cluster)
{
    end_process(pid_in(text("%s/postgres/postmaster.pid", cluster.dir)), SIGQUIT);
}

void cluster_revive_postgres(Cluster cluster)
{
    run_script(ARGUMENTS(DATA_SCRIPT, "postgres", cluster.dir));
}

void cluster_link(Cluster cluster, int replica, bool linked)
{
    cluster_ask(cluster, replica, "CONFIG", "SET", "masteruser", linked ? "" : "nobody");
    if (!linked)
        cluster_ask(cluster, replica, "CLIENT", "KILL", "TYPE", "master");
}
