/* Backends on other hosts. Each host is a folder of its own, and all share one loopback address. */
#include "harness/cluster.h"
#include "harness/harness.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAVE = 384, LONG_CROWD = 8 * WAVE, FIRST = 9010, SECOND = 9020, SILENT = 9030 };

typedef struct {
    const char *shared_settings;
    Shop *front;
    Request requests[WAVE];
    int64_t accepted;
    Responses last_wave;
} Rush;

static const char *at(int port)
{
    return text("%s:%d", cluster_address(), port);
}

static void write_settings(const Rush *rush, const Shop *host, const char *own)
{
    mkdir(host->dir, 0700);
    const char *rules = scenario_file("rules.json", NO_LIMITS);
    const char *all = text("%s[limits]\nrules = %s\n%s", rush->shared_settings, rules, own);
    file_put(shop_path(host, SETTINGS_FILE), str_of(all));
}

static void list_backends(const Rush *rush, const char *list)
{
    write_settings(rush, rush->front, text("[nginx]\nname_backend = true\nbackends = %s\n", list));
}

static Shop *new_backend(const Rush *rush, int port, const char *peers)
{
    Shop *host = shop_new((ShopOptions){ .needs_sqlite = true });
    write_settings(rush, host,
                   text("[backend]\nlisten = %s\npeers = %s\n[pools]\nworkers = 0\nshop = 2\n",
                        at(port), peers));
    return host;
}

/* No request has a key, and some are POSTs to the shop pool: nobody could safely repeat them. */
static Listing open_front(Rush *rush, const char *backends)
{
    rush->shared_settings = cluster_settings(cluster_start());
    rush->front = shop_new((ShopOptions){ .needs_sqlite = true });
    list_backends(rush, backends);
    shop_run(rush->front);

    const Listing sale = shop_open_sale(rush->front, "'price':100,'stock':10000000");
    const Person *buyers = shop_buyers(rush->front, WAVE);
    const Person merchant = shop_merchant(rush->front);
    for (size_t i = 0; i < WAVE; i++) {
        const Request product = { .path = "/api/products",
                                  .token = merchant.token,
                                  .body = json("{'name':'Cup'}") };
        rush->requests[i] = i % 48 ? buy_request(buyers[i], sale) : product;
    }
    return sale;
}

static void take_replies(Rush *rush, Responses replies)
{
    for (size_t i = 0; i < replies.count; i++)
        ASSERT_OK(replies.items[i]);
    rush->accepted += (int64_t)count_status(replies, 202);
}

/* Always true, so that it can stand in a condition. */
static bool send_wave(Rush *rush)
{
    rush->last_wave = api_send_all(rush->front, rush->requests, WAVE);
    take_replies(rush, rush->last_wave);
    return true;
}

/* The header lists the backends that were tried, and last the one that answered. */
static size_t count_answered_by(const Rush *rush, const char *backend)
{
    size_t count = 0;
    for (size_t i = 0; i < WAVE; i++) {
        const char *tried = response_header(rush->last_wave.items[i], "X-Backend");
        const char *space = strrchr(tried, ' ');
        count += str_starts_with(str_of(space ? space + 1 : tried), str_of(backend));
    }
    return count;
}

static Program *start_command(const Shop *host, const char *command)
{
    return program_start(
        (Launch){ ARGUMENTS(program_path("seckill"), command, "--dir", host->dir) });
}

static void start_in_rush(Rush *rush, Shop *host)
{
    host->supervisor = start_command(host, "run");
    while (send_wave(rush) && !strstr(file_text(host->supervisor->out_path), "ready: backend"))
        cr_assert_not(program_has_ended(host->supervisor), "%s",
                      file_text(host->supervisor->err_path));
}

/* One long crowd, because between two waves nothing is in flight that could fail. */
static void stop_in_rush(Rush *rush, Shop *host)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, LONG_CROWD);
    for (size_t i = 0; i < LONG_CROWD; i++)
        requests[i] = rush->requests[i % WAVE];
    Crowd *crowd = crowd_start(rush->front, requests, LONG_CROWD);
    crowd_advance(crowd, WAVE);
    kill(host->supervisor->pid, SIGTERM);
    take_replies(rush, crowd_finish(crowd));
    while (!program_has_ended(host->supervisor))
        send_wave(rush);
    shop_stop(host);
}

static Outcome reload_in_rush(Rush *rush, const char *list)
{
    list_backends(rush, list);
    Program *reload = start_command(rush->front, "reload");
    while (send_wave(rush) && !program_has_ended(reload))
        continue;
    return program_wait(reload);
}

static void assert_every_buy_became_an_order(const Rush *rush, Listing sale)
{
    WAIT_UNTIL(shop_count_orders(rush->front, sale, NULL) >= rush->accepted);
    cr_assert_eq(shop_count_orders(rush->front, sale, NULL), rush->accepted);
    ASSERT_AUDIT(rush->front);
}

