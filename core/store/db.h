/*
 * SQL, written once for every engine: $1, $2... stand for values, and nothing else of a user's
 * ever enters a statement.
 *
 * Failure sticks. After it, statements do nothing and queries are empty, until db_end or
 * db_take_failure reports it. So a run of statements is checked once, at its end.
 */
#pragma once

#include "base/str.h"
#include "shop/error.h"

typedef struct Db Db;

typedef struct {
    enum { VALUE_UNTYPED, VALUE_INT, VALUE_TEXT } type;
    bool present; /* False for NULL, which has a type too where one is known. */
    int64_t integer;
    const char *text;
} Value;

static inline Value sql_int(int64_t integer)
{
    return (Value){ VALUE_INT, true, integer, NULL };
}

/* These store NULL for zero and for NULL. */
static inline Value sql_maybe(int64_t integer)
{
    return (Value){ VALUE_INT, integer != 0, integer, NULL };
}

static inline Value sql_text(const char *text)
{
    return (Value){ VALUE_TEXT, text != NULL, 0, text };
}

/* A whole result, in the arena. Page through anything that can be large. */
typedef struct {
    size_t count, column_count;
    const char *const *names;
    const Value *cells;
    int64_t changed; /* Rows that an INSERT, UPDATE or DELETE touched. */
} Rows;

typedef struct {
    const Rows *rows;
    size_t index;
} Row;

#define EACH_ROW(row, result) \
    for (Row row = { &(result), 0 }; row.index < (result).count; row.index++)

static inline Row rows_first(const Rows *rows)
{
    return (Row){ rows, 0 };
}

/* A NULL cell, or a row that is not there, reads as 0 or NULL. */
int64_t row_int(Row row, const char *column);
const char *row_text(Row row, const char *column);

#define DATABASE_FILE "seckill.db"

/*
 * `location` is a PostgreSQL URL, or else the path of a SQLite file, and must outlive the Db.
 * Results, and the details of errors, live in `arena`. Close it also after a failure.
 */
MUST_CHECK Error db_open(Db **db, Arena *arena, const char *location);
void db_close(Db *db);

/* Lets this process spend more memory, because it will write many rows. */
void db_expect_bulk(Db *db);

bool db_is_url(const char *location);

Rows db_run(Db *db, const char *sql, const Value *values, size_t count);

#define db_query(db, sql, ...)                                 \
    db_run(db, sql, (const Value[]){ { 0 }, __VA_ARGS__ } + 1, \
           sizeof((const Value[]){ { 0 }, __VA_ARGS__ }) / sizeof(Value) - 1)

/* The first cell of the result as an integer; 0 if there is none. */
#define db_query_int(db, ...) db_first_int(db_query(db, __VA_ARGS__))
int64_t db_first_int(Rows rows);

/* Every write is inside a transaction, and writers take turns: what one reads stays true. */
bool db_begin(Db *db);

/* A transaction that only reads, and sees one moment throughout. */
bool db_begin_snapshot(Db *db);

bool db_is_in_transaction(const Db *db);
bool db_has_failed(const Db *db);

/* Commits if `outcome` is OK and nothing has failed; else rolls back and returns the cause. */
MUST_CHECK Error db_end(Db *db, Error outcome);

#define DB_WRITE(db, work) db_end(db, db_begin(db) ? (work) : OK)
#define DB_SNAPSHOT(db, work) db_end(db, db_begin_snapshot(db) ? (work) : OK)

/* A failure outranks `outcome`, which may rest on an empty result. Clears the failure. */
MUST_CHECK Error db_take_failure(Db *db, Error outcome);

/* Brings the schema up to this program's format. Refuses a newer one. */
MUST_CHECK Error db_migrate(Db *db);

/* Refuses any format but this program's. */
MUST_CHECK Error db_check_format(Db *db);

/*
 * Copies every row, from one moment of `from`, in one transaction of `to`, which is migrated first
 * and must hold no account. At least one of the two is SQLite.
 */
MUST_CHECK Error db_copy(Db *from, Db *to);
