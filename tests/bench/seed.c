/*
 * Fills a stopped shop that has buyers and a merchant, through the product's own calls.
 * Each product gets one sale. Half of the orders are of the first sale, and they are in every
 * state.
 */
#include "base/clock.h"
#include "store/accounts.h"
#include "store/addresses.h"
#include "store/ledger.h"
#include "store/new_orders.h"
#include "store/orders.h"
#include "store/payments.h"
#include "store/products.h"
#include "store/sales.h"
#include "store/shipments.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROWS_A_TRANSACTION = 20000, ORDERS_A_RUN = 10, DESCRIPTION_WORDS = 100 };

typedef struct {
    Store store;
    int64_t merchant_id, buyer_count, product_count;
    unsigned short random[3];
} Seeder;

static int64_t pick(Seeder *seeder, int64_t count)
{
    return nrand48(seeder->random) % count;
}

/* 100 words, of which some are in most descriptions and most in few, as in any language. */
static const char *description_of(Seeder *seeder)
{
    Buffer text = { .arena = seeder->store.arena };
    for (int i = 0; i < DESCRIPTION_WORDS; i++)
        buffer_printf(&text, "w%" PRId64 " ", pick(seeder, INT64_C(2) << pick(seeder, 16)));
    return text.ptr;
}

static Error add_product(Seeder *seeder)
{
    static const char *const looks[] = { "Walnut", "Linen", "Copper", "Travel",
                                         "限量",   "经典",  "手工" };
    static const char *const things[] = { "lamp",   "kettle", "backpack", "speaker",
                                          "运动鞋", "保温杯", "围巾" };
    Store *store = &seeder->store;
    const char *name =
        arena_printf(store->arena, "%s %s %" PRId64, looks[pick(seeder, COUNT_OF(looks))],
                     things[pick(seeder, COUNT_OF(things))], pick(seeder, 100000));
    Product product = { 0, seeder->merchant_id, name, description_of(seeder), true };
    TRY(product_create(store, &product));
    Sale sale = { .price_minor = 100,
                  .per_buyer = 100,
                  .pay_within_s = PAY_WITHIN_MAX_S,
                  .options = &(SaleOption){ "", STOCK_MAX },
                  .option_count = 1 };
    return sale_create(store, product.id, &sale);
}

static Error pay(Store *store, Order *order)
{
    const Address address = {
        "Recipient", arena_printf(store->arena, "138%08" PRId64, order->buyer_id), "CN",
        arena_printf(store->arena, "%" PRId64 " Test Road", order->buyer_id)
    };
    TRY(address_set(store, order, &address));
    TRY(ledger_add(store, (Movement){ LEDGER_CREDIT, METHOD_BALANCE, order->buyer_id,
                                      .amount_minor = order->total_minor }));
    return payment_take(store, order, METHOD_BALANCE);
}

/* Of 100 orders 70 stay unpaid, 10 are cancelled, 5 paid, 14 shipped and 1 refunded. */
static Error advance(Seeder *seeder, int64_t ref)
{
    Store *store = &seeder->store;
    const int64_t fate = pick(seeder, 100);
    if (fate < 70)
        return OK;
    Order order;
    TRY(order_load(store, ref, &order));
    if (fate < 80)
        return order_apply(store, &order, EVENT_CANCEL, NULL);
    TRY(pay(store, &order));
    if (fate < 85)
        return OK;
    return fate < 99 ? shipment_send(store, &order, (Shipment){ "Post", order.id })
                     : payment_refund(store, &order, 0, false);
}

static Error add_run_of_orders(Seeder *seeder)
{
    Store *store = &seeder->store;
    const int64_t product_id = pick(seeder, 2) ? 1 : 1 + pick(seeder, seeder->product_count);
    Sale sale;
    TRY(sale_load(store, product_id * SALES_PER_PRODUCT + 1, &sale));
    store->now_ms = clock_now_ms();

    NewOrders orders = new_orders_begin(store, &sale);
    for (int64_t i = 1; i <= ORDERS_A_RUN; i++) {
        const Claim claim = { 1 + pick(seeder, seeder->buyer_count), 0, CLAIM_BUY, 1, 1 };
        TRY(new_orders_add(store, &orders, claim,
                           (ClaimStamp){ sale.id, sale.last_claim + i, store->now_ms }));
    }
    new_orders_end(store, &orders);
    db_query(store->db,
             "UPDATE sales SET last_claim = last_claim + $2, last_claim_at = $3 WHERE id = $1",
             sql_int(sale.id), sql_int(ORDERS_A_RUN), sql_int(store->now_ms));
    for (int64_t i = 1; i <= ORDERS_A_RUN; i++)
        TRY(advance(seeder, id_order_ref(sale.id, sale.last_claim + i)));
    return OK;
}

static Error repeat_some(Seeder *seeder, Error (*step)(Seeder *), int64_t *left)
{
    for (int done = 0; done<ROWS_A_TRANSACTION && * left> 0; done++, --*left) {
        store_next_round(&seeder->store);
        TRY(step(seeder));
    }
    return OK;
}

static Error repeat(Seeder *seeder, Error (*step)(Seeder *), int64_t count)
{
    while (count > 0)
        TRY(DB_WRITE(seeder->store.db, repeat_some(seeder, step, &count)));
    return OK;
}

/* As after a loss of Redis: the next start loads every sale from SQL. */
static Error forget_redis(Store *store)
{
    db_query(store->db, "DELETE FROM effects");
    db_query(store->db, "UPDATE sales SET epoch = epoch + 1, effects_delivered = effects_issued");
    return OK;
}

static Error seed(Seeder *seeder, int64_t order_count)
{
    Store *store = &seeder->store;
    TRY(store_open(store, STORE_EXISTING));
    db_expect_bulk(store->db);
    Account merchant;
    TRY(account_load_by_name(store, "merchant", &merchant));
    seeder->merchant_id = merchant.id;
    seeder->buyer_count = merchant.id - 1;
    TRY(repeat(seeder, add_product, seeder->product_count));
    TRY(repeat(seeder, add_run_of_orders, order_count / ORDERS_A_RUN));
    return DB_WRITE(store->db, forget_redis(store));
}

int main(int argc, char **argv)
{
    Seeder seeder = { .random = { 1, 2, 3 } };
    int64_t order_count;
    if (argc != 4 || chdir(argv[1]) != 0 || !str_to_int(str_of(argv[2]), &seeder.product_count) ||
        !str_to_int(str_of(argv[3]), &order_count) || seeder.product_count == 0) {
        fputs("Usage: seckill-seed DIR PRODUCTS ORDERS\n", stderr);
        return 2;
    }
    const Error error = seed(&seeder, order_count);
    if (error.code)
        fprintf(stderr, "%s\n", error.detail);
    store_close(&seeder.store);
    return error.code ? 1 : 0;
}
