/* `seckill run`: starting, refusing to start, restarting and stopping. */
#include "harness/harness.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static void assert_one_line(Outcome outcome, int status, const char *part)
{
    cr_assert_eq(outcome.status, status, "%d: %s", outcome.status, outcome.err);
    ASSERT_CONTAINS(outcome.err, part);
    cr_assert_str_eq(strchr(outcome.err, '\n'), "\n", "%s", outcome.err);
    cr_assert_str_empty(outcome.out);
}

static Pids children_of(pid_t parent)
{
    const Pids children = process_children(parent);
    cr_assert_gt(children.count, 0);
    return children;
}

static void await_end_of(Pids pids)
{
    for (size_t i = 0; i < pids.count; i++)
        WAIT_UNTIL(!process_is_alive(pids.items[i]));
}

static void assert_sells(Shop *shop)
{
    buy_unpaid(shop, shop_buyer(shop), shop_open_sale(shop, "'price':100,'stock':1"));
}

Scenario(run, prints_its_address_lists_its_processes_and_stops_them_all)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.rush=3", "pools.shop=1" } });
    cr_assert_str_eq(file_text(shop->supervisor->out_path), text("ready: %s\n", shop->url));

    static const char *const roles[] = { "redis", "worker", "rush", "rush",
                                         "rush",  "shop",   "auth", "nginx" };
    const Response status = response_of_json(shop_command(shop, NULL, "status", "--json").out);
    cr_assert_eq(response_count(status, "processes"), COUNT_OF(roles));
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        cr_assert_str_eq(response_text(status, text("processes.%zu.role", i)), roles[i]);
        cr_assert(process_is_alive((pid_t)response_int(status, text("processes.%zu.pid", i))));
    }
    const id_t auth = (id_t)shop_pids(shop, "auth").items[0];
    cr_assert_gt(getpriority(PRIO_PROCESS, auth), getpriority(PRIO_PROCESS, 0));

    const Pids all = shop_pids(shop, NULL);
    kill(shop->supervisor->pid, SIGINT);
    cr_assert_eq(program_wait(shop->supervisor).status, 0);
    for (size_t i = 0; i < all.count; i++)
        cr_assert_not(process_is_alive(all.items[i]));
    assert_one_line(shop_command(shop, NULL, "status"), 1, "not running");
}

Scenario(run, listens_on_loopback_alone_and_keeps_its_files_private)
{
    umask(0);
    Shop *shop = shop_start((ShopOptions){ 0 });
    assert_sells(shop);

    Shop elsewhere = { .url = text("http://127.0.0.2:%d", shop->port) };
    cr_assert_eq(api_get(&elsewhere, ANYONE, "/api/time").status, 0);
    cr_assert_str_eq(shop_redis(shop, "CONFIG", "GET", "port"), "port\n0");
    cr_assert_str_eq(shop_redis(shop, "CONFIG", "GET", "appendfsync"), "appendfsync\nalways");

    static const char *const files[] = { "secret.key", "seckill.ini", "seckill.db",
                                         "run/overrides" };
    struct stat file;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_assert(stat(shop_path(shop, files[i]), &file) == 0 && (file.st_mode & 0777) == 0600,
                  "%s", files[i]);
    cr_assert(stat(shop->dir, &file) == 0 && (file.st_mode & 0777) == 0700);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(password_hash) FROM accounts"), 0);
}

static const char *demo_token(Shop *shop, const char *name)
{
    const char *line = strstr(file_text(shop->supervisor->out_path), text("\n  %s ", name));
    char password[64];
    cr_assert(line && sscanf(line, "%*s %63s", password) == 1);
    const char *body = json("{'name':'%s','password':'%s'}", name, password);
    return response_text(ASSERT_OK(api_post(shop, ANYONE, "/api/sessions", body)), "token");
}

