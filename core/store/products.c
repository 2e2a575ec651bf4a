#include "store/products.h"

#include "shop/ids.h"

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
