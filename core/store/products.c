#include "store/products.h"

#include "base/text.h"
#include "store/catalogue.h"
#include "store/descriptions.h"
#include "store/effects.h"
#include "store/pictures.h"
#include "store/sales.h"

static void store_listing(Store *store, const Product *product)
{
    db_query(store->db,
             "INSERT INTO listings (id, merchant_id, listed, name_key) VALUES ($1, $2, $3, $4)"
             " ON CONFLICT (id) DO UPDATE SET listed = $3, name_key = $4",
             sql_int(product->id), sql_int(product->merchant_id), sql_int(product->listed),
             sql_text(text_fold(store->arena, product->name)));
}

Error product_create(Store *store, Product *product)
{
    product->id = db_query_int(store->db,
                               "INSERT INTO products (merchant_id, name, description, listed,"
                               " created_at) VALUES ($1, $2, $3, $4, $5) RETURNING id",
                               sql_int(product->merchant_id), sql_text(product->name),
                               sql_text(product->description), sql_int(product->listed),
                               sql_int(store->now_ms));
    if (product->id > PRODUCT_ID_MAX)
        return fail(ERR_LIMIT_REACHED, "the shop has no more ids for products");
    store_listing(store, product);
    descriptions_index(store, product->id, "", product->description);
    return OK;
}

Error product_load(Store *store, int64_t id, Product *product)
{
    const Rows found =
        db_query(store->db, "SELECT * FROM products WHERE id = $1 AND deleted = 0", sql_int(id));
    if (!found.count)
        return fail(ERR_NOT_FOUND, "there is no such product");
    const Row row = rows_first(&found);
    *product = (Product){ id, row_int(row, "merchant_id"), row_text(row, "name"),
                          row_text(row, "description"), row_int(row, "listed") };
    return OK;
}

/* Before the row changes: the old text tells which entries to remove. */
static void index_again(Store *store, int64_t id, const char *description)
{
    Product stored;
    if (!product_load(store, id, &stored).code)
        descriptions_index(store, id, stored.description, description);
}

void product_update(Store *store, const Product *product)
{
    index_again(store, product->id, product->description);
    db_query(store->db,
             "UPDATE products SET name = $2, description = $3, listed = $4 WHERE id = $1",
             sql_int(product->id), sql_text(product->name), sql_text(product->description),
             sql_int(product->listed));
    store_listing(store, product);
}

Error product_delete(Store *store, int64_t id)
{
    index_again(store, id, "");
    db_query(store->db, "UPDATE products SET deleted = 1, description = '' WHERE id = $1",
             sql_int(id));
    db_query(store->db, "DELETE FROM listings WHERE id = $1", sql_int(id));

    const Rows sales = catalogue_live_sales(store, id, SALES_PER_PRODUCT);
    EACH_ROW (row, sales) {
        Sale sale;
        TRY(sale_load(store, row_int(row, "id"), &sale));
        TRY(sale_close(store, &sale));
    }
    const Rows pictures = pictures_of_product(store, id);
    EACH_ROW (row, pictures)
        TRY(picture_detach(store, id, str_of(row_text(row, "name"))));
    return OK;
}

/* In batches: sale by sale, thousands of them would cost a commit each. */
Error product_announce(Store *store, int64_t id)
{
    Buffer wrong = { .arena = store->arena };
    for (int64_t after = id * SALES_PER_PRODUCT; id_product_of_sale(after) == id;)
        TRY(effects_deliver_batch(store, &after, &wrong));
    for (size_t i = 0; i < BUFFER_COUNT(&wrong, int64_t); i++)
        if (id_product_of_sale(BUFFER_ITEMS(&wrong, int64_t)[i]) == id)
            return sale_refusal(ERR_UNAVAILABLE);
    return OK;
}
