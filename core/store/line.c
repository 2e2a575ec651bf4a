#include "store/line.h"

#include "base/clock.h"
#include "store/accounts.h"
#include "store/effects.h"
#include "store/entrants.h"
#include "store/new_orders.h"
#include "store/sales.h"

enum { SALES_A_STEP = 20, TURNS_A_TRANSACTION = 500 };

Rows line_sales_to_serve(Store *store)
{
    return db_query(store->db,
                    "SELECT DISTINCT s.id FROM options o CROSS JOIN sales s WHERE o.reserved > 0"
                    " AND s.id = o.sale_id AND (COALESCE(s.opens_at, 0) <= $1 OR s.paused = 1)"
                    " LIMIT $2",
                    sql_int(store->now_ms), sql_int(SALES_A_STEP));
}

static bool may_buy(Store *store, int64_t account_id)
{
    Account account;
    return !account_load(store, account_id, &account).code && !account.banned &&
           account.role == ROLE_BUYER;
}

/* The last one served may get fewer units than asked for. Nobody behind them gets any first. */
static Error take_turn(Store *store, NewOrders *orders, const Entrant *entrant)
{
    Line *line = &orders->sale.options[entrant->option - 1].line;
    if (!may_buy(store, entrant->buyer_id)) {
        entrants_end_wait(store, &orders->sale, entrant, ENTRANT_PASSED, 0);
        return OK;
    }
    const int64_t units = entrant->quantity < line->reserved ? entrant->quantity : line->reserved;
    line->reserved -= units;
    const Claim claim = { entrant->buyer_id, 0, CLAIM_BUY, entrant->option, units };
    const Error error = new_orders_add(store, orders, claim, entrant->stamp);
    const bool refused = error.code == ERR_LIMIT_REACHED || error.code == ERR_NOT_ENOUGH_STOCK;
    line->reserved += refused ? units : 0;
    entrants_end_wait(store, &orders->sale, entrant, refused ? ENTRANT_PASSED : ENTRANT_SERVED,
                      refused ? 0 : units);
    return refused ? OK : error;
}

static Error serve_option(Store *store, NewOrders *orders, int64_t option, int64_t *turns_left)
{
    const Sale *sale = &orders->sale;
    Line *line = &sale->options[option - 1].line;
    /* Redis hands nothing over meanwhile, and all of it again when the sale goes on. */
    const bool halted = sale->paused || sale_has_closed(sale, store->now_ms);
    if (!halted && store->now_ms < sale->opens_at_ms)
        return OK;

    for (; !halted && line->reserved && line->served < line->length; --*turns_left) {
        if (!*turns_left)
            return OK;
        Entrant entrant;
        if (entrants_at(store, sale, option, ++line->served, &entrant) &&
            entrant.state == ENTRANT_WAITING)
            TRY(take_turn(store, orders, &entrant));
    }
    if (line->reserved)
        effects_add(
            store, (Effect){ sale->id, option, .free = line->reserved, .unpaid = -line->reserved });
    line->reserved = 0;
    return OK;
}

static Error serve(Store *store, int64_t sale_id)
{
    store->now_ms = clock_now_ms(); /* Payment deadlines start after the wait for the lock. */
    Sale sale;
    TRY(sale_load(store, sale_id, &sale));
    NewOrders orders = new_orders_begin(store, &sale);
    int64_t turns_left = TURNS_A_TRANSACTION;
    for (int64_t option = 1; option <= (int64_t)sale.option_count; option++)
        TRY(serve_option(store, &orders, option, &turns_left));
    new_orders_end(store, &orders);
    sale_store_lines(store, &orders.sale);
    return OK;
}

Error line_serve(Store *store, int64_t sale_id)
{
    return DB_WRITE(store->db, serve(store, sale_id));
}
