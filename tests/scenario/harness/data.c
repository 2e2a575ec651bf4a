#include "data.h"

#include "scenario.h"
#include "store/accounts.h"

#include <hiredis.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

static void close_store(void *store)
{
    store_close(store);
}

Store *shop_store(Shop *shop)
{
    cr_assert_eq(chdir(shop->dir), 0);
    if (!shop->store) {
        shop->store = ARENA_NEW(scenario_arena(), Store, 1);
        scenario_defer(close_store, shop->store);
        ASSERT_DONE(store_open(shop->store, STORE_EXISTING));
    }
    shop->store->now_ms = clock_now_ms();
    return shop->store;
}

Rows shop_sql(Shop *shop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *sql = arena_vprintf(scenario_arena(), format, arguments);
    va_end(arguments);

    Db *db = shop_store(shop)->db;
    if (str_starts_with(str_of(sql), STR("SELECT")))
        db_begin_snapshot(db);
    else
        db_begin(db);
    const Rows rows = db_run(db, sql, NULL, 0);
    ASSERT_DONE(db_end(db, OK));
    return rows;
}

static const char *item_text(const redisReply *item)
{
    if (item->type == REDIS_REPLY_INTEGER)
        return text("%lld", item->integer);
    return item->str ? arena_copy(scenario_arena(), item->str, item->len) : "";
}

const char *shop_redis_from(Shop *shop, const char *const *words)
{
    int count = 0;
    while (words[count])
        count++;
    cr_assert_eq(chdir(shop->dir), 0);
    redisContext *redis = redisConnectUnix("run/redis.sock");
    redisReply *reply = redisCommandArgv(redis, count, (const char **)words, NULL);

    const bool failed = !reply || reply->type == REDIS_REPLY_ERROR;
    Buffer answer = { .arena = scenario_arena() };
    buffer_add_text(&answer, reply ? item_text(reply) : redis->errstr);
    for (size_t i = 0; reply && i < reply->elements; i++)
        buffer_printf(&answer, "%s%s", i ? "\n" : "", item_text(reply->element[i]));
    freeReplyObject(reply);
    redisFree(redis);
    cr_assert_not(failed, "%s: %s", words[0], buffer_str(&answer).ptr);
    return buffer_str(&answer).ptr;
}

static void copy_folder(const char *from, const char *to)
{
    cr_assert_eq(program_run((Launch){ ARGUMENTS("cp", "-aT", from, to) }).status, 0);
}

const char *shop_copy_redis(Shop *shop)
{
    static int made;
    const char *copy = text("%s/redis-copy-%d", scenario_folder(), ++made);
    copy_folder(shop_path(shop, "redis"), copy);
    return copy;
}

void shop_restore_redis(Shop *shop, const char *copy)
{
    shop_signal(shop, "redis", SIGSTOP);
    scenario_remove((void *)shop_path(shop, "redis"));
    if (copy)
        copy_folder(copy, shop_path(shop, "redis"));
    shop_kill(shop, "redis");
}

void shop_empty_redis(Shop *shop)
{
    shop_restore_redis(shop, NULL);
}

static Person person_of(Store *store, const Account *account)
{
    return (Person){ text("%" PRId64, account->id), account->name, account_token(store, account) };
}

Person shop_person(Shop *shop, Role role)
{
    const int64_t number = shop_sql_int(shop, "SELECT MAX(id) FROM accounts") + 1;
    Account account = { .name = text("%s-%" PRId64, role_names[role], number), .role = role };
    Store *store = shop_store(shop);
    ASSERT_DONE(DB_WRITE(store->db, account_create(store, &account)));
    return person_of(store, &account);
}

Person shop_buyer(Shop *shop)
{
    return shop_person(shop, ROLE_BUYER);
}

Person shop_admin(Shop *shop)
{
    return shop_person(shop, ROLE_ADMIN);
}

Person shop_merchant(Shop *shop)
{
    if (!shop->merchant.id)
        shop->merchant = shop_person(shop, ROLE_MERCHANT);
    return shop->merchant;
}

const Person *shop_buyers(Shop *shop, size_t count)
{
    Store *store = shop_store(shop);
    db_begin(store->db);
    const Account *accounts = accounts_add_buyers(store, (int64_t)count);
    ASSERT_DONE(db_end(store->db, OK));

    Person *buyers = ARENA_NEW(scenario_arena(), Person, count);
    for (size_t i = 0; i < count; i++)
        buyers[i] = person_of(store, &accounts[i]);
    return buyers;
}
