/* Copies a whole shop between engines: for a move to PostgreSQL, a backup and a restore. */
#include "store/db_driver.h"

#include "base/stop.h"

static const char *insert_statement(Arena *arena, const char *table, const Rows *rows, size_t count)
{
    Buffer sql = { .arena = arena };
    buffer_printf(&sql, "INSERT INTO %s (", table);
    for (size_t column = 0; column < rows->column_count; column++)
        buffer_printf(&sql, "%s%s", column ? ", " : "", rows->names[column]);
    buffer_add_text(&sql, ") VALUES (");
    for (size_t cell = 0; cell < count * rows->column_count; cell++) {
        buffer_add_text(&sql, cell == 0 ? "$" : cell % rows->column_count ? ", $" : "), ($");
        buffer_add_int(&sql, (int64_t)cell + 1);
    }
    buffer_add_text(&sql, ")");
    return sql.ptr;
}

static int64_t copy_rows(Db *from, Db *to, const char *table)
{
    int64_t position = 0, copied = 0;
    for (size_t found = 1; found && !*to->failure && !stop_requested(); copied += (int64_t)found) {
        const ArenaMark from_mark = arena_mark(from->arena), to_mark = arena_mark(to->arena);
        const Rows rows = from->driver->scan(from, table, &position);
        found = rows.count;

        /* Two shapes of statement for each table: a whole page, and a single row. */
        const size_t step = found == SCANNED_ROWS_MAX ? found : 1;
        const char *sql = found ? insert_statement(to->arena, table, &rows, step) : NULL;
        for (size_t row = 0; row < found; row += step)
            db_run(to, sql, rows.cells + row * rows.column_count, step * rows.column_count);
        arena_rewind(to->arena, to_mark);
        arena_rewind(from->arena, from_mark);
    }
    return copied;
}

static Error copy_table(Db *from, Db *to, const char *table)
{
    db_query(to, arena_printf(to->arena, "DELETE FROM %s", table)); /* Migrations add a few rows. */
    const int64_t copied = copy_rows(from, to, table);
    if (stop_requested())
        return fail(ERR_UNAVAILABLE, "interrupted; nothing has changed");
    if (copied != db_query_int(from, arena_printf(to->arena, "SELECT COUNT(*) FROM %s", table)))
        return failf(to->arena, ERR_UNAVAILABLE, "some rows of %s could not be copied", table);

    const int64_t last = from->driver->last_key(from, table);
    if (last)
        to->driver->resume_key(to, table, last);
    return OK;
}

static Error refuse_if_used(Db *db)
{
    const bool is_used =
        db->driver->has_table(db, "accounts") && db_query_int(db, "SELECT 1 FROM accounts LIMIT 1");
    return is_used ? fail(ERR_WRONG_STATE, "that database holds a shop already") : OK;
}

static Error copy_tables(Db *from, Db *to)
{
    TRY(refuse_if_used(to));
    /* In the order of their making, which puts each after those that it refers to. */
    const Rows tables = db_query(to->driver == &db_sqlite ? to : from,
                                 "SELECT name FROM sqlite_master WHERE type = 'table'"
                                 " AND name NOT LIKE 'sqlite%' ORDER BY rowid");
    EACH_ROW (row, tables) {
        if (to->driver->has_table(to, row_text(row, "name")))
            TRY(copy_table(from, to, row_text(row, "name")));
    }
    return db_take_failure(from, OK);
}

Error db_copy(Db *from, Db *to)
{
    INVARIANT(from->driver == &db_sqlite || to->driver == &db_sqlite);
    TRY(db_check_format(from));
    TRY(db_take_failure(to, refuse_if_used(to))); /* Before a migration could change that shop. */
    TRY(db_migrate(to));
    db_expect_bulk(to);
    return DB_SNAPSHOT(from, DB_WRITE(to, copy_tables(from, to)));
}
