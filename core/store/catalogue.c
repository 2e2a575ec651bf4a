#include "store/catalogue.h"

#include "store/search.h"

Rows catalogue_page(Store *store, CatalogueFilter filter, int64_t before_id, int64_t limit)
{
    const Value fixed[] = { sql_int(before_id), sql_int(!filter.with_unlisted),
                            sql_int(filter.merchant_id), sql_int(limit) };
    Buffer sql = { .arena = store->arena }, values = { .arena = store->arena };
    buffer_add(&values, (Str){ (const char *)fixed, sizeof fixed });
    buffer_add_text(
        &sql,
        "SELECT p.id, p.name, found.listed,"
        " (SELECT name FROM product_pictures WHERE product_id = p.id ORDER BY id LIMIT 1) AS picture"
        " FROM (SELECT id, listed FROM listings WHERE id < $1 AND listed >= $2");
    /* `+ 0` keeps a search off the index: reading the table straight through is twice as quick. */
    buffer_add_text(&sql, filter.merchant_id && !filter.search
                              ? " AND merchant_id = $3"
                              : " AND ($3 = 0 OR merchant_id + 0 = $3)");
    search_add_conditions(store, filter.search, &sql, &values);
    buffer_add_text(&sql, " ORDER BY id DESC LIMIT $4) found"
                          " JOIN products p ON p.id = found.id ORDER BY found.id DESC");
    return db_run(store->db, sql.ptr, BUFFER_ITEMS(&values, Value), BUFFER_COUNT(&values, Value));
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
