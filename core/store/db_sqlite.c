/*
 * SQLite before 3.51.3 can lose pages when one connection checkpoints while another commits.
 * Checkpoints happen inside a commit, so one lock file around every write keeps the two apart.
 */
#include "store/db_driver.h"

#include "base/clock.h"
#include "base/file.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { LOCK_WAIT_MS = 10000, LOCK_RETRY_US = 250 };

typedef struct {
    sqlite3 *handle;
    int lock;
} Connection;

static bool succeeded(Db *db, int result)
{
    const Connection *connection = db->connection;
    if (result != SQLITE_OK && result != SQLITE_DONE)
        db_fail(db, sqlite3_errmsg(connection->handle));
    return result == SQLITE_OK || result == SQLITE_DONE;
}

static void run_script(Db *db, const char *script)
{
    const Connection *connection = db->connection;
    script = db_rewrite(db->arena, script, "AUTO_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT");
    /* Only under this spelling does a key order the table itself, and need no index. */
    script = db_rewrite(db->arena, script, "BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY");
    succeeded(db, sqlite3_exec(connection->handle, script, NULL, NULL, NULL));
}

static void open_database(Db *db)
{
    Connection *connection = db->connection = calloc(1, sizeof *connection);
    INVARIANT(connection != NULL);

    /* Making the file first gives it, and so its journal, a private mode. */
    const int file = open(db->location, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (file >= 0)
        close(file);
    const char *lock_path = arena_printf(db->arena, "%s-lock", db->location);
    connection->lock = open(lock_path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (connection->lock < 0) {
        db_fail(db, file_problem(db->arena, "open", lock_path));
        return;
    }
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (!succeeded(db, sqlite3_open_v2(db->location, &connection->handle,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_busy_timeout(connection->handle, LOCK_WAIT_MS);
    run_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                   "PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 8000;"
                   "PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY;");
}

/* Buyers come in any order, so a rush touches every page of their index, again and again. */
static void expect_bulk(Db *db)
{
    run_script(db, "PRAGMA cache_size = -65536");
}

static void close_database(Db *db)
{
    Connection *connection = db->connection;
    for (size_t i = 0; i < BUFFER_COUNT(&db->statements, Statement); i++)
        sqlite3_finalize(BUFFER_ITEMS(&db->statements, Statement)[i].handle);
    sqlite3_close(connection->handle);
    if (connection->lock >= 0)
        close(connection->lock);
    free(connection);
}

static const Statement *prepare(Db *db, const char *sql)
{
    const Connection *connection = db->connection;
    Statement *statement = db_statement(db, sql);
    if (statement->handle)
        return statement;

    /* SQLite numbers $n by first appearance, and ?n as written. */
    sql = db_rewrite(db->arena, sql, "$", "?");
    /* A failure undoes the whole transaction, so a statement needs no journal of its own. */
    sql = db_rewrite(db->arena, sql, "INSERT INTO", "INSERT OR FAIL INTO");
    sqlite3_stmt *handle;
    if (!succeeded(db, sqlite3_prepare_v3(connection->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                          &handle, NULL)))
        return NULL;
    statement->handle = handle;
    statement->names = ARENA_NEW(&db->lasting, const char *, sqlite3_column_count(handle));
    for (int i = 0; i < sqlite3_column_count(handle); i++)
        statement->names[i] = arena_printf(&db->lasting, "%s", sqlite3_column_name(handle, i));
    return statement;
}

/* A statement need not use every value that it is given. */
static void bind_values(sqlite3_stmt *handle, const Value *values, size_t count)
{
    const int used = sqlite3_bind_parameter_count(handle);
    INVARIANT((size_t)used <= count);
    for (int i = 0; i < used && (size_t)i < count; i++) {
        if (!values[i].present)
            sqlite3_bind_null(handle, i + 1);
        else if (values[i].type == VALUE_INT)
            sqlite3_bind_int64(handle, i + 1, values[i].integer);
        else
            sqlite3_bind_text(handle, i + 1, values[i].text, -1, SQLITE_STATIC);
    }
}

static Value read_cell(Arena *arena, sqlite3_stmt *handle, int column)
{
    const int type = sqlite3_column_type(handle, column);
    if (type == SQLITE_NULL)
        return (Value){ VALUE_UNTYPED };
    if (type == SQLITE_INTEGER)
        return sql_int(sqlite3_column_int64(handle, column));
    const unsigned char *text = sqlite3_column_text(handle, column);
    return sql_text(arena_copy(arena, text, (size_t)sqlite3_column_bytes(handle, column)));
}

static Rows run(Db *db, const char *sql, const Value *values, size_t count)
{
    const Connection *connection = db->connection;
    const Statement *statement = prepare(db, sql);
    if (!statement)
        return (Rows){ 0 };
    sqlite3_stmt *handle = statement->handle;
    INVARIANT(db->transaction == TRANSACTION_WRITE || sqlite3_stmt_readonly(handle));
    bind_values(handle, values, count);

    Rows rows = { .column_count = (size_t)sqlite3_column_count(handle), .names = statement->names };
    Buffer cells = { .arena = db->arena };
    int result;
    for (; (result = sqlite3_step(handle)) == SQLITE_ROW; rows.count++) {
        for (size_t i = 0; i < rows.column_count; i++)
            *BUFFER_PUSH(&cells, Value) = read_cell(db->arena, handle, (int)i);
    }
    succeeded(db, result);
    sqlite3_reset(handle);
    rows.cells = BUFFER_ITEMS(&cells, Value);
    rows.changed = sqlite3_changes64(connection->handle);
    return rows;
}

static void begin(Db *db)
{
    const Connection *connection = db->connection;
    if (db->transaction == TRANSACTION_SNAPSHOT) {
        run(db, "BEGIN", NULL, 0);
        return;
    }
    /* flock has no time-out, and the holder may be frozen. */
    const int64_t deadline_ms = clock_steady_ms() + LOCK_WAIT_MS;
    while (flock(connection->lock, LOCK_EX | LOCK_NB) != 0) {
        if (clock_steady_ms() > deadline_ms) {
            db_fail(db, "another process holds the write lock");
            return;
        }
        usleep(LOCK_RETRY_US);
    }
    run(db, "BEGIN IMMEDIATE", NULL, 0);
}

static void end(Db *db, bool commit)
{
    const Connection *connection = db->connection;
    if (commit)
        run(db, "COMMIT", NULL, 0);
    if (!sqlite3_get_autocommit(connection->handle))
        run(db, "ROLLBACK", NULL, 0);
    if (db->transaction == TRANSACTION_WRITE)
        flock(connection->lock, LOCK_UN);
}

static bool has_table(Db *db, const char *name)
{
    return db_query(db, "SELECT 1 FROM sqlite_master WHERE name = $1", sql_text(name)).count > 0;
}

static Rows scan(Db *db, const char *table, int64_t *position)
{
    const char *page =
        arena_printf(db->arena, "FROM %s WHERE rowid > $1 ORDER BY rowid LIMIT $2", table);
    const Value values[] = { sql_int(*position), sql_int(SCANNED_ROWS_MAX) };
    *position = db_first_int(
        db_run(db, arena_printf(db->arena, "SELECT MAX(at) FROM (SELECT rowid AS at %s)", page),
               values, 2));
    return db_run(db, arena_printf(db->arena, "SELECT * %s", page), values, 2);
}

static void resume_key(Db *db, const char *table, int64_t last)
{
    db_query(db, "DELETE FROM sqlite_sequence WHERE name = $1", sql_text(table));
    db_query(db, "INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)", sql_text(table),
             sql_int(last));
}

static int64_t last_key(Db *db, const char *table)
{
    return db_query_int(db, "SELECT seq FROM sqlite_sequence WHERE name = $1", sql_text(table));
}

const DbDriver db_sqlite = { open_database,
                             close_database,
                             run,
                             run_script,
                             begin,
                             end,
                             has_table,
                             scan,
                             resume_key,
                             last_key,
                             .expect_bulk = expect_bulk };
