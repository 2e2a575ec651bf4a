/*
 * Any part of a name is found, by a scan of rows that are kept small for it. Descriptions are too
 * long for that, and are asked through their index.
 */
#include "store/search.h"

#include "base/text.h"
#include "shop/ids.h"
#include "store/descriptions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum { WORDS_MAX = 6, COUNTED_TERMS_A_WORD = 16, TERMS_A_WORD = 4 };

/* A word's pattern is in the name, or else this one of its terms is in the description. */
typedef struct {
    const char *pattern;
    int64_t term, descriptions;
} Condition;

static const char *pattern_of(Arena *arena, Str word)
{
    Buffer pattern = { .arena = arena };
    buffer_add_text(&pattern, "%");
    for (size_t i = 0; i < word.len; i++) {
        if (strchr("%_!", word.ptr[i]))
            buffer_add_text(&pattern, "!");
        buffer_add(&pattern, (Str){ &word.ptr[i], 1 });
    }
    buffer_add_text(&pattern, "%");
    return buffer_str(&pattern).ptr;
}

static int rarest_first(const void *left, const void *right)
{
    return (int)(((const Condition *)left)->descriptions -
                 ((const Condition *)right)->descriptions);
}

/* Its rarest terms stand for a word that has many. */
static void add_word(Store *store, Buffer *conditions, Str word)
{
    Buffer terms = { .arena = store->arena };
    descriptions_add_terms(&terms, word);
    if (!terms.len)
        *BUFFER_PUSH(&terms, int64_t) = -TERM_SPAN; /* Only signs, which no description has. */

    const char *pattern = pattern_of(store->arena, word);
    const size_t count = MIN(BUFFER_COUNT(&terms, int64_t), COUNTED_TERMS_A_WORD);
    Condition *all = ARENA_NEW(store->arena, Condition, count);
    for (size_t i = 0; i < count; i++) {
        const int64_t term = BUFFER_ITEMS(&terms, int64_t)[i];
        all[i] = (Condition){ pattern, term, descriptions_count(store, term) };
    }
    qsort(all, count, sizeof *all, rarest_first);
    buffer_add(conditions, (Str){ (const char *)all, MIN(count, TERMS_A_WORD) * sizeof *all });
}

/*
 * Every row is held against the first condition, so a rare term's entries are read at once. A
 * common one soon fills the page, and few rows reach the later conditions: those are looked up row
 * by row.
 */
static void add_condition(Buffer *sql, Buffer *values, Condition condition, bool is_first)
{
    *BUFFER_PUSH(values, Value) = sql_text(condition.pattern);
    *BUFFER_PUSH(values, Value) = sql_int(condition.term);
    const size_t term = BUFFER_COUNT(values, Value);
    buffer_printf(sql, " AND (name_key LIKE $%zu ESCAPE '!' OR ", term - 1);
    if (is_first && condition.descriptions < COMMON_TERM_COUNT)
        buffer_printf(sql,
                      "id IN (SELECT entry - $%zu FROM description_terms"
                      " WHERE entry BETWEEN $%zu AND $%zu + %" PRId64 "))",
                      term, term, term, (int64_t)PRODUCT_ID_MAX);
    else
        buffer_printf(sql, "EXISTS (SELECT 1 FROM description_terms WHERE entry = $%zu + id))",
                      term);
}

void search_add_conditions(Store *store, const char *search, Buffer *sql, Buffer *values)
{
    Buffer conditions = { .arena = store->arena };
    Str rest = str_of(text_fold(store->arena, str_of(search).ptr));
    for (int words = 1; rest.len && words < WORDS_MAX;) {
        const Str word = str_cut(&rest, ' ');
        if (word.len)
            add_word(store, &conditions, word);
        words += word.len > 0;
    }
    if (rest.len)
        add_word(store, &conditions, rest);

    const size_t count = BUFFER_COUNT(&conditions, Condition);
    if (count)
        qsort(conditions.ptr, count, sizeof(Condition), rarest_first);
    for (size_t i = 0; i < count; i++)
        add_condition(sql, values, BUFFER_ITEMS(&conditions, Condition)[i], i == 0);
}
