#include "store/backup.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/db_driver.h"
#include "store/revocations.h"

#include <sodium.h>
#include <sys/stat.h>

/*
 * The shop that was copied went on giving out these tables' ids, which live on outside it: in
 * tokens, and as the names of events. Counting on from the time in milliseconds passes them all.
 */
static const char *const tables_with_known_ids[] = { "accounts", "outbox" };

static Error add_files(Db *db, const Buffer *files)
{
    db->driver->run_script(db, "CREATE TABLE backup_files (name TEXT PRIMARY KEY, hex TEXT)");
    for (size_t i = 0; i < BUFFER_COUNT(files, BackupFile); i++) {
        const BackupFile file = BUFFER_ITEMS(files, BackupFile)[i];
        db_query(db, "INSERT INTO backup_files (name, hex) VALUES ($1, $2)", sql_text(file.name),
                 sql_text(str_to_hex(db->arena, file.content)));
    }
    return OK;
}

/* Within one engine, rows and indexes are copied as they are, and nothing is sorted again. */
static Error copy_sqlite(Db *records, const char *path)
{
    TRY(fail_if(file_write(records->arena, path, STR(""), S_IRUSR | S_IWUSR), ERR_UNAVAILABLE));
    records->driver->run_script(records,
                                arena_printf(records->arena, "VACUUM INTO CAST(x'%s' AS TEXT)",
                                             str_to_hex(records->arena, str_of(path))));
    return db_take_failure(records, OK);
}

static Error fill(Db *copy, Db *records, const Buffer *files)
{
    /* A copy that fails is thrown away, so it needs no journal. */
    copy->driver->run_script(
        copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF");
    if (records->driver != &db_sqlite)
        TRY(db_copy(records, copy));
    return DB_WRITE(copy, add_files(copy, files));
}

Error backup_write(Store *store, const char *path, const Buffer *files)
{
    if (store->db->driver == &db_sqlite)
        TRY(copy_sqlite(store->db, path));
    Db *copy;
    Error error = db_open(&copy, store->arena, path);
    if (!error.code)
        error = fill(copy, store->db, files);
    db_close(copy);
    return error;
}

static Error take_files(Db *db, Buffer *files)
{
    const Rows rows = db_query(db, "SELECT name, hex FROM backup_files");
    EACH_ROW (row, rows) {
        const Str hex = str_of(row_text(row, "hex"));
        char *bytes = arena_alloc(db->arena, hex.len / 2 + 1);
        if (sodium_hex2bin((unsigned char *)bytes, hex.len / 2, hex.ptr, hex.len, NULL, NULL, NULL))
            return fail(ERR_BAD_INPUT, "a file inside the backup is damaged");
        *BUFFER_PUSH(files, BackupFile) =
            (BackupFile){ row_text(row, "name"), { bytes, hex.len / 2 } };
    }
    db_query(db, "DROP TABLE backup_files");
    return OK;
}

static Error skip_lost_ids(Db *db)
{
    const int64_t now_ms = clock_now_ms();
    revocations_add_range(db, db->driver->last_key(db, "accounts") + 1, now_ms);
    for (size_t i = 0; i < COUNT_OF(tables_with_known_ids); i++) {
        if (db->driver->last_key(db, tables_with_known_ids[i]) < now_ms)
            db->driver->resume_key(db, tables_with_known_ids[i], now_ms);
    }
    return OK;
}

static Error unpack(Db *db, Buffer *files)
{
    TRY(db_migrate(db));
    TRY(DB_WRITE(db, take_files(db, files)));
    return DB_WRITE(db, skip_lost_ids(db));
}

Error backup_unpack(const char *path, Buffer *files)
{
    Db *db;
    Error error = db_open(&db, files->arena, path);
    if (!error.code)
        error = unpack(db, files);
    db_close(db);
    return error;
}