/* Lays the programs and pages out as an installation, which anybody may use. Returns its bin/. */
static const char *install_copy(void)
{
    const char *script = "mkdir -p bin share/seckill && cp \"$1\"/seckill* bin &&"
                         " cp -RL \"$1\"/../share/seckill/html share/seckill && chmod -R a+rwX .";
    const Outcome copied =
        program_run((Launch){ .arguments = ARGUMENTS("sh", "-c", script, "sh", program_path("")) });
    cr_assert_eq(copied.status, 0, "%s", copied.err);
    return text("%s/bin", scenario_folder());
}

/* The other scenarios run as whoever runs the tests, which in CI is root. */
Scenario(run, a_copy_of_the_programs_gives_an_ordinary_user_a_demo_once)
{
    Shop *shop = shop_start((ShopOptions){ .demo = true, .bin = install_copy(), .user = NOBODY });
    struct stat secret;
    cr_assert(stat(shop_path(shop, "secret.key"), &secret) == 0 && secret.st_uid != 0);

    ASSERT_CONTAINS(ASSERT_OK(api_get(shop, ANYONE, "/")).body, "<html");
    const Person buyer = { .token = demo_token(shop, "buyer") };
    ASSERT_OK(api_post(shop, (Person){ .token = demo_token(shop, "merchant") }, "/api/products",
                       json("{'name':'Lamp'}")));
    buy_unpaid(shop, buyer, (Listing){ .orders_path = "/api/sales/10001/orders" });
    cr_assert(listing_is(shop, (Listing){ .path = "/api/sales/20001" }, "upcoming"));
    ASSERT_AUDIT(shop);

    shop_stop(shop);
    shop_run(shop);
    cr_assert_str_eq(file_text(shop->supervisor->out_path), text("ready: %s\n", shop->url));
    cr_assert_eq(response_count(api_get(shop, buyer, "/api/products"), "items"), 4);
}

Scenario(run, works_in_a_folder_with_a_long_and_awkward_path)
{
    Shop *shop = shop_new((ShopOptions){ 0 });
    shop->dir = text("%s/a \"$b\";/%s", shop->dir, repeated("long", 50));
    shop_run(shop);
    assert_sells(shop);
}

Scenario(run, a_second_run_and_a_taken_port_get_one_line_and_harm_nothing)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const char *overrides = file_text(shop_path(shop, "run/overrides"));

    Shop *same_folder = shop_new((ShopOptions){ 0 }), *same_port = shop_new((ShopOptions){ 0 });
    same_folder->dir = shop->dir;
    same_port->port = shop->port;
    assert_one_line(shop_run_refused(same_folder), 1, "already running");
    assert_one_line(shop_run_refused(same_port), 1, text("port %d", shop->port));

    cr_assert_str_eq(file_text(shop_path(shop, "run/overrides")), overrides);
    assert_sells(shop);
}

Scenario(run, a_bad_setting_gets_one_line_that_names_it)
{
    static const struct {
        const char *setting, *named;
        int status;
    } cases[] = {
        { "queue.backlog_max=many", "queue.backlog_max", 2 },
        { "queue.backlog=5", "queue.backlog", 2 },
        { "shop.currency", "shop.currency", 2 },
        { "shop.currency=DOLLAR", "shop.currency", 1 },
        { "nginx.address=everywhere", "nginx.address", 1 },
        { "nginx.trusted_proxies=10.0.0.0/33", "nginx.trusted_proxies", 1 },
        { "shop.allowed_origins=https://a.example/path", "shop.allowed_origins", 1 },
        { "limits.rules=missing.json", "missing.json", 1 },
    };
    Shop *shop = shop_new((ShopOptions){ 0 });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shop->options.settings[0] = cases[i].setting;
        assert_one_line(shop_run_refused(shop), cases[i].status, cases[i].named);
    }

    shop->options.settings[0] = NULL;
    scenario_file(text("shop-%d/seckill.ini", shop->port), "[pools]\n\nrush = none\n");
    assert_one_line(shop_run_refused(shop), 1, "seckill.ini line 3: pools.rush");
}

