/*
 * Writers take turns here as they do on SQLite, through one advisory lock. So the same statements
 * are right on both, and ids are given out in the order of their commits.
 */
#include "store/db_driver.h"

#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>

enum { TYPE_BOOL = 16, TYPE_INT8 = 20, TYPE_INT4 = 23, TYPE_TEXT = 25, TYPE_NUMERIC = 1700 };
enum { ANSWER_WAIT_MS = 120000, LOCK_TRIES = 20 };

#define UNREADABLE_URL \
    "database.url is not a valid URL; write any of @ / % in a password as %40 %2F %25"
#define LOCK_KEY "hashtext('seckill ' || current_schema())"

/*
 * A rush fills a table faster than statistics are gathered, so a plan must not count on its being
 * small. A frozen client loses the write lock after 3 s, and can then commit nothing.
 */
static const char session_script[] =
    "SET client_encoding = 'UTF8'; SET client_min_messages = error; SET lock_timeout = '10s';"
    "SET idle_in_transaction_session_timeout = '60s'; SET enable_seqscan = off; SET jit = off";
static const char begin_write_script[] =
    "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '3s';"
    "SET LOCAL lock_timeout = '500ms'; SELECT pg_advisory_xact_lock(" LOCK_KEY ");"
    "SET LOCAL lock_timeout = '10s'";

/* A client that froze while a result was on its way is not idle, and no time-out reaches it. */
static const char evict_frozen_script[] =
    "ROLLBACK; SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)"
    " WHERE locktype = 'advisory' AND granted AND objid = CAST(" LOCK_KEY " AS oid)"
    " AND datname = current_database() AND wait_event_type = 'Client'"
    " AND state_change < clock_timestamp() - interval '3s'";

static void disconnect(Db *db)
{
    PQfinish(db->connection);
    db->connection = NULL;
    for (size_t i = 0; i < BUFFER_COUNT(&db->statements, Statement); i++)
        BUFFER_ITEMS(&db->statements, Statement)[i].handle = NULL;
}

static void fail_with_first_line(Db *db, const char *message)
{
    db_fail(db, arena_copy(db->arena, message, strcspn(message, "\n")));
}

static int poll_socket(const Db *db, int timeout_ms)
{
    return poll(&(struct pollfd){ PQsocket(db->connection), POLLIN, 0 }, 1, timeout_ms);
}

static bool await_result(Db *db)
{
    while (PQisBusy(db->connection)) {
        const int ready = poll_socket(db, ANSWER_WAIT_MS);
        if (ready == 0 || (ready < 0 && errno != EINTR) || !PQconsumeInput(db->connection))
            return false;
    }
    return true;
}

/* The last result of what was sent, for the caller to clear; NULL after a failure. */
static PGresult *finish(Db *db, bool sent)
{
    PGresult *last = NULL, *next;
    while (sent && (sent = await_result(db)) && (next = PQgetResult(db->connection))) {
        const ExecStatusType status = PQresultStatus(next);
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
            fail_with_first_line(db, PQresultErrorMessage(next));
        PQclear(last);
        last = next;
    }
    if (!sent) {
        const char *message = PQerrorMessage(db->connection);
        fail_with_first_line(db, *message ? message : "PostgreSQL does not answer");
        disconnect(db);
    }
    if (!*db->failure)
        return last;
    PQclear(last);
    return NULL;
}

static void send_script(Db *db, const char *script)
{
    PQclear(finish(db, PQsendQuery(db->connection, script)));
}

/* libpq quotes what it cannot read, and takes the rest of a password with @ or / for the host. */
static bool is_readable_url(const char *url)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    const bool parses = options != NULL;
    PQconninfoFree(options);
    const char *authority = strstr(url, "//") + strlen("//"), *last_at = strrchr(url, '@');
    return parses && (!last_at || last_at == authority + strcspn(authority, "@/"));
}

static void open_database(Db *db)
{
    db->connection = PQconnectdbParams(
        (const char *const[]){ "connect_timeout", "application_name", "dbname", NULL },
        (const char *const[]){ "5", "seckill", db->location, NULL }, true);
    if (PQstatus(db->connection) == CONNECTION_OK) {
        send_script(db, session_script);
        return;
    }
    fail_with_first_line(db, is_readable_url(db->location) ? PQerrorMessage(db->connection)
                                                           : UNREADABLE_URL);
    disconnect(db);
}

/* Between transactions only. An idle connection that is readable was closed by the server. */
static bool reconnect_if_needed(Db *db)
{
    if (db->connection && (PQstatus(db->connection) != CONNECTION_OK || poll_socket(db, 0) > 0))
        disconnect(db);
    if (!db->connection)
        open_database(db);
    return db->connection != NULL;
}

static Value read_cell(Arena *arena, const PGresult *result, int row, int column)
{
    const char *text = PQgetvalue(result, row, column);
    const Oid type = PQftype(result, column);
    if (PQgetisnull(result, row, column))
        return (Value){ VALUE_UNTYPED };
    if (type == TYPE_INT8 || type == TYPE_INT4 || type == TYPE_NUMERIC)
        return sql_int(strtoll(text, NULL, 10));
    if (type == TYPE_BOOL)
        return sql_int(*text == 't');
    return sql_text(arena_copy(arena, text, (size_t)PQgetlength(result, row, column)));
}

