#include "store/descriptions.h"

#include "base/clock.h"
#include "base/compare.h"
#include "base/text.h"
#include "shop/ids.h"
#include "store/db_insert.h"

#include <stdlib.h>
#include <sys/param.h>

enum { TERMS_MAX = 4000, CATCH_UP_MS = 30 };

_Static_assert(PRODUCT_ID_MAX < TERM_SPAN, "an entry has room for any product's id");

void descriptions_add_terms(Buffer *terms, Str folded)
{
    Buffer texts = { .arena = terms->arena };
    text_add_terms(&texts, folded);
    const size_t count = MIN(BUFFER_COUNT(&texts, Str), TERMS_MAX);
    int64_t *hashes = ARENA_NEW(terms->arena, int64_t, count + 1);
    for (size_t i = 0; i < count; i++)
        hashes[i] = (int64_t)(secret_hash(&(Key){ 0 }, BUFFER_ITEMS(&texts, Str)[i]) >> 1) /
                    TERM_SPAN * TERM_SPAN;
    qsort(hashes, count, sizeof *hashes, compare_int64);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || hashes[i] != hashes[i - 1])
            *BUFFER_PUSH(terms, int64_t) = hashes[i];
    }
}

int64_t descriptions_count(Store *store, int64_t term)
{
    return db_query_int(store->db,
                        "SELECT COUNT(*) FROM (SELECT 1 FROM description_terms"
                        " WHERE entry BETWEEN $1 AND $2 LIMIT $3) found",
                        sql_int(term), sql_int(term + PRODUCT_ID_MAX), sql_int(COMMON_TERM_COUNT));
}

static Buffer terms_of(Arena *arena, const char *description)
{
    Buffer terms = { .arena = arena };
    descriptions_add_terms(&terms, str_of(text_fold(arena, description)));
    return terms;
}

void descriptions_index(Store *store, int64_t product_id, const char *before, const char *after)
{
    static const Insertion insertion = { "INSERT INTO description_terms (entry)", "(?)",
                                         " ON CONFLICT DO NOTHING" };
    if (strcmp(before, after) == 0)
        return;
    const Buffer old = terms_of(store->arena, before), new = terms_of(store->arena, after);
    const size_t count = BUFFER_COUNT(&new, int64_t);
    for (size_t i = 0; i < BUFFER_COUNT(&old, int64_t); i++) {
        const int64_t term = BUFFER_ITEMS(&old, int64_t)[i];
        if (!count || !bsearch(&term, new.ptr, count, sizeof term, compare_int64))
            db_query(store->db, "DELETE FROM description_terms WHERE entry = $1",
                     sql_int(term + product_id));
    }
    Buffer entries = { .arena = store->arena };
    for (size_t i = 0; i < count; i++)
        *BUFFER_PUSH(&entries, Value) = sql_int(BUFFER_ITEMS(&new, int64_t)[i] + product_id);
    db_insert(store->db, &insertion, NULL, 0, &entries);
}

static Rows next_to_index(Store *store)
{
    return db_query(store->db, "SELECT id, description FROM products"
                               " WHERE id = (SELECT MAX(product_id) FROM descriptions_to_index)");
}

static Error index_some(Store *store)
{
    for (const int64_t until_ms = clock_steady_ms() + CATCH_UP_MS; clock_steady_ms() < until_ms;) {
        const Rows next = next_to_index(store);
        if (!next.count)
            break;
        const int64_t id = row_int(rows_first(&next), "id");
        descriptions_index(store, id, "", row_text(rows_first(&next), "description"));
        db_query(store->db, "DELETE FROM descriptions_to_index WHERE product_id = $1", sql_int(id));
    }
    return OK;
}

Error descriptions_catch_up(Store *store, bool *more)
{
    *more = next_to_index(store).count;
    return *more ? DB_WRITE(store->db, index_some(store)) : OK;
}
