#include "store/entrants.h"

#include "store/claims.h"
#include "store/db_insert.h"
#include "store/draw_lists.h"
#include "store/effects.h"
#include "store/sales.h"

static bool take_entrant(Rows found, Entrant *entrant)
{
    if (!found.count)
        return false;
    const Row row = rows_first(&found);
    *entrant = (Entrant){
        .stamp = { row_int(row, "sale_id"), row_int(row, "ref") % CLAIMS_PER_SALE,
                   row_int(row, "entered_at") },
        .buyer_id = row_int(row, "buyer_id"),
        .option = row_int(row, "option_number"),
        .quantity = row_int(row, "quantity"),
        .place = row_int(row, "place"),
        .state = entrant_state_parse(row_text(row, "state")),
    };
    return true;
}

static bool load_latest(Store *store, int64_t sale_id, int64_t buyer_id, Entrant *entrant)
{
    return take_entrant(db_query(store->db,
                                 "SELECT * FROM entrants WHERE buyer_id = $1 AND sale_id = $2"
                                 " ORDER BY recency DESC LIMIT 1",
                                 sql_int(buyer_id), sql_int(sale_id)),
                        entrant);
}

static Value ref_of(const Entrant *entrant)
{
    return sql_int(id_order_ref(entrant->stamp.sale_id, entrant->stamp.number));
}

void entrants_add(Buffer *arrivals, Sale *sale, Claim claim, ClaimStamp stamp)
{
    const int64_t place = ++sale->options[claim.option - 1].line.length;
    *BUFFER_PUSH(arrivals, Entrant) = (Entrant){ stamp,
                                                 claim.buyer_id,
                                                 claim.option,
                                                 claim.quantity,
                                                 sale->draw.state == DRAW_ENTERING ? 0 : place,
                                                 ENTRANT_WAITING };
}

bool entrants_store(Store *store, const Buffer *arrivals)
{
    static const Insertion insertion = {
        "INSERT INTO entrants (state, ref, sale_id, buyer_id, option_number, quantity, entered_at, place)",
        "('waiting', ?, ?, ?, ?, ?, ?, ?)", " ON CONFLICT DO NOTHING"
    };
    const size_t count = BUFFER_COUNT(arrivals, Entrant);
    Buffer values = { .arena = store->arena };
    for (size_t i = 0; i < count; i++) {
        const Entrant *entrant = &BUFFER_ITEMS(arrivals, Entrant)[i];
        const Value row[] = { ref_of(entrant),
                              sql_int(entrant->stamp.sale_id),
                              sql_int(entrant->buyer_id),
                              sql_int(entrant->option),
                              sql_int(entrant->quantity),
                              sql_int(entrant->stamp.at_ms),
                              sql_maybe(entrant->place) };
        memcpy(buffer_extend(&values, sizeof row), row, sizeof row);
    }
    return (size_t)db_insert(store->db, &insertion, NULL, 0, &values) == count;
}

Error entrants_find(Store *store, const Sale *sale, int64_t buyer_id, Entrant *entrant)
{
    bool found = load_latest(store, sale->id, buyer_id, entrant);
    if (!found || !entrant_stands(sale, entrant->state)) {
        /* Redis first, then SQL again: an entry only moves that way. */
        Entrant queued;
        const Error error = claims_find_entrant(store, sale->id, buyer_id, &queued);
        if (error.code && error.code != ERR_NOT_FOUND)
            return sale_refusal(ERR_UNAVAILABLE);
        const int64_t last_claim = db_query_int(
            store->db, "SELECT last_claim FROM sales WHERE id = $1", sql_int(sale->id));
        if (!error.code && queued.stamp.number > last_claim) {
            *entrant = queued;
            return OK;
        }
        found = load_latest(store, sale->id, buyer_id, entrant);
    }
    if (!found)
        return fail(ERR_NOT_FOUND, "you are not in this sale's line");
    if (!entrant->place && sale->draw.state == DRAW_DRAWN)
        entrant->place =
            (int64_t)draw_lists_item(store, sale->id, LIST_PLACES, entrant->stamp.number);
    return OK;
}

bool entrants_at(Store *store, const Sale *sale, int64_t option, int64_t place, Entrant *entrant)
{
    if (place > sale->options[option - 1].line.drawn)
        return take_entrant(
            db_query(
                store->db,
                "SELECT * FROM entrants WHERE sale_id = $1 AND option_number = $2 AND place = $3",
                sql_int(sale->id), sql_int(option), sql_int(place)),
            entrant);
    const uint64_t number = draw_lists_item(store, sale->id, draw_list_of_line(option), place - 1);
    return take_entrant(db_query(store->db, "SELECT * FROM entrants WHERE ref = $1",
                                 sql_int(id_order_ref(sale->id, (int64_t)number))),
                        entrant);
}

void entrants_end_wait(Store *store, const Sale *sale, const Entrant *entrant, EntrantState state,
                       int64_t units)
{
    const bool stands = entrant_stands(sale, state);
    db_query(store->db, "UPDATE entrants SET state = $2, recency = $3 WHERE ref = $1",
             ref_of(entrant), sql_text(entrant_state_names[state]),
             sql_int(stands ? CLAIMS_PER_SALE : entrant->stamp.number));
    /* Redis has counted all that was asked for against the cap. */
    effects_add(store, (Effect){ sale->id, entrant->option, entrant->buyer_id,
                                 .held = units - entrant->quantity,
                                 .news = stands ? NEWS_TURN_TAKEN : NEWS_ENTRY_ENDED });
}

Error entrants_leave(Store *store, int64_t sale_id, int64_t buyer_id)
{
    Sale sale;
    Entrant entrant;
    TRY(sale_load(store, sale_id, &sale));
    if (!load_latest(store, sale_id, buyer_id, &entrant) || entrant.state == ENTRANT_LEFT)
        return OK;
    if (entrant.state != ENTRANT_WAITING)
        return fail(ERR_WRONG_STATE, "your turn has come already; an order can be cancelled");

    entrants_end_wait(store, &sale, &entrant, ENTRANT_LEFT, 0);
    if (sale.draw.state == DRAW_ENTERING) {
        /* No trace stays, so that leaving and entering again never adds a ticket. */
        db_query(store->db, "DELETE FROM entrants WHERE ref = $1", ref_of(&entrant));
        sale.options[entrant.option - 1].line.length--;
        sale_store_lines(store, &sale);
    }
    return OK;
}
