/* A migration is a file `NNN_name.sql`. The stored format is the number of the last one applied. */
#include "store/db_driver.h"

#include "base/embedded.h"

#include <inttypes.h>

extern const EmbeddedFile migration_files[];

static int64_t number_of(const EmbeddedFile *migration)
{
    Str name = str_of(migration->name);
    int64_t number = 0;
    INVARIANT(str_to_int(str_cut(&name, '_'), &number));
    return number;
}

static int64_t newest_format(void)
{
    int64_t newest = 0;
    for (const EmbeddedFile *migration = migration_files; migration->name; migration++)
        newest = number_of(migration);
    return newest;
}

static int64_t stored_format(Db *db)
{
    return db->driver->has_table(db, "format") ? db_query_int(db, "SELECT version FROM format") : 0;
}

Error db_check_format(Db *db)
{
    const int64_t stored = stored_format(db), newest = newest_format();
    TRY(db_take_failure(db, OK));
    if (stored == newest)
        return OK;
    return failf(db->arena, ERR_UNAVAILABLE,
                 "the data is in format %" PRId64 ", %s than this program's %" PRId64 ": %s",
                 stored, stored > newest ? "newer" : "older", newest,
                 stored > newest ? "install the newer release" : "seckill run upgrades it");
}

static Error apply_missing(Db *db)
{
    const int64_t stored = stored_format(db);
    for (const EmbeddedFile *migration = migration_files; migration->name; migration++) {
        if (number_of(migration) > stored && !*db->failure) {
            db->driver->run_script(db, migration->text);
            db_query(db, "UPDATE format SET version = $1", sql_int(number_of(migration)));
        }
    }
    return OK;
}

Error db_migrate(Db *db)
{
    TRY(DB_WRITE(db, apply_missing(db)));
    return db_check_format(db);
}