static Rows take_rows(Arena *arena, PGresult *result)
{
    if (!result)
        return (Rows){ 0 };
    const int count = PQntuples(result), column_count = PQnfields(result);
    const char **names = ARENA_NEW(arena, const char *, column_count);
    Value *cells = ARENA_NEW(arena, Value, (size_t)count * (size_t)column_count);
    for (int column = 0; column < column_count; column++) {
        names[column] = arena_printf(arena, "%s", PQfname(result, column));
        for (int row = 0; row < count; row++)
            cells[row * column_count + column] = read_cell(arena, result, row, column);
    }
    const Rows rows = { (size_t)count, (size_t)column_count, names, cells,
                        strtoll(PQcmdTuples(result), NULL, 10) };
    PQclear(result);
    return rows;
}

/* The statement's name on the server; NULL after a failure. */
static const char *prepare(Db *db, const char *sql, const Value *values, size_t count)
{
    Statement *statement = db_statement(db, sql);
    const char *name =
        str_from_int(db->arena, statement - BUFFER_ITEMS(&db->statements, Statement)).ptr;
    if (statement->handle)
        return name;

    Oid *types = ARENA_NEW(db->arena, Oid, count);
    for (size_t i = 0; i < count; i++)
        types[i] = values[i].type == VALUE_INT    ? TYPE_INT8
                   : values[i].type == VALUE_TEXT ? TYPE_TEXT
                                                  : 0;
    PQclear(finish(db, PQsendPrepare(db->connection, name, sql, (int)count, types)));
    statement->handle = *db->failure ? NULL : db->connection;
    return statement->handle ? name : NULL;
}

static Rows run(Db *db, const char *sql, const Value *values, size_t count)
{
    if (db->transaction == TRANSACTION_NONE && !reconnect_if_needed(db))
        return (Rows){ 0 };
    const char *name = prepare(db, sql, values, count);
    if (!name)
        return (Rows){ 0 };

    const char **texts = ARENA_NEW(db->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_number = values[i].present && values[i].type == VALUE_INT;
        texts[i] = is_number ? str_from_int(db->arena, values[i].integer).ptr : values[i].text;
    }
    const bool sent = PQsendQueryPrepared(db->connection, name, (int)count, texts, NULL, NULL, 0);
    return take_rows(db->arena, finish(db, sent));
}

static void run_script(Db *db, const char *script)
{
    script = db_rewrite(db->arena, script, "AUTO_KEY",
                        "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY");
    /* Texts sort by their bytes, as on SQLite, whatever the database's locale. */
    send_script(db, db_rewrite(db->arena, script, " TEXT", " TEXT COLLATE \"C\""));
}

static void begin_write(Db *db)
{
    for (int tries = 1; !*db->failure; tries++) {
        send_script(db, begin_write_script);
        if (tries == LOCK_TRIES || PQtransactionStatus(db->connection) != PQTRANS_INERROR)
            return;
        *db->failure = '\0';
        send_script(db, evict_frozen_script);
    }
}

static void begin(Db *db)
{
    if (!reconnect_if_needed(db))
        return;
    if (db->transaction == TRANSACTION_WRITE)
        begin_write(db);
    else
        send_script(db, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
}

static void end(Db *db, bool commit)
{
    if (db->connection && PQtransactionStatus(db->connection) != PQTRANS_IDLE)
        send_script(db, commit ? "COMMIT" : "ROLLBACK");
}

static bool has_table(Db *db, const char *name)
{
    return db_query_int(db, "SELECT to_regclass($1) IS NOT NULL", sql_text(name));
}

static Rows scan(Db *db, const char *table, int64_t *position)
{
    if (*position == 0 && !*db->failure)
        send_script(db, arena_printf(db->arena,
                                     "CLOSE ALL; DECLARE scan CURSOR FOR SELECT * FROM %s", table));
    if (*db->failure)
        return (Rows){ 0 };
    *position = 1;
    const char *fetch = arena_printf(db->arena, "FETCH %d FROM scan", SCANNED_ROWS_MAX);
    return take_rows(db->arena, finish(db, PQsendQuery(db->connection, fetch)));
}

#define KEY_SEQUENCE                                                \
    "(SELECT pg_get_serial_sequence($1, attname) FROM pg_attribute" \
    " WHERE attrelid = CAST($1 AS regclass) AND attidentity <> '')"

static void resume_key(Db *db, const char *table, int64_t last)
{
    db_query(db, "SELECT setval(" KEY_SEQUENCE ", $2)", sql_text(table), sql_int(last));
}

static int64_t last_key(Db *db, const char *table)
{
    return db_query_int(db, "SELECT pg_sequence_last_value(" KEY_SEQUENCE ")", sql_text(table));
}

const DbDriver db_postgres = { open_database, disconnect, run,  run_script, begin,
                               end,           has_table,  scan, resume_key, last_key };
