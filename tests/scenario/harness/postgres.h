/* With SECKILL_TEST_POSTGRES set to a server's URL, each shop keeps its records there. */
#pragma once

#include "shop.h"

/* NULL while the scenarios run on SQLite. */
const char *postgres_url(void);

/* The URL of a new, empty schema, which is dropped when the scenario ends. */
const char *postgres_new_schema(void);

/* Gives a shop that has not run yet a folder whose settings name a new schema. */
void postgres_adopt(const Shop *shop);

/* Takes the write lock and sends a query, whose result it never reads. */
void postgres_write_and_stall(Db *db, const char *sql);
