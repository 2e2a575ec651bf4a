#include "store/revocations.h"

#include "base/clock.h"
#include "base/pack.h"
#include "shop/claim.h"

enum { RECORDS_A_CALL = 2000, NONCE_SIZE = 8 };

/* Tags 0 to 3 fall in the four quarters of a Cluster's slots, so a copy outlives any one shard. */
enum { COPIES = 4 };

static void insert(Db *db, Revocation revocation)
{
    db_query(db,
             "INSERT INTO revocations (account_id, nonce, generation, expires_at)"
             " VALUES ($1, $2, $3, $4)",
             sql_int(revocation.account_id), sql_int(revocation.nonce),
             sql_int(revocation.generation), sql_int(revocation.expires_at_ms));
}

static void add(Store *store, Revocation revocation)
{
    insert(store->db, revocation);
    store->revoked = true;
}

/* A token may date from a time when sign-ins lasted as long as they can. */
static int64_t when_all_have_expired(int64_t now_ms)
{
    return now_ms + settings_find(STR("shop.session_s"))->max * SECOND_MS + DAY_MS;
}

void revocations_add_range(Db *db, int64_t first_account_id, int64_t last_account_id)
{
    insert(db, (Revocation){ first_account_id, last_account_id * 2, 0,
                             when_all_have_expired(clock_now_ms()) });
}

void revocations_add_token(Store *store, const Token *token)
{
    add(store, (Revocation){ token->account_id, token->nonce, 0, token->expires_at_ms });
}

void revocations_add_account(Store *store, Account *account)
{
    account->generation = db_query_int(
        store->db,
        "UPDATE accounts SET generation = generation + 1 WHERE id = $1 RETURNING generation",
        sql_int(account->id));
    add(store,
        (Revocation){ account->id, 0, account->generation, when_all_have_expired(store->now_ms) });
}

bool revocations_cover(Store *store, const Token *token, const Account *account)
{
    return token->generation < account->generation ||
           db_query_int(store->db, "SELECT 1 FROM revocations WHERE nonce = $1",
                        sql_int(token->nonce));
}

static Call mirror_call(Arena *arena, const char *function, int copy)
{
    Call call = call_of(arena, function, copy);
    call_key(&call, "revocations", 0);
    call_key(&call, "revocations-state", 0);
    return call;
}

static Call add_call(Arena *arena, Rows records, int64_t after_id, int copy)
{
    Call call = mirror_call(arena, "revocations_add", copy);
    call_add_int(&call, after_id);
    call_add_int(&call,
                 records.count ? row_int((Row){ &records, records.count - 1 }, "id") : after_id);
    call_add_int(&call, records.count < RECORDS_A_CALL);
    EACH_ROW (row, records) {
        Buffer record = { .arena = arena };
        pack_int(&record, row_int(row, "expires_at"), TIME_SIZE);
        pack_int(&record, row_int(row, "account_id"), BUYER_SIZE);
        pack_int(&record, row_int(row, "nonce"), NONCE_SIZE);
        pack_int(&record, row_int(row, "generation"), NUMBER_SIZE);
        call_add_int(&call, row_int(row, "id"));
        call_add(&call, buffer_str(&record));
    }
    return call;
}

/* Adds the call that a copy needs, if any. True if it will need more after that. */
static bool extend_copy(Store *store, const Call *state, Buffer *calls)
{
    const bool whole = reply_int(reply_item(state->reply, 1));
    const int64_t through = reply_int(reply_item(state->reply, 2));
    const Rows records =
        db_query(store->db, "SELECT * FROM revocations WHERE id > $1 ORDER BY id LIMIT $2",
                 sql_int(through), sql_int(RECORDS_A_CALL));
    if (records.count || !whole)
        *BUFFER_PUSH(calls, Call) = add_call(store->arena, records, through, state->tag);
    return records.count == RECORDS_A_CALL;
}

static Error publish_batch(Store *store, bool *more)
{
    Call states[COPIES];
    for (int copy = 0; copy < COPIES; copy++) {
        states[copy] = mirror_call(store->arena, "revocations_read", copy);
        call_add(&states[copy], STR("+inf"));
    }
    TRY(redis_run_some(store->redis, states, COPIES));

    Buffer calls = { .arena = store->arena };
    *more = false;
    for (int copy = 0; copy < COPIES; copy++)
        *more |= !states[copy].error.code && extend_copy(store, &states[copy], &calls);
    TRY(db_take_failure(store->db, OK));
    return redis_run(store->redis, BUFFER_ITEMS(&calls, Call), BUFFER_COUNT(&calls, Call));
}

Error revocations_publish(Store *store)
{
    for (bool more = true; more;) {
        const ArenaMark mark = arena_mark(store->arena);
        TRY(publish_batch(store, &more));
        arena_rewind(store->arena, mark);
    }
    return OK;
}

static Error delete_expired(Store *store)
{
    db_query(store->db, "DELETE FROM revocations WHERE expires_at < $1", sql_int(store->now_ms));
    return OK;
}

Error revocations_prune(Store *store)
{
    return DB_WRITE(store->db, delete_expired(store));
}

Call revocations_read_call(Arena *arena, const Mirror *mirror)
{
    Call call = mirror_call(arena, "revocations_read", mirror->copy);
    call_add_int(&call, mirror->last_id);
    return call;
}

void revocations_take_reply(Mirror *mirror, const Call *call)
{
    mirror->is_current = false;
    if (call->error.code) {
        mirror->copy = (mirror->copy + 1) % COPIES;
        return;
    }
    const int64_t now_ms = reply_item(call->reply, 0).integer;
    mirror->clock_offset_ms = now_ms - clock_now_ms();

    const Reply records = reply_item(call->reply, 3);
    for (size_t i = 0; i + 1 < records.count; i += 2) {
        Str packed = records.items[i].text;
        Revocation revocation;
        revocation.expires_at_ms = unpack_int(&packed, TIME_SIZE);
        revocation.account_id = unpack_int(&packed, BUYER_SIZE);
        revocation.nonce = unpack_int(&packed, NONCE_SIZE);
        revocation.generation = unpack_int(&packed, NUMBER_SIZE);
        revoked_add(&mirror->revoked, revocation, now_ms);
        mirror->last_id = reply_int(records.items[i + 1]);
    }
    const bool read_all =
        !records.count || mirror->last_id >= reply_int(reply_item(call->reply, 2));
    mirror->is_current = read_all && reply_int(reply_item(call->reply, 1));
}
