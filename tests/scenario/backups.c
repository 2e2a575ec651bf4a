/* `backup`, `restore` and `move`. */
#include "harness/harness.h"
#include "harness/postgres.h"

#include "store/db_driver.h"

#include <glob.h>
#include <sodium.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEAL_SIZE = 48, HASH_SIZE = 32 };

static const char *assert_done(Outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    return outcome.out;
}

static void assert_refused(Outcome outcome, const char *cause)
{
    cr_assert_eq(outcome.status, 1, "%s", outcome.out);
    ASSERT_CONTAINS(outcome.err, cause);
}

static void add_settings(Shop *shop, const char *lines)
{
    const char *path = shop_path(shop, SETTINGS_FILE);
    file_put(path, str_of(text("%s\n%s", file_text(path), lines)));
}

Scenario(backups, a_copy_made_during_a_rush_brings_the_shop_back)
{
    enum { BUYERS = 1500, EARLY = 300 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2000,'per_buyer':1");
    const char *picture = listing_add_picture(shop, sale);
    const Person payer = shop_funded_buyer(shop, 500), *buyers = shop_buyers(shop, BUYERS);
    const char *paid = buy_paid(shop, payer, sale);

    Crowd *crowd = crowd_start(shop, buy_requests(buyers, BUYERS, sale), BUYERS);
    crowd_advance(crowd, EARLY);
    Program *backup = program_start(
        (Launch){ ARGUMENTS(program_path("seckill"), "backup", "copy", "--dir", shop->dir) });
    cr_assert_eq(count_status(crowd_finish(crowd), 202), BUYERS);
    assert_done(program_wait(backup));
    struct stat about;
    cr_assert_eq(stat(text("%s/copy", scenario_folder()), &about), 0);
    cr_assert_eq(about.st_mode & 0777, 0600);
    const Person latecomer = shop_buyer(shop);

    Shop *restored = shop_new((ShopOptions){ .needs_sqlite = true });
    assert_done(shop_command(restored, NULL, "restore", "copy"));
    shop_run(restored);
    cr_assert_str_empty(shop_store(restored)->settings.database_url);
    const int64_t orders = shop_count_orders(restored, sale, NULL);
    cr_assert_gt(orders, EARLY);
    cr_assert_eq(listing_available(restored, sale), 2000 - orders);
    order_await(restored, payer, paid, "paid");
    cr_assert_eq(balance_of(restored, payer), 400);
    ASSERT_PROBLEM(buy(restored, payer, sale), 409, "limit_reached");
    const Response original = ASSERT_OK(api_get(shop, ANYONE, picture));
    const Response copied = ASSERT_OK(api_get(restored, ANYONE, picture));
    cr_assert(str_equal((Str){ original.body, original.body_size },
                        (Str){ copied.body, copied.body_size }));

    /* An account that the copy lacks must not become the one that is made next. */
    buy_unpaid(restored, shop_buyer(restored), sale);
    ASSERT_STATUS(api_get(restored, latecomer, "/api/me"), 401);
    ASSERT_STATUS(buy(restored, latecomer, sale), 401);
    ASSERT_AUDIT(restored);
}

/* The backup as another release would have written it. */
static const char *rewritten(const char *name, Str backup, const char *sql)
{
    const char *path = text("%s/%s", scenario_folder(), name);
    file_put(path, (Str){ backup.ptr, backup.len - SEAL_SIZE });
    sqlite3 *db;
    cr_assert_eq(sqlite3_open(path, &db), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);

    const Str records = file_bytes(path);
    Buffer sealed = { .arena = scenario_arena() };
    buffer_add(&sealed, records);
    buffer_add(&sealed, (Str){ backup.ptr + backup.len - SEAL_SIZE, SEAL_SIZE - HASH_SIZE });
    crypto_generichash(buffer_extend(&sealed, HASH_SIZE), HASH_SIZE,
                       (const unsigned char *)records.ptr, records.len, NULL, 0);
    file_put(path, buffer_str(&sealed));
    return path;
}

static void assert_not_restored(const char *path, const char *cause)
{
    Shop *target = shop_new((ShopOptions){ .needs_sqlite = true });
    assert_refused(shop_command(target, NULL, "restore", path), cause);
    cr_assert_neq(access(target->dir, F_OK), 0, "%s left a folder behind", cause);
}

Scenario(backups, what_cannot_be_done_is_refused_and_leaves_nothing)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    shop_open_sale(shop, "'price':100,'stock':1");
    const char *path = text("%s/copy", scenario_folder());
    assert_done(shop_command(shop, NULL, "backup", path));
    assert_done(shop_command(shop, NULL, "backup", path));
    assert_refused(shop_command(shop, NULL, "backup", shop_path(shop, SECRET_FILE)),
                   "not a backup");
    assert_refused(shop_command(shop, NULL, "backup", "nowhere/copy"), "nowhere/copy");
    glob_t drafts;
    cr_assert_eq(glob(text("%s?*", path), 0, NULL, &drafts), GLOB_NOMATCH);

    assert_refused(shop_command(shop, NULL, "restore", path), "holds a shop");
    assert_not_restored("missing", "No such file");
    assert_not_restored(scenario_file("letter", "Dear shop"), "not a backup");
    const Str whole = file_bytes(path);
    assert_not_restored(rewritten("newer", whole, "UPDATE format SET version = 999"), "newer");
    file_put(path, (Str){ whole.ptr, whole.len / 2 });
    assert_not_restored(path, "end is missing");
    char *changed = arena_copy(scenario_arena(), whole.ptr, whole.len);
    changed[whole.len / 2] ^= 1;
    file_put(path, (Str){ changed, whole.len });
    assert_not_restored(path, "damaged");
}

