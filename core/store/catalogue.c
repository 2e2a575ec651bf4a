#include "store/catalogue.h"

#include "base/buffer.h"
#include "base/text.h"

enum { SEARCH_WORDS = 6 };

/* Takes the next word, or all that is left, as a LIKE pattern. With none left, it matches all. */
static Value take_pattern(Arena *arena, Str *rest, bool is_last)
{
    Str word = is_last ? *rest : STR("");
    while (!word.len && rest->len)
        word = str_cut(rest, ' ');

    Buffer pattern = { .arena = arena };
    buffer_add_text(&pattern, "%");
    for (size_t i = 0; i < word.len; i++) {
        if (strchr("%_!", word.ptr[i]))
            buffer_add_text(&pattern, "!");
        buffer_add(&pattern, (Str){ &word.ptr[i], 1 });
    }
    buffer_add_text(&pattern, "%");
    return sql_text(buffer_str(&pattern).ptr);
}

/* Chinese has no spaces to index words by, so a search is a scan, of rows kept small for it. */
Rows catalogue_page(Store *store, CatalogueFilter filter, int64_t before_id, int64_t limit)
{
#define CARDS(condition)                                                                          \
    "SELECT p.id, p.name, found.listed,"                                                          \
    " (SELECT name FROM product_pictures WHERE product_id = p.id ORDER BY id LIMIT 1) AS picture" \
    " FROM (SELECT id, listed FROM listings WHERE id < $1 AND listed >= $3" condition             \
    "  AND name_key LIKE $5 ESCAPE '!' AND name_key LIKE $6 ESCAPE '!'"                           \
    "  AND name_key LIKE $7 ESCAPE '!' AND name_key LIKE $8 ESCAPE '!'"                           \
    "  AND name_key LIKE $9 ESCAPE '!' AND name_key LIKE $10 ESCAPE '!'"                          \
    "  ORDER BY id DESC LIMIT $2) found"                                                          \
    " JOIN products p ON p.id = found.id ORDER BY found.id DESC"

    Value words[SEARCH_WORDS];
    Str rest = str_of(text_fold(store->arena, str_of(filter.search).ptr));
    for (size_t i = 0; i < SEARCH_WORDS; i++)
        words[i] = take_pattern(store->arena, &rest, i + 1 == SEARCH_WORDS);
    /* `+ 0` keeps a search off the index: reading the table straight through is twice as quick. */
    const char *sql = filter.merchant_id && !filter.search
                          ? CARDS(" AND merchant_id = $4")
                          : CARDS(" AND ($4 = 0 OR merchant_id + 0 = $4)");
    return db_query(store->db, sql, sql_int(before_id), sql_int(limit),
                    sql_int(!filter.with_unlisted), sql_int(filter.merchant_id), words[0], words[1],
                    words[2], words[3], words[4], words[5]);
}

#define SALES_OF_PRODUCT \
    "SELECT id, price, list_price, opens_at, closes_at FROM sales WHERE product_id = $1"
#define NEWEST_SALES SALES_OF_PRODUCT " ORDER BY id DESC LIMIT $2"
/* Spelt as in the index sales_by_closing. */
#define LIVE_SALES                                                     \
    SALES_OF_PRODUCT " AND COALESCE(closes_at, 9000000000000000) > $3" \
                     " ORDER BY COALESCE(opens_at, created_at), id LIMIT $2"

Rows catalogue_live_sales(Store *store, int64_t product_id, int64_t limit)
{
    return db_query(store->db, LIVE_SALES, sql_int(product_id), sql_int(limit),
                    sql_int(store->now_ms));
}

Rows catalogue_lead_sale(Store *store, int64_t product_id)
{
    const Rows live = catalogue_live_sales(store, product_id, 1);
    return live.count ? live : db_query(store->db, NEWEST_SALES, sql_int(product_id), sql_int(1));
}

Rows catalogue_shown_sales(Store *store, int64_t product_id, int64_t each)
{
    return db_query(store->db,
                    "SELECT id FROM (" NEWEST_SALES ") newest"
                    " UNION SELECT id FROM (" LIVE_SALES ") live ORDER BY id DESC",
                    sql_int(product_id), sql_int(each), sql_int(store->now_ms));
}
