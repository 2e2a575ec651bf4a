#include "store/db_insert.h"

#include "store/db_driver.h"

/* Statements take 64, 8 or 1 rows, so that few need preparing. */
enum { SHAPE_STEP = 8 };

static const char *statement_of(Arena *arena, const Insertion *insertion, size_t shared_count,
                                size_t rows)
{
    Buffer sql = { .arena = arena };
    buffer_add_text(&sql, insertion->head);
    int64_t last_value = (int64_t)shared_count;
    for (size_t row = 0; row < rows; row++) {
        buffer_add_text(&sql, row ? ", " : " VALUES ");
        for (Str rest = str_of(insertion->row); rest.len;) {
            buffer_add(&sql, str_cut(&rest, '?'));
            if (rest.len) {
                buffer_add(&sql, STR("$"));
                buffer_add_int(&sql, ++last_value);
            }
        }
    }
    buffer_add_text(&sql, insertion->tail);
    return sql.ptr;
}

int64_t db_insert(Db *db, const Insertion *insertion, const Value *shared, size_t shared_count,
                  const Buffer *own)
{
    size_t width = 0;
    for (const char *at = insertion->row; *at; at++)
        width += *at == '?';
    INVARIANT(width > 0);
    const ArenaMark mark = arena_mark(db->arena);
    const Value *next = BUFFER_ITEMS(own, Value);
    size_t left = BUFFER_COUNT(own, Value) / width;
    int64_t stored = 0;

    for (size_t rows = ROWS_AN_INSERT; left; rows /= SHAPE_STEP) {
        if (left < rows)
            continue;
        const char *sql = statement_of(db->arena, insertion, shared_count, rows);
        Value *values = ARENA_NEW(db->arena, Value, shared_count + rows * width);
        for (size_t i = 0; i < shared_count; i++)
            values[i] = shared[i];
        for (; left >= rows; left -= rows, next += rows * width) {
            memcpy(values + shared_count, next, rows * width * sizeof(Value));
            stored += db_run(db, sql, values, shared_count + rows * width).changed;
        }
    }
    arena_rewind(db->arena, mark);
    return stored;
}
