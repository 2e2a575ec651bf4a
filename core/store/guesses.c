#include "store/guesses.h"

#include "base/clock.h"
#include "limits/address.h"
#include "store/counters.h"

#include <inttypes.h>
#include <sodium.h>

enum { GUESSES_OF_ONE_PLACE = 10, GUESSES_OF_STRANGERS = 100, KNOWN_NETWORKS_MAX = 20 };

#define PLACE_PERIOD_MS (15 * MINUTE_MS)
#define STRANGERS_PERIOD_MS HOUR_MS

static int64_t hash_of(Store *store, Str bytes)
{
    const Key key = secret_derive(&store->secret, "guesses");
    return (int64_t)(secret_hash(&key, bytes) >> 1);
}

static int64_t network_of(Store *store, const char *text)
{
    Address address = { 0 };
    if (address_parse(str_of(text), &address))
        address = address_network(address);
    return hash_of(store, (Str){ (const char *)address.bytes, sizeof address.bytes });
}

/* The password's hash is part of it, so that a new password voids marks and counts alike. */
static int64_t hash_for_account(Store *store, const char *name, const Account *account,
                                const char *kind, int64_t place)
{
    return hash_of(store, str_of(arena_printf(store->arena, "%s %" PRId64 " %s %s", kind, place,
                                              str_of(account->password_hash).ptr,
                                              account_name_key(store->arena, name))));
}

const char *guesses_device_mark(Store *store, const Account *account)
{
    return arena_printf(store->arena, "%016" PRIx64,
                        (uint64_t)hash_for_account(store, account->name, account, "mark", 0));
}

static bool is_known_device(Store *store, const Guess *guess)
{
    if (!guess->account->id)
        return false;
    const Str mark = str_of(guesses_device_mark(store, guess->account));
    return guess->device_mark.len == mark.len &&
           sodium_memcmp(guess->device_mark.ptr, mark.ptr, mark.len) == 0;
}

static bool is_known_network(Store *store, const Guess *guess)
{
    return db_query_int(store->db,
                        "SELECT 1 FROM known_networks WHERE account_id = $1 AND network = $2",
                        sql_int(guess->account->id), sql_int(network_of(store, guess->address)));
}

/* The first check is the place's own, and any other is shared. */
static void add_check(Store *store, Guess *guess, const char *kind, int64_t place)
{
    const bool is_shared = guess->check_count > 0;
    const uint64_t counter =
        (uint64_t)hash_for_account(store, guess->name, guess->account, kind, place);
    guess->checks[guess->check_count++] = (Check){
        .owner = counter,
        .counter = counter,
        .period_ms = is_shared ? STRANGERS_PERIOD_MS : PLACE_PERIOD_MS,
        .limit = is_shared ? GUESSES_OF_STRANGERS : GUESSES_OF_ONE_PLACE,
    };
}

Error guess_count(Store *store, Guess *guess, int64_t *retry_after_s)
{
    if (guess->session_nonce) {
        add_check(store, guess, "session", guess->session_nonce);
    } else if (is_known_device(store, guess)) {
        add_check(store, guess, "device", 0);
    } else {
        add_check(store, guess, "network", network_of(store, guess->address));
        if (!is_known_network(store, guess))
            add_check(store, guess, "strangers", 0);
    }

    Verdict verdict;
    TRY(counters_pass(store, guess->checks, guess->check_count, &verdict));
    if (!verdict.refused)
        return OK;
    *retry_after_s = limits_wait_s(&verdict);
    return fail(ERR_RATE_LIMITED,
                verdict.check ? "too many wrong passwords for this name; wait, or sign in from a "
                                "device or network that you have used before"
                              : "too many wrong passwords; wait, and try again");
}

Error guesses_trust_address(Store *store, int64_t account_id, const char *address)
{
    db_query(store->db,
             "INSERT INTO known_networks (account_id, network, at) VALUES ($1, $2, $3)"
             " ON CONFLICT DO NOTHING",
             sql_int(account_id), sql_int(network_of(store, address)), sql_int(store->now_ms));
    db_query(store->db,
             "DELETE FROM known_networks WHERE account_id = $1 AND network NOT IN"
             " (SELECT network FROM known_networks WHERE account_id = $1"
             " ORDER BY at DESC LIMIT $2)",
             sql_int(account_id), sql_int(KNOWN_NETWORKS_MAX));
    return OK;
}

Error guess_confirm(Store *store, const Guess *guess)
{
    TRY(counters_take_back(store, guess->checks, guess->check_count));
    /* Most sign-ins come from a known network, and so take no write lock. */
    if (is_known_network(store, guess))
        return OK;
    return DB_WRITE(store->db, guesses_trust_address(store, guess->account->id, guess->address));
}
