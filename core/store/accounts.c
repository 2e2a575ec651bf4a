#include "store/accounts.h"

#include "base/clock.h"
#include "base/text.h"
#include "shop/token.h"

static const char *name_key(Store *store, const char *name)
{
    return text_trim(store->arena, text_fold(store->arena, name));
}

Error account_create(Store *store, Account *account)
{
    TRY(account_check_name(store->arena, account->name));
    account->created_at_ms = store->now_ms;
    account->id = db_query_int(store->db,
                               "INSERT INTO accounts (name, name_key, password_hash, subject, role,"
                               " created_at) VALUES ($1, $2, $3, $4, $5, $6)"
                               " ON CONFLICT DO NOTHING RETURNING id",
                               sql_text(account->name),
                               sql_text(account->subject ? NULL : name_key(store, account->name)),
                               sql_text(account->password_hash), sql_text(account->subject),
                               sql_text(role_names[account->role]), sql_int(store->now_ms));
    return account->id ? OK : fail(ERR_NAME_TAKEN, NULL);
}

Account *accounts_add_buyers(Store *store, int64_t count)
{
    const Rows made = db_query(
        store->db,
        "WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < $1)"
        " INSERT INTO accounts (name, role, created_at)"
        " SELECT 'load test ' || (n + $2), 'buyer', $3 FROM series RETURNING id",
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
        .role = role_parse(row_text(row, "role")),
        .banned = row_int(row, "banned"),
        .balance_minor = row_int(row, "balance"),
        .generation = row_int(row, "generation"),
        .created_at_ms = row_int(row, "created_at"),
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
                                 sql_text(name_key(store, name))),
                        account);
}

const char *account_token(Store *store, const Account *account)
{
    return token_issue(store->arena, &store->token_key, account,
                       store->now_ms + store->settings.shop_session_s * SECOND_MS);
}
