#include "store/sales.h"

#include "store/draws.h"
#include "store/effects.h"
#include "store/shrinking.h"

#include <inttypes.h>

Error sale_create(Store *store, int64_t product_id, Sale *sale)
{
    TRY(sale_check_terms(sale));
    const int64_t base = product_id * SALES_PER_PRODUCT;
    const int64_t newest =
        db_query_int(store->db, "SELECT MAX(id) FROM sales WHERE id > $1 AND id < $2",
                     sql_int(base), sql_int(base + SALES_PER_PRODUCT));
    sale->id = (newest ? newest : base) + 1;
    if (id_product_of_sale(sale->id) != product_id)
        return failf(store->arena, ERR_LIMIT_REACHED, "a product can have %" PRId64 " sales",
                     SALES_PER_PRODUCT - 1);

    db_query(store->db,
             "INSERT INTO sales (id, product_id, mode, price, list_price, shipping_fee, per_buyer,"
             " pay_within_s, opens_at, closes_at, countries, address_required, charge_balance,"
             " digital, uses_codes, created_at, invite_only, work_bits, min_account_age_s, epoch,"
             " email_required)"
             " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,"
             " $17, $18, $19, $16, $20)",
             sql_int(sale->id), sql_int(product_id), sql_text(sale_mode_names[sale->mode]),
             sql_int(sale->price_minor), sql_maybe(sale->list_price_minor),
             sql_int(sale->shipping_fee_minor), sql_maybe(sale->per_buyer),
             sql_int(sale->pay_within_s), sql_maybe(sale->opens_at_ms),
             sql_maybe(sale->closes_at_ms), sql_text(sale->countries),
             sql_int(sale->address_required), sql_int(sale->charge_balance), sql_int(sale->digital),
             sql_int(sale->uses_codes), sql_int(store->now_ms), sql_int(sale->gates.invite_only),
             sql_int(sale->gates.work_bits), sql_int(sale->gates.min_account_age_s),
             sql_int(sale->gates.email_required));
    if (sale->mode == MODE_DRAW)
        draws_create(store, sale);
    for (size_t i = 0; i < sale->option_count; i++)
        db_query(store->db,
                 "INSERT INTO options (sale_id, number, label, stock) VALUES ($1, $2, $3, $4)",
                 sql_int(sale->id), sql_int((int64_t)i + 1), sql_text(sale->options[i].label),
                 sql_int(sale->options[i].stock));
    effects_add(store, (Effect){ .sale_id = sale->id });
    return OK;
}

static void load_options(Store *store, Sale *sale)
{
    const Rows options = db_query(
        store->db, "SELECT * FROM options WHERE sale_id = $1 ORDER BY number", sql_int(sale->id));
    sale->option_count = options.count;
    sale->options = ARENA_NEW(store->arena, SaleOption, options.count);
    EACH_ROW (row, options)
        sale->options[row.index] = (SaleOption){
            row_text(row, "label"),
            row_int(row, "stock"),
            row_int(row, "held"),
            row_int(row, "unpaid"),
            { row_int(row, "line_length"), row_int(row, "line_drawn"), row_int(row, "line_served"),
              row_int(row, "reserved") },
        };
}

Error sale_load(Store *store, int64_t sale_id, Sale *sale)
{
    const Rows found = db_query(store->db,
                                "SELECT sales.*, products.merchant_id, products.name FROM sales"
                                " JOIN products ON products.id = product_id WHERE sales.id = $1",
                                sql_int(sale_id));
    if (!found.count)
        return sale_refusal(ERR_NOT_FOUND);
    const Row row = rows_first(&found);
    *sale = (Sale){
        .id = sale_id,
        .merchant_id = row_int(row, "merchant_id"),
        .product_name = row_text(row, "name"),
        .mode = sale_mode_parse(row_text(row, "mode")),
        .price_minor = row_int(row, "price"),
        .list_price_minor = row_int(row, "list_price"),
        .shipping_fee_minor = row_int(row, "shipping_fee"),
        .per_buyer = row_int(row, "per_buyer"),
        .pay_within_s = row_int(row, "pay_within_s"),
        .opens_at_ms = row_int(row, "opens_at"),
        .closes_at_ms = row_int(row, "closes_at"),
        .paused = row_int(row, "paused"),
        .shrunk = row_int(row, "shrunk"),
        .countries = row_text(row, "countries"),
        .address_required = row_int(row, "address_required"),
        .charge_balance = row_int(row, "charge_balance"),
        .digital = row_int(row, "digital"),
        .uses_codes = row_int(row, "uses_codes"),
        .gates = { row_int(row, "invite_only"), row_int(row, "work_bits"),
                   row_int(row, "min_account_age_s"), row_int(row, "email_required") },
        .created_at_ms = row_int(row, "created_at"),
        .epoch = row_int(row, "epoch"),
        .last_claim = row_int(row, "last_claim"),
        .last_claim_at_ms = row_int(row, "last_claim_at"),
        .effects_issued = row_int(row, "effects_issued"),
        .effects_delivered = row_int(row, "effects_delivered"),
    };
    load_options(store, sale);
    if (sale->mode == MODE_DRAW)
        sale->draw = draws_load(store, sale_id);
    return OK;
}

