#include "store/account_lists.h"

#include "store/accounts.h"

#define LAST_CHARACTER "\U0010FFFF"

static void collect(Buffer *accounts, Rows found)
{
    EACH_ROW (row, found)
        *BUFFER_PUSH(accounts, Account) = account_from_row(row);
}

static Error collect_matches(Store *store, const char *search, int64_t first_id, size_t limit,
                             Buffer *accounts)
{
    int64_t id;
    if (!str_to_int(str_of(search), &id))
        id = 0;
    const char *prefix = account_name_key(store->arena, search), *first_key = prefix;
    if (first_id == INT64_MAX) {
        first_id = 0;
        collect(accounts,
                db_query(store->db, "SELECT * FROM accounts WHERE id = $1 OR subject = $2",
                         sql_int(id), sql_text(search)));
    } else {
        const Rows first =
            db_query(store->db, "SELECT search_key FROM accounts WHERE id = $1", sql_int(first_id));
        first_key = row_text(rows_first(&first), "search_key");
        if (!first_key || !str_starts_with(str_of(first_key), str_of(prefix)))
            return fail(ERR_BAD_INPUT, "cursor does not belong to this search; start it again");
    }
    collect(accounts,
            db_query(store->db,
                     "SELECT * FROM accounts WHERE (search_key, id) >= ($1, $2) AND search_key < $3"
                     " AND id <> $4 AND COALESCE(subject, '') <> $5"
                     " ORDER BY search_key, id LIMIT $6",
                     sql_text(first_key), sql_int(first_id),
                     sql_text(arena_printf(store->arena, "%s" LAST_CHARACTER, prefix)), sql_int(id),
                     sql_text(search),
                     sql_int((int64_t)(limit - BUFFER_COUNT(accounts, Account)))));
    return OK;
}

Error account_lists_page(Store *store, const char *search, int64_t first_id, size_t limit,
                         AccountList *list)
{
    Buffer accounts = { .arena = store->arena };
    if (search)
        TRY(collect_matches(store, search, first_id, limit, &accounts));
    else
        collect(&accounts,
                db_query(store->db,
                         "SELECT * FROM accounts WHERE id <= $1 ORDER BY id DESC LIMIT $2",
                         sql_int(first_id), sql_int((int64_t)limit)));
    *list = (AccountList){ BUFFER_ITEMS(&accounts, Account), BUFFER_COUNT(&accounts, Account) };
    return OK;
}
