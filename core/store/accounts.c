#include "store/accounts.h"

#include "base/clock.h"
#include "shop/token.h"
#include "store/revocations.h"

Error account_create(Store *store, Account *account)
{
    TRY(account_check_name(store->arena, account->name));
    const char *key = account_name_key(store->arena, account->name);
    account->signs_in_by_name = !account->subject;
    account->created_at_ms = store->now_ms;
    account->id = db_query_int(
        store->db,
        "INSERT INTO accounts (name, name_key, search_key, password_hash, subject, role,"
        " created_at) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING id",
        sql_text(account->name), sql_text(account->signs_in_by_name ? key : NULL), sql_text(key),
        sql_text(account->password_hash), sql_text(account->subject),
        sql_text(role_names[account->role]), sql_int(store->now_ms));
    return account->id ? OK : fail(ERR_NAME_TAKEN, NULL);
}

bool accounts_exist(Store *store)
{
    return db_query_int(store->db, "SELECT 1 FROM accounts LIMIT 1") != 0;
}

Account *accounts_add_buyers(Store *store, int64_t count)
{
    const Rows made = db_query(
        store->db,
        "WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < $1)"
        " INSERT INTO accounts (name, search_key, role, created_at)"
        " SELECT 'load test ' || (n + $2), 'load test ' || (n + $2), 'buyer', $3 FROM series"
        " RETURNING id",
        sql_int(count), sql_int(db_query_int(store->db, "SELECT MAX(id) FROM accounts")),
        sql_int(store->now_ms));
    Account *buyers = ARENA_NEW(store->arena, Account, count);
    EACH_ROW (row, made)
        buyers[row.index] = (Account){ .id = row_int(row, "id"), .created_at_ms = store->now_ms };
    return buyers;
}

Account account_from_row(Row row)
{
    return (Account){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .password_hash = row_text(row, "password_hash"),
        .subject = row_text(row, "subject"),
        .signs_in_by_name = row_text(row, "name_key") != NULL,
        .role = role_parse(row_text(row, "role")),
        .banned = row_int(row, "banned"),
        .balance_minor = row_int(row, "balance"),
        .generation = row_int(row, "generation"),
        .created_at_ms = row_int(row, "created_at"),
        .email = { row_text(row, "email"), row_text(row, "pending_email"),
                   row_int(row, "pending_since"), language_parse(row_text(row, "language")),
                   row_int(row, "utc_offset_min") },
    };
}

static Error take_account(Rows found, Account *account)
{
    if (!found.count)
        return fail(ERR_NOT_FOUND, "there is no such account");
    *account = account_from_row(rows_first(&found));
    return OK;
}

Error account_load(Store *store, int64_t id, Account *account)
{
    return take_account(db_query(store->db, "SELECT * FROM accounts WHERE id = $1", sql_int(id)),
                        account);
}

Error account_load_by_name(Store *store, const char *name, Account *account)
{
    return take_account(db_query(store->db, "SELECT * FROM accounts WHERE name_key = $1",
                                 sql_text(account_name_key(store->arena, name))),
                        account);
}

static Error load_by_subject(Store *store, const char *subject, Account *account)
{
    return take_account(
        db_query(store->db, "SELECT * FROM accounts WHERE subject = $1", sql_text(subject)),
        account);
}

static Error create_external(Store *store, const char *subject, Account *account)
{
    if (!load_by_subject(store, subject, account).code)
        return OK; /* Another request has just made it. */
    const bool suits_as_name = !account_check_name(store->arena, subject).code;
    *account = (Account){ .name = suits_as_name ? subject : "guest", .subject = subject };
    return account_create(store, account);
}

Error account_of_subject(Store *store, const char *subject, Account *account)
{
    if (!load_by_subject(store, subject, account).code)
        return OK;
    return DB_WRITE(store->db, create_external(store, subject, account));
}

void account_save(Store *store, Account *account)
{
    db_query(store->db,
             "UPDATE accounts SET password_hash = $2, role = $3, banned = $4,"
             " pending_email = NULL WHERE id = $1",
             sql_int(account->id), sql_text(account->password_hash),
             sql_text(role_names[account->role]), sql_int(account->banned));
    revocations_add_account(store, account);
}

void account_anonymise(Store *store, Account *account)
{
    static const char *const erasures[] = {
        "UPDATE accounts SET name = 'anonymous ' || id, search_key = 'anonymous ' || id,"
        " name_key = NULL, password_hash = NULL, subject = NULL, email = NULL, email_key = NULL,"
        " pending_email = NULL, language = NULL, utc_offset_min = NULL WHERE id = $1",
        "DELETE FROM addresses WHERE account_id = $1",
        "DELETE FROM known_networks WHERE account_id = $1",
        /* A merchant's notes go too: "signed for by ...". The note of a failure is a code. */
        "UPDATE order_events SET note = NULL WHERE note IS NOT NULL AND event <> 'failed'"
        " AND order_ref IN (SELECT ref FROM orders WHERE buyer_id = $1)",
        /* Details of money and roles are the shop's words; any other may be the person's. */
        "UPDATE actions SET detail = '' WHERE actor_id = $1"
        " AND action NOT IN ('account.credit', 'account.change', 'order.refund')",
    };
    for (size_t i = 0; i < COUNT_OF(erasures); i++)
        db_query(store->db, erasures[i], sql_int(account->id));
    revocations_add_account(store, account);
}

const char *account_token(Store *store, const Account *account)
{
    return token_issue(store->arena, &store->token_key, account,
                       store->now_ms + store->settings.shop_session_s * SECOND_MS);
}
