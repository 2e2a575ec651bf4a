#include "store/store.h"

#include "base/clock.h"
#include "shop/currency.h"
#include "store/queue.h"
#include "store/revocations.h"

/* Stored amounts have no unit of their own, so the first sale fixes the currency. */
static Error adopt_currency(Store *store)
{
    const char *wanted = store->settings.shop_currency;
    const Rows format = db_query(store->db, "SELECT currency FROM format");
    const char *stored = row_text(rows_first(&format), "currency");
    if (stored && strcmp(stored, wanted) != 0 &&
        db_query_int(store->db, "SELECT 1 FROM sales LIMIT 1"))
        return failf(store->arena, ERR_BAD_INPUT,
                     "shop.currency is %s, but this shop's prices are in %s", wanted, stored);
    db_query(store->db, "UPDATE format SET currency = $1", sql_text(wanted));
    return OK;
}

Error store_open(Store *store, StoreMode mode)
{
    *store = (Store){ .arena = &store->round, .now_ms = clock_now_ms() };
    TRY(fail_if(settings_load(&store->settings, &store->lasting), ERR_BAD_INPUT));
    if (currency_digits(store->settings.shop_currency) < 0)
        return fail(ERR_BAD_INPUT, "shop.currency must be an ISO 4217 code, like USD or CNY");
    TRY(fail_if(secret_load(&store->secret, store->arena, mode == STORE_CREATE), ERR_UNAVAILABLE));
    store->token_key = secret_derive(&store->secret, "tokens");
    store->order_key = secret_derive(&store->secret, "orders");
    store->redis = redis_open();
    if (mode == STORE_REDIS_ONLY)
        return OK;

    TRY(db_open(&store->db, store->arena));
    if (mode == STORE_EXISTING)
        return db_check_format(store->db);
    TRY(db_migrate(store->db));
    return DB_WRITE(store->db, adopt_currency(store));
}

void store_close(Store *store)
{
    db_close(store->db);
    redis_close(store->redis);
    arena_close(&store->round);
    arena_close(&store->lasting);
}

void store_next_round(Store *store)
{
    arena_reset(store->arena);
    store->now_ms = clock_now_ms();
    store->changed_sale_id = 0;
    store->revoked = false;
}

Error store_check_ready(Store *store)
{
    TRY(db_check_format(store->db));
    Survey survey;
    TRY(queue_survey(store, &survey));
    if (survey.unloaded_tags)
        return fail(ERR_UNAVAILABLE, "the worker has not loaded the sales into Redis yet");
    return revocations_publish(store);
}
