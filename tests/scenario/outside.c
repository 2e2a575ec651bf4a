/* The operator's own Redis or PostgreSQL: what is refused at the start, and in which words. */
#include "harness/harness.h"

#define PASSWORD "hunter,2@/"
#define PASSWORD_IN_URL "hunter%2C2%40%2F"
#define SOUND "appendonly yes\nappendfsync always\n"

static bool answers(int port)
{
    return program_run((Launch){ ARGUMENTS("redis-cli", "-p", text("%d", port), "PING") }).status ==
           0;
}

static int start_redis(const char *lines)
{
    const int port = scenario_port();
    const char *config = scenario_file(
        text("redis-%d.conf", port),
        text("bind 127.0.0.1\nport %d\nsave \"\"\nappenddirname %d\n%s\n", port, port, lines));
    program_start((Launch){ ARGUMENTS("redis-server", config) });
    WAIT_UNTIL(answers(port));
    return port;
}

static const char *refusal_of(const char *setting)
{
    const Outcome refused = shop_run_refused(shop_new((ShopOptions){ .settings = { setting } }));
    cr_assert_eq(refused.status, 1);
    cr_assert_null(strstr(refused.err, "hunter"), "%s", refused.err);
    cr_assert_null(strstr(refused.err, "secret"), "%s", refused.err);
    return refused.err;
}

static const char *refusal_at(const char *user, int port)
{
    return refusal_of(text("redis.url=redis://%s127.0.0.1:%d", user, port));
}

Scenario(outside, a_redis_that_could_lose_claims_is_refused_with_the_lines_to_change)
{
    ASSERT_CONTAINS(refusal_at("", start_redis(SOUND "maxmemory-policy allkeys-lru")),
                    "`maxmemory-policy noeviction`");
    ASSERT_CONTAINS(refusal_at("", start_redis("appendonly no")),
                    "`appendonly yes` `appendfsync always`");

    const char *lax = text("redis.url=redis://127.0.0.1:%d", start_redis("appendonly yes"));
    const Shop *shop = shop_start((ShopOptions){ .settings = { lax } });
    ASSERT_CONTAINS(file_text(shop->supervisor->err_path), "`appendfsync always`");
}

Scenario(outside, a_password_lets_the_shop_in_and_no_message_shows_it)
{
    const int port = start_redis(SOUND "requirepass " PASSWORD);
    ASSERT_CONTAINS(refusal_at("", port), "NOAUTH");
    ASSERT_CONTAINS(refusal_at(":hunter3@", port), "WRONGPASS");
    ASSERT_CONTAINS(refusal_at(":" PASSWORD "@", port), "%2C");
    ASSERT_CONTAINS(refusal_at(":hunter3@", scenario_port()), "refused");
    ASSERT_CONTAINS(refusal_at(":hunter3@", start_redis("rename-command AUTH \"\"")), "AUTH");

    const char *const mistyped[] = { "hunter%zzsecret", "hunter@secret", "hunter/secret" };
    for (size_t i = 0; i < COUNT_OF(mistyped); i++)
        ASSERT_CONTAINS(refusal_of(text("database.url=postgresql://shop:%s@127.0.0.1:%d/shop",
                                        mistyped[i], scenario_port())),
                        "database.url is not a valid URL");

    const char *url = text("redis.url=redis://:%s@127.0.0.1:%d/3", PASSWORD_IN_URL, port);
    Shop *shop = shop_start((ShopOptions){ .settings = { url } });
    cr_assert_eq(shop_pids(shop, "redis").count, 0);
    buy_unpaid(shop, shop_buyer(shop), shop_open_sale(shop, "'price':100,'stock':1"));
    ASSERT_AUDIT(shop);
}
