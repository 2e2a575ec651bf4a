#include "store/moving.h"

#include "store/intake.h"

#define WORKER_NAME "move"

enum { CLAIMS_A_PASS = 16384 };

Error moving_check_target(Arena *arena, const char *url)
{
    Db *db;
    const Error error = db_open(&db, arena, url);
    db_close(db);
    return error;
}

static Error drain_list(Store *store, int64_t product_id, bool *drained)
{
    Range range;
    do {
        const ArenaMark mark = arena_mark(store->arena);
        range = (Range){ product_id, CLAIMS_A_PASS };
        TRY(queue_peek(store, WORKER_NAME, &range, 1));
        TRY(intake_commit(store, &range, 1));
        TRY(queue_trim(store, WORKER_NAME, &range, 1));
        arena_rewind(store->arena, mark);
    } while (range.has_more);
    *drained = *drained && range.claims_done;
    return OK;
}

Error moving_drain(Store *store, bool *drained)
{
    Survey survey;
    TRY(queue_survey(store, &survey));
    *drained = true;
    for (size_t i = 0; i < BUFFER_COUNT(&survey.products, int64_t); i++)
        TRY(drain_list(store, BUFFER_ITEMS(&survey.products, int64_t)[i], drained));
    return OK;
}

/* Other hosts take the secret from the database, and would make one if it had none. */
static Error record_secret(Store *store)
{
    const Str secret = { (const char *)store->secret.bytes, KEY_SIZE };
    db_query(store->db, "UPDATE format SET secret = $1",
             sql_text(str_to_hex(store->arena, secret)));
    return OK;
}

Error moving_copy(Store *store, const char *url)
{
    TRY(DB_WRITE(store->db, record_secret(store)));
    Db *target;
    Error error = db_open(&target, store->arena, url);
    if (!error.code)
        error = db_copy(store->db, target);
    db_close(target);
    return error;
}
