#include "store/draws.h"

#include "store/effects.h"
#include "store/sale_state.h"

enum { FREEZES_A_STEP = 500 };

void draws_create(Store *store, Sale *sale)
{
    sale->draw.state = DRAW_ENTERING;
    sale->draw.secret = draw_new_secret(store->arena);
    db_query(store->db,
             "INSERT INTO draws (sale_id, state, secret, public_source) VALUES ($1, $2, $3, $4)",
             sql_int(sale->id), sql_text(draw_state_names[sale->draw.state]),
             sql_text(sale->draw.secret), sql_text(sale->draw.public_source));
}

Draw draws_load(Store *store, int64_t sale_id)
{
    const Rows found =
        db_query(store->db, "SELECT * FROM draws WHERE sale_id = $1", sql_int(sale_id));
    const Row row = rows_first(&found);
    return (Draw){ draw_state_parse(row_text(row, "state")), row_text(row, "secret"),
                   row_text(row, "public_source"), row_text(row, "public_value"),
                   row_text(row, "tickets_hash") };
}

Error draws_ask_to_freeze(Store *store)
{
    const Rows due =
        db_query(store->db,
                 "SELECT s.id FROM draws d CROSS JOIN sales s WHERE d.state = 'entering'"
                 " AND s.id = d.sale_id AND COALESCE(s.opens_at, 0) <= $1"
                 " AND (s.closes_at IS NULL OR s.closes_at > $1) LIMIT $2",
                 sql_int(store->now_ms), sql_int(FREEZES_A_STEP));
    Call *calls = ARENA_NEW(store->arena, Call, due.count);
    EACH_ROW (row, due)
        calls[row.index] = sale_state_list_call(store->arena, "freeze", row_int(row, "id"));
    return due.count ? redis_run(store->redis, calls, due.count) : OK;
}

void draws_freeze(Store *store, Sale *sale, int64_t marked_at_ms)
{
    /* A rebuilt Redis may mark again, and one that is behind may mark an opening that has moved. */
    if (sale->draw.state != DRAW_ENTERING || marked_at_ms < sale->opens_at_ms)
        return;
    for (size_t i = 0; i < sale->option_count; i++)
        sale->options[i].line.drawn = sale->options[i].line.length;
    sale->draw.state = DRAW_FROZEN;
    draws_advance(store, sale->id, &sale->draw);
}

int64_t draws_next_to_rank(Store *store)
{
    return db_query_int(
        store->db,
        "SELECT sale_id FROM draws WHERE state IN ('frozen', 'listed') AND (state = 'frozen'"
        " OR public_source IS NULL OR public_value IS NOT NULL)"
        " ORDER BY state DESC LIMIT 1");
}

void draws_advance(Store *store, int64_t sale_id, const Draw *draw)
{
    db_query(store->db,
             "UPDATE draws SET state = $3, tickets_hash = $4 WHERE sale_id = $1 AND state = $2",
             sql_int(sale_id), sql_text(draw_state_names[draw->state - 1]),
             sql_text(draw_state_names[draw->state]), sql_text(draw->tickets_hash));
    effects_add(store, (Effect){ .sale_id = sale_id });
}

Error draws_set_public_value(Store *store, const Sale *sale, const char *value)
{
    const Draw *draw = &sale->draw;
    if (!draw->public_source)
        return fail(ERR_WRONG_STATE, "this sale was made without a public_source");
    if (draw->state < DRAW_LISTED)
        return fail(ERR_WRONG_STATE, "the public value comes after the tickets are published");
    if (draw->public_value && strcmp(draw->public_value, value) != 0)
        return fail(ERR_WRONG_STATE, "the public value has been given, and cannot change");
    db_query(store->db, "UPDATE draws SET public_value = $2 WHERE sale_id = $1", sql_int(sale->id),
             sql_text(value));
    return OK;
}
