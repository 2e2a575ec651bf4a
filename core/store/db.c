#include "store/db_driver.h"

#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

static const Value *find_cell(Row row, const char *column)
{
    static const Value nothing;
    if (row.index >= row.rows->count)
        return &nothing;
    size_t i = 0;
    while (i < row.rows->column_count && strcmp(row.rows->names[i], column) != 0)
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

Error db_open(Db **db, Arena *arena)
{
    *db = malloc(sizeof **db);
    INVARIANT(*db != NULL);
    **db = (Db){ .driver = &db_sqlite, .arena = arena };
    (*db)->driver->open(*db);
    return db_take_failure(*db, OK);
}

void db_close(Db *db)
{
    if (db)
        db->driver->close(db);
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

Error db_end(Db *db, Error outcome)
{
    INVARIANT(db->transaction != TRANSACTION_NONE);
    db->driver->end(db, !outcome.code && !*db->failure);
    db->transaction = TRANSACTION_NONE;
    return db_take_failure(db, outcome);
}
