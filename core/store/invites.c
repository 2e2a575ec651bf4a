#include "store/invites.h"

#include "base/compare.h"
#include "shop/account.h"
#include "store/effects.h"

#include <stdlib.h>

int64_t invites_find_account(Store *store, const char *name)
{
    /* Anybody can sign up under a name, but only the operator's own site gives out subjects. */
    const int64_t id =
        db_query_int(store->db, "SELECT id FROM accounts WHERE subject = $1", sql_text(name));
    return id ? id
              : db_query_int(store->db, "SELECT id FROM accounts WHERE name_key = $1",
                             sql_text(account_name_key(store->arena, name)));
}

static void change(Store *store, int64_t sale_id, int64_t account_id, News news)
{
    const ArenaMark mark = arena_mark(store->arena);
    const Rows done = db_query(
        store->db,
        news == NEWS_INVITED
            ? "INSERT INTO invites (sale_id, account_id) VALUES ($1, $2) ON CONFLICT DO NOTHING"
            : "DELETE FROM invites WHERE sale_id = $1 AND account_id = $2",
        sql_int(sale_id), sql_int(account_id));
    if (done.changed)
        effects_add(store, (Effect){ sale_id, .buyer_id = account_id, .news = news });
    arena_rewind(store->arena, mark);
}

void invites_replace(Store *store, int64_t sale_id, int64_t *account_ids, size_t count,
                     bool invite_only)
{
    qsort(account_ids, count, sizeof *account_ids, compare_int64);
    const Rows before =
        db_query(store->db, "SELECT account_id FROM invites WHERE sale_id = $1", sql_int(sale_id));
    EACH_ROW (row, before) {
        const int64_t id = row_int(row, "account_id");
        if (!bsearch(&id, account_ids, count, sizeof id, compare_int64))
            change(store, sale_id, id, NEWS_UNINVITED);
    }
    for (size_t i = 0; i < count; i++)
        change(store, sale_id, account_ids[i], NEWS_INVITED);

    db_query(store->db, "UPDATE sales SET invite_only = $2 WHERE id = $1", sql_int(sale_id),
             sql_int(invite_only));
    effects_add(store, (Effect){ .sale_id = sale_id });
}

int64_t invites_count(Store *store, int64_t sale_id)
{
    return db_query_int(store->db, "SELECT COUNT(*) FROM invites WHERE sale_id = $1",
                        sql_int(sale_id));
}

Rows invites_page(Store *store, int64_t sale_id, int64_t before_id, int64_t limit)
{
    return db_query(store->db,
                    "SELECT id, name FROM invites JOIN accounts ON accounts.id = account_id"
                    " WHERE sale_id = $1 AND account_id < $2 ORDER BY account_id DESC LIMIT $3",
                    sql_int(sale_id), sql_int(before_id), sql_int(limit));
}