Rows sales_page(Store *store, int64_t merchant_id, int64_t before_id, int64_t limit)
{
#define SALES_BEFORE                                                                          \
    "SELECT s.id FROM products p CROSS JOIN sales s WHERE s.product_id = p.id AND p.id <= $1" \
    " AND s.id < $2 AND p.deleted = 0"
#define NEWEST_FIRST " ORDER BY p.id DESC, s.id DESC LIMIT $3"
    return db_query(store->db,
                    merchant_id ? SALES_BEFORE " AND p.merchant_id = $4" NEWEST_FIRST
                                : SALES_BEFORE NEWEST_FIRST,
                    sql_int(id_product_of_sale(before_id)), sql_int(before_id), sql_int(limit),
                    sql_int(merchant_id));
}

static void store_window(Store *store, const Sale *sale)
{
    db_query(store->db, "UPDATE sales SET opens_at = $2, closes_at = $3, paused = $4 WHERE id = $1",
             sql_int(sale->id), sql_maybe(sale->opens_at_ms), sql_maybe(sale->closes_at_ms),
             sql_int(sale->paused));
    shrinking_reconsider(store, sale->id);
    effects_add(store, (Effect){ .sale_id = sale->id });
}

Error sale_reschedule(Store *store, const Sale *sale)
{
    TRY(sale_check_window(sale));
    store_window(store, sale);
    return OK;
}

Error sale_close(Store *store, Sale *sale)
{
    if (sale_has_closed(sale, store->now_ms))
        return OK;
    sale->closes_at_ms = store->now_ms;
    if (sale->opens_at_ms >= sale->closes_at_ms)
        sale->opens_at_ms = 0;
    store_window(store, sale);
    return OK;
}

Error sale_raise_stock(Store *store, const Sale *sale, int64_t option, int64_t units)
{
    if (sale->options[option - 1].stock + units > STOCK_MAX)
        return failf(store->arena, ERR_BAD_INPUT, "an option's stock is at most %d", STOCK_MAX);
    db_query(store->db, "UPDATE options SET stock = stock + $3 WHERE sale_id = $1 AND number = $2",
             sql_int(sale->id), sql_int(option), sql_int(units));
    effects_add(store, (Effect){ .sale_id = sale->id, .option = option, .free = units });
    return OK;
}

void sale_store_lines(Store *store, const Sale *sale)
{
    for (size_t i = 0; i < sale->option_count; i++) {
        const Line line = sale->options[i].line;
        db_query(store->db,
                 "UPDATE options SET line_length = $3, line_drawn = $4, line_served = $5,"
                 " reserved = $6 WHERE sale_id = $1 AND number = $2",
                 sql_int(sale->id), sql_int((int64_t)i + 1), sql_int(line.length),
                 sql_int(line.drawn), sql_int(line.served), sql_int(line.reserved));
    }
    effects_add(store, (Effect){ .sale_id = sale->id });
}

bool sale_distrust(Store *store, int64_t sale_id, int64_t epoch, int64_t epoch_in_redis)
{
    const int64_t raised = (epoch > epoch_in_redis ? epoch : epoch_in_redis) + 1;
    return db_query(store->db, "UPDATE sales SET epoch = $3 WHERE id = $1 AND epoch = $2",
                    sql_int(sale_id), sql_int(epoch), sql_int(raised))
        .changed;
}

void sale_distrust_product(Store *store, int64_t product_id)
{
    db_query(store->db, "UPDATE sales SET epoch = epoch + 1 WHERE id > $1 AND id < $2",
             sql_int(product_id * SALES_PER_PRODUCT),
             sql_int((product_id + 1) * SALES_PER_PRODUCT));
}
