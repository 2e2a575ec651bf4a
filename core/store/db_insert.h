/* Many rows to a statement: on PostgreSQL each statement is a round trip. */
#pragma once

#include "base/buffer.h"
#include "store/db.h"

enum { ROWS_AN_INSERT = 64 };

typedef struct {
    const char *head; /* INSERT INTO table (columns) */
    const char *row; /* In brackets: $1, $2... for what all rows share, and ? for each one's own. */
    const char *tail;
} Insertion;

/* `own` holds each row's Values in turn. Returns how many rows were stored. */
int64_t db_insert(Db *db, const Insertion *insertion, const Value *shared, size_t shared_count,
                  const Buffer *own);