Scenario(backends, are_added_restarted_and_drained_in_a_rush_with_no_failed_request)
{
    Rush rush = { 0 };
    const Listing sale = open_front(&rush, "local");
    Shop *first = new_backend(&rush, FIRST, "127.0.0.1");
    Shop *second = new_backend(&rush, SECOND, "10.0.0.0/8, 127.0.0.0/30");
    start_in_rush(&rush, first);
    start_in_rush(&rush, second);
    cr_assert_eq(count_answered_by(&rush, "unix:"), WAVE);

    cr_assert_eq(reload_in_rush(&rush, text("%s, %s", at(FIRST), at(SECOND))).status, 0);
    WAIT_UNTIL(send_wave(&rush) && count_answered_by(&rush, "unix:") == 0);
    cr_assert_gt(count_answered_by(&rush, at(FIRST)), WAVE / 4);
    cr_assert_gt(count_answered_by(&rush, at(SECOND)), WAVE / 4);

    const Outcome slip = reload_in_rush(&rush, "10.0.2:9000");
    cr_assert_eq(slip.status, 1);
    ASSERT_CONTAINS(slip.err, "nginx.backends: 10.0.2:9000 is not a host and port");
    cr_assert_gt(count_answered_by(&rush, at(FIRST)), 0);

    /* nginx is not told of this restart. */
    stop_in_rush(&rush, first);
    start_in_rush(&rush, first);
    WAIT_UNTIL(send_wave(&rush) && count_answered_by(&rush, at(FIRST)) > 0);

    cr_assert_eq(reload_in_rush(&rush, at(FIRST)).status, 0);
    WAIT_UNTIL(send_wave(&rush) && count_answered_by(&rush, at(SECOND)) == 0);
    shop_stop(second);

    stop_in_rush(&rush, first);
    send_wave(&rush);
    cr_assert_eq(count_answered_by(&rush, "unix:"), WAVE, "the host's own pools stand in");
    assert_every_buy_became_an_order(&rush, sale);
}

/* With its queue full, a port answers nothing, like a host that has lost power. */
static void open_silent_port(int port)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };
    inet_pton(AF_INET, cluster_address(), &address.sin_addr);
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int filler = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(listener, 0) == 0 &&
              connect(filler, (struct sockaddr *)&address, sizeof address) == 0);
}

Scenario(backends, a_dead_one_is_passed_over_and_a_stranger_is_not_heard)
{
    Rush rush = { 0 };
    open_silent_port(SILENT);
    const Listing sale = open_front(&rush, text("local, %s", at(SILENT)));
    size_t tried_first = 0, tried_later = 0;
    for (int wave = 0; wave < 4; wave++) {
        send_wave(&rush);
        for (size_t i = 0; i < WAVE; i++)
            *(wave ? &tried_later : &tried_first) +=
                strstr(rush.last_wave.items[i].head, at(SILENT)) != NULL;
    }
    cr_assert_gt(tried_first, 0);
    cr_assert_lt(tried_later, WAVE / 4);
    assert_every_buy_became_an_order(&rush, sale);

    Shop *guarded = new_backend(&rush, FIRST, "127.0.0.9");
    shop_run(guarded);
    list_backends(&rush, at(FIRST));
    cr_assert_eq(shop_command(rush.front, NULL, "reload").status, 0);
    const char *refusal = "refused a connection from 127.0.0.1, which is not in backend.peers";
    const char *const paths[][2] = { { "/api/time", "rush" }, { "/api/ready", "shop" } };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Response reply;
        WAIT_UNTIL(
            strstr((reply = api_get(rush.front, ANYONE, paths[i][0])).head, cluster_address()));
        ASSERT_CONTAINS(response_header(ASSERT_OK(reply), "X-Backend"), ", unix:");
        ASSERT_CONTAINS(shop_log(guarded, paths[i][1]), refusal);
    }
    ASSERT_CONTAINS(shop_run_refused(new_backend(&rush, FIRST - 1, "::1")).err, "already in use");
    ASSERT_CONTAINS(shop_command(guarded, NULL, "reload").err, "runs no nginx");
}

Scenario(backends, settings_that_cannot_work_are_refused_at_the_start)
{
    static const char *const cases[][3] = {
        { "needs backend.peers", "backend.listen=127.0.0.1:9000" },
        { "backend.peers: front is not", "backend.listen=127.0.0.1:9000", "backend.peers=front" },
        { "need database.url and redis.url", "backend.listen=[::1]:9000", "backend.peers=::1" },
        { "need database.url and redis.url", "nginx.backends=Local, localhost:9000" },
        { "is not a host and port", "nginx.backends=127.0.0.1" },
        { "is not a host and port", "nginx.backends=127.0.0.1:65534" },
        { "is not a host and port", "nginx.backends=127.0.0.1:9000; down" },
        { "must list local", "nginx.backends=," },
        { "only with PostgreSQL", "pools.workers=2" },
        { "cannot be 0", "pools.workers=0" },
    };
    Shop *shop = shop_new((ShopOptions){ .needs_sqlite = true });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shop->options.settings[0] = cases[i][1];
        shop->options.settings[1] = cases[i][2];
        ASSERT_CONTAINS(shop_run_refused(shop).err, cases[i][0]);
    }
}
