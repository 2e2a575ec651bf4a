#include "store/store.h"

#include "base/clock.h"
#include "base/file.h"
#include "shop/currency.h"
#include "store/queue.h"
#include "store/revocations.h"

#include <unistd.h>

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

/* Every host of a shop needs the same secret, so a database that hosts share passes it on. */
static Error share_secret(Store *store)
{
    const Rows format = db_query(store->db, "SELECT secret FROM format");
    const char *shared = row_text(rows_first(&format), "secret");
    if (shared && access(SECRET_FILE, F_OK) != 0)
        TRY(fail_if(file_write(store->arena, SECRET_FILE, str_of(shared), 0600), ERR_UNAVAILABLE));
    TRY(db_take_failure(store->db, OK));
    TRY(fail_if(secret_load(&store->secret, store->arena, true), ERR_UNAVAILABLE));

    const char *own =
        str_to_hex(store->arena, (Str){ (const char *)store->secret.bytes, KEY_SIZE });
    if (shared && strcmp(shared, own) != 0)
        return fail(ERR_BAD_INPUT, SECRET_FILE " is of another shop than the one in database.url");
    db_query(store->db, "UPDATE format SET secret = $1", sql_text(own));
    return OK;
}

static Error open_database(Store *store, StoreMode mode)
{
    const char *url = store->settings.database_url;
    if (*url && !db_is_url(url))
        return fail(ERR_BAD_INPUT, "database.url must start with postgresql://");
    TRY(db_open(&store->db, store->arena, *url ? url : DATABASE_FILE));
    if (mode == STORE_EXISTING)
        return db_check_format(store->db);
    TRY(db_migrate(store->db));
    TRY(DB_WRITE(store->db, adopt_currency(store)));
    return *url ? DB_WRITE(store->db, share_secret(store)) : OK;
}

Error store_open(Store *store, StoreMode mode)
{
    *store = (Store){ .arena = &store->round, .now_ms = clock_now_ms() };
    TRY(fail_if(settings_load(&store->settings, &store->lasting), ERR_BAD_INPUT));
    if (currency_digits(store->settings.shop_currency) < 0)
        return fail(ERR_BAD_INPUT, "shop.currency must be an ISO 4217 code, like USD or CNY");
    TRY(redis_open(&store->redis, store->arena, &store->settings));
    if (mode != STORE_REDIS_ONLY)
        TRY(open_database(store, mode));

    TRY(fail_if(secret_load(&store->secret, store->arena, mode == STORE_CREATE), ERR_UNAVAILABLE));
    store->token_key = secret_derive(&store->secret, "tokens");
    store->order_key = secret_derive(&store->secret, "orders");
    return OK;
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
