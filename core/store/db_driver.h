/* What an SQL engine gives to db.c. A call that fails says so through db_fail. */
#pragma once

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
} DbDriver;

struct Db {
    const DbDriver *driver;
    void *connection;
    Arena *arena;
    Transaction transaction;
    char failure[256]; /* Empty while all is well. */
};

extern const DbDriver db_sqlite;

void db_fail(Db *db, const char *cause);

/* `sql` with every `from` replaced. */
const char *db_rewrite(Arena *arena, const char *sql, const char *from, const char *to);
