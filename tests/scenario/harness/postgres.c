#include "postgres.h"

#include "scenario.h"
#include "store/db_driver.h"

#include <libpq-fe.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *postgres_url(void)
{
    return getenv("SECKILL_TEST_POSTGRES");
}

static bool execute(const char *sql)
{
    PGconn *connection = PQconnectdb(postgres_url());
    PGresult *result = PQexec(
        connection, text("SET client_min_messages = error; SET lock_timeout = '2s'; %s", sql));
    const bool done = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    PQfinish(connection);
    return done;
}

static void drop_schema(void *name)
{
    execute(text("DROP SCHEMA %s CASCADE", (const char *)name));
}

const char *postgres_new_schema(void)
{
    static int made;
    const char *name = text("shop_%d_%d", (int)getpid(), ++made);
    cr_assert(execute(text("CREATE SCHEMA %s", name)), "cannot use %s", postgres_url());
    scenario_defer(drop_schema, (void *)name);
    return text("%s?options=-csearch_path%%3D%s", postgres_url(), name);
}

void postgres_adopt(const Shop *shop)
{
    cr_assert_eq(mkdir(shop->dir, 0755), 0);
    const char *settings = text("[database]\nurl = %s\n", postgres_new_schema());
    file_put(shop_path(shop, SETTINGS_FILE), str_of(settings));
}

void postgres_write_and_stall(Db *db, const char *sql)
{
    cr_assert(db_begin(db) && PQsendQuery(db->connection, sql));
}