Scenario(run, a_relative_path_starts_where_the_command_was_typed)
{
    scenario_file("rules.json", json("{'ClientRateLimiting':{'GeneralRules':"
                                     "[{'Endpoint':'*','Period':'1h','Limit':1}]}}"));
    Shop *shop = shop_start((ShopOptions){ .settings = { "limits.rules=rules.json" } });
    const Person buyer = shop_buyer(shop);
    ASSERT_OK(api_get(shop, buyer, "/api/orders"));
    ASSERT_PROBLEM(api_get(shop, buyer, "/api/orders"), 429, "rate_limited");
}

Scenario(run, a_newer_format_is_refused_and_left_alone)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    shop_stop(shop);
    shop_sql(shop, "UPDATE format SET version = 9999");

    assert_one_line(shop_run_refused(shop), 1, "newer");
    assert_one_line(shop_command(shop, NULL, "buyers", "1"), 1, "newer");
    cr_assert_eq(shop_sql_int(shop, "SELECT version FROM format"), 9999);
}

Scenario(run, restarts_each_role_and_leaves_no_orphan_of_nginx)
{
    static const char *const roles[] = { "nginx", "redis", "rush", "shop", "auth", "worker" };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    const Pids nginx_workers = children_of(shop_pids(shop, "nginx").items[0]);

    for (size_t i = 0; i < COUNT_OF(roles); i++)
        shop_kill(shop, roles[i]);
    await_end_of(nginx_workers);

    Response claim;
    WAIT_UNTIL((claim = buy(shop, buyer, sale)).status == 202);
    order_await(shop, buyer, response_text(claim, "id"), "unpaid");
    ASSERT_OK(
        api_post(shop, ANYONE, "/api/accounts", json("{'name':'ann','password':'12345678'}")));
}

Scenario(run, kill_9_of_the_supervisor_leaves_no_orphan)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Pids all = shop_pids(shop, NULL);
    const Pids nginx_workers = children_of(shop_pids(shop, "nginx").items[0]);

    kill(shop->supervisor->pid, SIGKILL);
    await_end_of(all);
    await_end_of(nginx_workers);
    assert_one_line(shop_command(shop, NULL, "status"), 1, "not running");
    shop_run(shop);
    assert_sells(shop);
}

Scenario(run, a_program_that_cannot_start_gets_one_line_with_its_last_words)
{
    Shop *shop = shop_new((ShopOptions){ .bin = install_copy() });
    chmod(scenario_file("bin/seckill-worker", "#!/bin/sh\necho out of luck\nexit 1\n"), 0755);
    assert_one_line(shop_run_refused(shop), 1, "worker cannot start: out of luck");
}

Scenario(run, a_backend_in_a_crash_loop_is_left_out_and_then_taken_back)
{
    enum { DEATHS = 8, BUYERS = 100 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1000");
    for (int i = 1; i < DEATHS; i++)
        shop_kill(shop, "rush");
    kill(shop_pids(shop, "rush").items[0], SIGKILL);

    WAIT_UNTIL(shop_pids(shop, "rush").count == 1);
    cr_assert_eq(count_status(buy_at_once(shop, sale, BUYERS), 202), BUYERS);
    WAIT_UNTIL(shop_pids(shop, "rush").count == 2);
    cr_assert_eq(unlink(shop_path(shop, "run/rush-2.sock")), 0);
    cr_assert_eq(count_status(buy_at_once(shop, sale, BUYERS), 202), BUYERS);
}

Scenario(run, a_large_log_is_moved_aside)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    shop_stop(shop);
    const char *lines = repeated("sixteen letters\n", 600000);
    scenario_file(text("shop-%d/log/auth.log", shop->port), lines);

    shop_run(shop);
    WAIT_UNTIL(access(shop_path(shop, "log/auth.log.1"), F_OK) == 0);
    cr_assert(str_starts_with(str_of(file_text(shop_path(shop, "log/auth.log.1"))), str_of(lines)));
    cr_assert_null(strstr(shop_log(shop, "auth"), "sixteen"));
}
