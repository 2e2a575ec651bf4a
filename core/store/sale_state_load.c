/* Copies a sale into Redis: its invites, its entrants and its orders, and last its own hash. */
#include "store/sale_state.h"

#include "base/pack.h"
#include "shop/claim.h"
#include "store/conveyor.h"
#include "store/entrants.h"
#include "store/sales.h"

/* An order may take three fields, and Lua passes at most 8,000 values to one command. */
enum { ROWS_A_CALL = 1000 };

typedef struct {
    Conveyor *conveyor;
    Sale sale;
    int64_t waiting[OPTIONS_MAX];
    bool begun;
} Loading;

typedef struct {
    const char *name;
    const char *query; /* Rows in the order of `key`. */
    bool by_ref;       /* Else `key` is an account's id, and $2 the sale's. */
    void (*pack)(Loading *loading, Buffer *packed, Row row);
} Part;

static void pack_invite(Loading *loading, Buffer *packed, Row row)
{
    (void)loading;
    pack_int(packed, row_int(row, "key"), BUYER_SIZE);
}

static void pack_receipt(Buffer *packed, Row row, Claim claim, bool holds, int64_t at_ms)
{
    claim.buyer_id = row_int(row, "buyer_id");
    claim.option = row_int(row, "option_number");
    claim.quantity = row_int(row, "quantity");
    pack_int(packed, holds ? claim.quantity : 0, NUMBER_SIZE);
    pack_int(packed, row_int(row, "key") % CLAIMS_PER_SALE, NUMBER_SIZE);
    pack_int(packed, at_ms, TIME_SIZE);
    claim_pack(packed, &claim);
}

static void pack_entrant(Loading *loading, Buffer *packed, Row row)
{
    const EntrantState state = entrant_state_parse(row_text(row, "state"));
    if (!entrant_stands(&loading->sale, state))
        return;
    const bool waits = state == ENTRANT_WAITING;
    loading->waiting[row_int(row, "option_number") - 1] += waits;
    pack_receipt(packed, row, (Claim){ .kind = CLAIM_ENTER }, waits, row_int(row, "entered_at"));
}

static void pack_order(Loading *loading, Buffer *packed, Row row)
{
    (void)loading;
    pack_receipt(packed, row, (Claim){ .key_hash = row_int(row, "key_hash"), .kind = CLAIM_BUY },
                 row_int(row, "holds"), row_int(row, "claimed_at"));
}

static const Part invites = {
    "invites",
    "SELECT account_id AS key FROM invites WHERE account_id > $1 AND sale_id = $2"
    " ORDER BY account_id LIMIT $3",
    false,
    pack_invite,
};

static const Part entrants = {
    "entrants",
    "SELECT ref AS key, buyer_id, option_number, quantity, state, entered_at FROM entrants"
    " WHERE ref > $1 AND ref < $2 ORDER BY ref LIMIT $3",
    true,
    pack_entrant,
};

static const Part orders = {
    "orders",
    "SELECT ref AS key, buyer_id, key_hash, option_number, quantity, holds, claimed_at FROM orders"
    " WHERE ref > $1 AND ref < $2 ORDER BY ref LIMIT $3",
    true,
    pack_order,
};

static Call load_call(Loading *loading, const Part *part, Rows rows)
{
    Buffer packed = { .arena = conveyor_arena(loading->conveyor) };
    EACH_ROW (row, rows)
        part->pack(loading, &packed, row);

    Call call = sale_state_list_call(packed.arena, "load", loading->sale.id);
    call_key(&call, "buyers", loading->sale.id);
    call_add_int(&call, loading->sale.epoch);
    call_add_int(&call, !loading->begun);
    call_add(&call, str_of(part->name));
    call_add(&call, buffer_str(&packed));
    loading->begun = true;
    return call;
}

/* After "stale", to go on would add the later pages to another process's load a second time. */
static Error send_rows(Loading *loading, const Part *part, Rows rows)
{
    return rows.count
               ? conveyor_add_step(loading->conveyor, load_call(loading, part, rows), "loaded")
               : OK;
}

/* Sends every full page, and leaves the rows after those in `rest`. */
static Error send_pages(Store *store, Loading *loading, const Part *part, Rows *rest)
{
    const int64_t sale_id = loading->sale.id;
    const int64_t bound = part->by_ref ? id_order_ref(sale_id + 1, 0) : sale_id;
    for (int64_t after = part->by_ref ? id_order_ref(sale_id, 0) : 0;;) {
        const ArenaMark mark = arena_mark(store->arena);
        *rest =
            db_query(store->db, part->query, sql_int(after), sql_int(bound), sql_int(ROWS_A_CALL));
        TRY(db_take_failure(store->db, OK));
        if (rest->count < ROWS_A_CALL)
            return OK;
        after = row_int((Row){ rest, ROWS_A_CALL - 1 }, "key");
        TRY(send_rows(loading, part, *rest));
        arena_rewind(store->arena, mark);
    }
}

static Error load_one(Store *store, Conveyor *conveyor, int64_t sale_id)
{
    Loading loading = { conveyor };
    const Sale *sale = &loading.sale;
    Rows rest = { 0 };
    TRY(sale_load(store, sale_id, &loading.sale));
    if (!sale->shrunk) {
        TRY(send_pages(store, &loading, &invites, &rest));
        TRY(send_rows(&loading, &invites, rest));
        TRY(send_pages(store, &loading, &entrants, &rest));
        TRY(send_rows(&loading, &entrants, rest));
        TRY(send_pages(store, &loading, &orders, &rest));
    }
    TRY(db_take_failure(store->db, OK));
    Call last = load_call(&loading, &orders, rest);
    sale_state_add_whole(&last, sale, loading.waiting);
    return conveyor_add(conveyor, last);
}

static Error load_all(Store *store, Conveyor *conveyor, const int64_t *sale_ids, size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(load_one(store, conveyor, sale_ids[i]));
    return OK;
}

Error sale_state_load(Store *store, const int64_t *sale_ids, size_t count)
{
    Conveyor conveyor = { store };
    return conveyor_end(&conveyor,
                        DB_SNAPSHOT(store->db, load_all(store, &conveyor, sale_ids, count)));
}
