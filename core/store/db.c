#include "store/db_driver.h"

#include <stdio.h>
#include <stdlib.h>

enum { STATEMENTS_MAX = 4096 };

static const Value *find_cell(Row row, const char *column)
{
    static const Value nothing;
    if (row.index >= row.rows->count)
        return &nothing;
    size_t i = 0;
    while (i < row.rows->column_count &&
           (*row.rows->names[i] != *column || strcmp(row.rows->names[i], column) != 0))
        i++;
    INVARIANT(i < row.rows->column_count);
    return &row.rows->cells[row.index * row.rows->column_count + i];
}

int64_t row_int(Row row, const char *column)
{
    return find_cell(row, column)->integer;
}

const char *row_text(Row row, const char *column)
{
    return find_cell(row, column)->text;
}

int64_t db_first_int(Rows rows)
{
    return rows.count ? rows.cells[0].integer : 0;
}

void db_fail(Db *db, const char *cause)
{
    if (!*db->failure)
        snprintf(db->failure, sizeof db->failure, "%s", cause);
}

Error db_take_failure(Db *db, Error outcome)
{
    if (!*db->failure)
        return outcome;
    const Error error = failf(db->arena, ERR_UNAVAILABLE, "the database failed: %s", db->failure);
    *db->failure = '\0';
    return error;
}

const char *db_rewrite(Arena *arena, const char *sql, const char *from, const char *to)
{
    Buffer rewritten = { .arena = arena };
    for (const char *found; (found = strstr(sql, from)); sql = found + strlen(from)) {
        buffer_add(&rewritten, (Str){ sql, (size_t)(found - sql) });
        buffer_add_text(&rewritten, to);
    }
    buffer_add_text(&rewritten, sql);
    return buffer_str(&rewritten).ptr;
}

Statement *db_statement(Db *db, const char *sql)
{
    const Str wanted = str_of(sql);
    Statement *statements = BUFFER_ITEMS(&db->statements, Statement);
    for (size_t i = 0; i < BUFFER_COUNT(&db->statements, Statement); i++) {
        if (str_equal(statements[i].sql, wanted))
            return &statements[i];
    }
    INVARIANT(BUFFER_COUNT(&db->statements, Statement) < STATEMENTS_MAX);
    Statement *added = BUFFER_PUSH(&db->statements, Statement);
    *added = (Statement){ { arena_copy(&db->lasting, sql, wanted.len), wanted.len } };
    return added;
}

bool db_is_url(const char *location)
{
    return str_starts_with(str_of(location), STR("postgres://")) ||
           str_starts_with(str_of(location), STR("postgresql://"));
}

Error db_open(Db **db, Arena *arena, const char *location)
{
    *db = malloc(sizeof **db);
    INVARIANT(*db != NULL);
    **db = (Db){ db_is_url(location) ? &db_postgres : &db_sqlite, location, .arena = arena,
                 .statements.arena = &(*db)->lasting };
    (*db)->driver->open(*db);
    return db_take_failure(*db, OK);
}

void db_expect_bulk(Db *db)
{
    if (db->driver->expect_bulk)
        db->driver->expect_bulk(db);
}

void db_close(Db *db)
{
    if (!db)
        return;
    db->driver->close(db);
    arena_close(&db->lasting);
    free(db);
}

Rows db_run(Db *db, const char *sql, const Value *values, size_t count)
{
    const Rows rows = *db->failure ? (Rows){ 0 } : db->driver->run(db, sql, values, count);
    return *db->failure ? (Rows){ 0 } : rows;
}

static bool begin(Db *db, Transaction transaction)
{
    INVARIANT(db->transaction == TRANSACTION_NONE);
    db->transaction = transaction;
    if (!*db->failure)
        db->driver->begin(db);
    return !*db->failure;
}

bool db_begin(Db *db)
{
    return begin(db, TRANSACTION_WRITE);
}

bool db_begin_snapshot(Db *db)
{
    return begin(db, TRANSACTION_SNAPSHOT);
}

bool db_is_in_transaction(const Db *db)
{
    return db->transaction != TRANSACTION_NONE;
}

bool db_has_failed(const Db *db)
{
    return *db->failure;
}

Error db_end(Db *db, Error outcome)
{
    INVARIANT(db->transaction != TRANSACTION_NONE);
    db->driver->end(db, !outcome.code && !*db->failure);
    db->transaction = TRANSACTION_NONE;
    return db_take_failure(db, outcome);
}