Scenario(backups, an_older_format_is_migrated_and_the_old_servers_are_left_alone)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    shop_stop(shop);
    file_put(shop_path(shop, "rules.json"), STR(NO_LIMITS));
    add_settings(shop, "[Redis]\r\n URL: unix://elsewhere.sock\r\n[limits]\nrules = rules.json\n"
                       "[shop]\nsession_s = 77");
    assert_done(shop_command(shop, NULL, "backup", "copy"));

    const char *files = text("%s/files", scenario_folder());
    const char *oldest = text(
        "ATTACH '%s' AS kept; CREATE TABLE kept.files AS SELECT * FROM backup_files;"
        "PRAGMA writable_schema = ON; DELETE FROM sqlite_master; PRAGMA writable_schema = RESET;"
        "VACUUM; CREATE TABLE backup_files AS SELECT * FROM kept.files; %s;"
        "UPDATE format SET version = 1; INSERT INTO accounts (name, role, created_at)"
        " VALUES ('old', 'buyer', 1)",
        files,
        db_rewrite(scenario_arena(), file_text(SECKILL_SOURCE_DIR "/core/store/sql/001_rush.sql"),
                   "AUTO_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT"));
    const char *older = rewritten("older", file_bytes(text("%s/copy", scenario_folder())), oldest);

    Shop *restored = shop_new((ShopOptions){ .needs_sqlite = true });
    ASSERT_CONTAINS(assert_done(shop_command(restored, NULL, "restore", older)), "redis.url");
    const Settings *settings = &shop_store(restored)->settings;
    cr_assert(!*settings->redis_url && !*settings->database_url && settings->shop_session_s == 77);
    cr_assert_str_eq(file_text(shop_path(restored, settings->limits_rules)), NO_LIMITS);
    cr_assert_eq(shop_sql_int(restored, "SELECT id FROM accounts WHERE search_key = 'old'"), 1);
}

Scenario(backups, a_move_to_postgresql_takes_the_queued_claims_along)
{
    if (!postgres_url())
        cr_skip_test("needs SECKILL_TEST_POSTGRES");
    Shop *shop = shop_start((ShopOptions){ .needs_sqlite = true });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':500,'per_buyer':1");
    const Person payer = shop_funded_buyer(shop, 500), waiter = shop_buyer(shop);
    const char *picture = listing_add_picture(shop, sale), *paid = buy_paid(shop, payer, sale);
    const char *url = postgres_new_schema();
    assert_refused(shop_command(shop, NULL, "move", url), "stop the shop");

    shop_pause_worker(shop);
    cr_assert_eq(count_status(buy_at_once(shop, sale, 450), 202), 450);
    const char *queued = response_text(ASSERT_OK(buy(shop, waiter, sale)), "id");
    shop_kill_all(shop);
    shop->store = NULL; /* So that the next look is at PostgreSQL. */

    const char *closed = text("postgresql://127.0.0.1:%d/none", scenario_port());
    assert_refused(shop_command(shop, NULL, "move", closed), "refused");
    assert_done(shop_command(shop, NULL, "move", url));
    assert_refused(shop_command(shop, NULL, "move", url), "already");
    scenario_remove((void *)shop_path(shop, "redis"));
    scenario_remove((void *)shop_path(shop, "pictures"));
    shop_run(shop);
    cr_assert_str_eq(shop_store(shop)->settings.database_url, url);
    order_await(shop, payer, paid, "paid");
    order_await(shop, waiter, queued, "unpaid");
    ASSERT_OK(api_get(shop, ANYONE, picture));
    buy_paid(shop, shop_funded_buyer(shop, 100), sale);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 453);
    ASSERT_AUDIT(shop);

    Shop *other = shop_start((ShopOptions){ .needs_sqlite = true });
    shop_stop(other);
    assert_refused(shop_command(other, NULL, "move", url), "holds a shop");
    cr_assert_str_empty(shop_store(other)->settings.database_url);
}
