/* What an SQL engine gives to db.c. A call that fails says so through db_fail. */
#pragma once

#include "base/buffer.h"
#include "store/db.h"

typedef enum { TRANSACTION_NONE, TRANSACTION_SNAPSHOT, TRANSACTION_WRITE } Transaction;

typedef struct {
    void (*open)(Db *db);
    void (*close)(Db *db);
    Rows (*run)(Db *db, const char *sql, const Value *values, size_t count);
    /* Several statements of a migration, in which AUTO_KEY is a key that numbers itself. */
    void (*run_script)(Db *db, const char *script);
    void (*begin)(Db *db);
    void (*end)(Db *db, bool commit);
    bool (*has_table)(Db *db, const char *name);
    /* A table's next rows, inside a transaction; none at its end. `*position` starts at 0. */
    Rows (*scan)(Db *db, const char *table, int64_t *position);
    /* Where a table's AUTO_KEY goes on from, which may be past its rows; 0 if it has given none. */
    void (*resume_key)(Db *db, const char *table, int64_t last);
    int64_t (*last_key)(Db *db, const char *table);
    void (*expect_bulk)(Db *db); /* Optional. */
} DbDriver;

struct Db {
    const DbDriver *driver;
    const char *location;
    void *connection;
    Arena *arena;
    Transaction transaction;
    Arena lasting;
    Buffer statements;
    char failure[256]; /* Empty while all is well. */
};

extern const DbDriver db_sqlite, db_postgres;

enum { SCANNED_ROWS_MAX = 200 };

/* A driver keeps one prepared statement for each text of SQL. No text holds a user's data. */
typedef struct {
    Str sql;
    void *handle;
    const char **names;
} Statement;

/* Adds one with no handle if there is none. */
Statement *db_statement(Db *db, const char *sql);

void db_fail(Db *db, const char *cause);

/* `sql` with every `from` replaced. */
const char *db_rewrite(Arena *arena, const char *sql, const char *from, const char *to);
