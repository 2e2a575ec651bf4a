/* Health, metrics, request ids and the doctor. */
#include "harness/harness.h"

#include "store/traffic.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#define TOKEN "0123456789abcdef0123"

static const Person monitor = { .token = TOKEN };

/* -1 for one that is not there. */
static double metric(Shop *shop, const char *name)
{

    const char *wanted = text("\nseckill_%s ", double_quoted(name));
    const char *found = strstr(ASSERT_OK(api_get(shop, monitor, "/api/metrics")).body, wanted);
    return found ? strtod(found + strlen(wanted), NULL) : -1;
}

static void add_stuck_call(Shop *shop)
{
    shop_sql(shop, "INSERT INTO outbox (channel, kind, created_at, failures, failing_since,"
                   " needs_person) VALUES ('webhook', 'event', 1, 9, 1, 1)");
}

Scenario(monitoring, metrics_are_private_and_sum_all_processes)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "metrics.token=" TOKEN } });
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/api/metrics"), 401, "unauthenticated");
    ASSERT_STATUS(api_get(shop, (Person){ .token = "0123456789abcdef0124" }, "/api/metrics"), 401);
    ASSERT_PROBLEM(api_get(shop, shop_merchant(shop), "/api/metrics"), 403, "forbidden");
    ASSERT_OK(api_get(shop, shop_admin(shop), "/api/metrics"));

    const Listing sale = shop_open_sale(shop, "'price':100,'stock':30");
    shop_pause_worker(shop);
    buy_at_once(shop, sale, 200);
    add_stuck_call(shop);
    WAIT_UNTIL(metric(shop, "reply_seconds_count{pool='rush'}") == 200);
    cr_assert_eq(metric(shop, "replies_total{pool='rush',code='ok'}"), 30);
    cr_assert_eq(metric(shop, "replies_total{pool='rush',code='sold_out'}"), 170);
    cr_assert_eq(metric(shop, "reply_seconds_bucket{pool='rush',le='+Inf'}"), 200);
    cr_assert_eq(metric(shop, "queued_claims"), 30);
    cr_assert_gt(metric(shop, "queue_age_seconds"), 0);
    cr_assert_eq(metric(shop, "outbox_stuck_calls{channel='webhook'}"), 1);
    cr_assert_gt(metric(shop, "outbox_age_seconds{channel='webhook'}"), 3600);

    shop_resume_worker(shop);
    WAIT_UNTIL(metric(shop, "orders{state='unpaid'}") == 30 && metric(shop, "queued_claims") == 0);
    WAIT_UNTIL(metric(shop, "replies_total{pool='shop',code='ok'}") == 2);

    /* A report whose answer was lost is sent again. */
    Traffic traffic = { 0 };
    traffic_count(&traffic, ERR_BUSY, 30);
    for (int attempt = 0; attempt < 2; attempt++) {
        Call call = traffic_add_call(scenario_arena(), "auth", traffic, 7, 1);
        ASSERT_DONE(redis_run(shop_store(shop)->redis, &call, 1));
    }
    cr_assert_eq(metric(shop, "reply_seconds_bucket{pool='auth',le='0.025'}"), 0);
    cr_assert_eq(metric(shop, "reply_seconds_bucket{pool='auth',le='0.05'}"), 1);
    cr_assert_eq(metric(shop, "reply_seconds_sum{pool='auth'}"), 0.03);
}

Scenario(monitoring, an_outage_is_shown_logged_and_counted)
{
    Shop *shop =
        shop_start((ShopOptions){ .settings = { "metrics.token=" TOKEN, "pools.shop=1" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':30");
    const Person buyer = shop_buyer(shop), merchant = shop_merchant(shop);
    cr_assert_null(response_header(api_get(shop, ANYONE, "/api/products/99"), "X-Request-Id"));

    shop_signal(shop, "redis", SIGSTOP);
    ASSERT_PROBLEM(buy(shop, buyer, sale), 503, "unavailable");
    const Response failed = api_patch(shop, merchant, sale.path, json("{'paused':true}"));
    const char *id = response_header(ASSERT_PROBLEM(failed, 503, "unavailable"), "X-Request-Id");
    cr_assert_not_null(id);
    ASSERT_OK(api_get(shop, ANYONE, "/api/health"));
    cr_assert_eq(metric(shop, "redis_up"), 0);
    shop_signal(shop, "redis", SIGCONT);

    ASSERT_CONTAINS(shop_log(shop, "shop"), text("request=%s message=\"%s: ", id, sale.path));
    WAIT_UNTIL(strstr(shop_log(shop, "access"), text("request=%s", id)));
    cr_assert(!strstr(shop_log(shop, "shop"), merchant.token) &&
              !strstr(shop_log(shop, "access"), merchant.token));
    WAIT_UNTIL(metric(shop, "replies_total{pool='rush',code='unavailable'}") == 1);
}

static const char *examine(Shop *shop, int status)
{
    const Outcome doctor = shop_command(shop, NULL, "doctor");
    cr_assert_eq(doctor.status, status, "%s%s", doctor.out, doctor.err);
    return doctor.out;
}

static void assert_problem_with(Shop *shop, const char *lines, const char *finding)
{
    const char *path = shop_path(shop, SETTINGS_FILE), *before = file_text(path);
    file_put(path, str_of(text("%s\n%s", before, lines)));
    ASSERT_CONTAINS(examine(shop, 1), text("PROBLEM  %s", finding));
    file_put(path, str_of(before));
}

Scenario(monitoring, the_doctor_fails_only_for_what_would_spoil_a_sale)
{
    Shop *shop = shop_start((ShopOptions){ .demo = true });
    ASSERT_CONTAINS(examine(shop, 0), "ok       Redis clock");

    add_stuck_call(shop);
    shop_sql(shop, "INSERT INTO unreadable_entries (product_id, at, hex) VALUES (1, 1, '00')");
    shop_redis(shop, "CONFIG", "SET", "appendfsync", "everysec");
    const char *warnings = examine(shop, 0);
    ASSERT_CONTAINS(warnings, "warning  outbox, webhook");
    ASSERT_CONTAINS(warnings, "warning  unreadable list entries: 1");
    ASSERT_CONTAINS(warnings, "appendfsync always");

    shop_redis(shop, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    ASSERT_CONTAINS(examine(shop, 1), "maxmemory-policy noeviction");
    shop_redis(shop, "CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", "1000");
    ASSERT_CONTAINS(examine(shop, 1), "PROBLEM  Redis memory");
    shop_redis(shop, "CONFIG", "SET", "maxmemory", "0");
    cr_assert_eq(prlimit(shop->supervisor->pid, RLIMIT_NOFILE, &(struct rlimit){ 512, 512 }, NULL),
                 0);
    ASSERT_CONTAINS(examine(shop, 1), "PROBLEM  open files: 512");

    shop_stop(shop);
    ASSERT_CONTAINS(examine(shop, 0), "the shop is stopped");
    assert_problem_with(shop, "shop.public_url = shop.example", "public URL");
    assert_problem_with(shop, "limits.rules = missing.json", "frequency rules");
    assert_problem_with(shop, "wechat.merchant_id = 1", "wechat");
    assert_problem_with(shop, "webhook.url = nowhere", "webhook");
    assert_problem_with(shop, "shop.colour = red", "seckill.ini line");
    assert_problem_with(shop, "redis.url = unix://missing.sock", "Redis: cannot use");
    assert_problem_with(shop,
                        text("database.url = postgresql://127.0.0.1:%d/none", scenario_port()),
                        "the database failed");
}
