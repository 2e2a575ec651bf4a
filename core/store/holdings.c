#include "store/holdings.h"

enum { BUYERS_A_QUERY = 16 };

typedef struct Holding {
    int64_t buyer_id, units; /* A buyer of 0 is an empty slot. */
} Holding;

static Holding *find_slot(const Holdings *holdings, int64_t buyer_id)
{
    size_t at = (size_t)((uint64_t)buyer_id * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (holdings->slots[at &= holdings->capacity - 1].buyer_id &&
           holdings->slots[at].buyer_id != buyer_id)
        at++;
    return &holdings->slots[at];
}

static void make_room(Arena *arena, Holdings *holdings, size_t more)
{
    const Holdings old = *holdings;
    while (holdings->capacity < 2 * (holdings->count + more))
        holdings->capacity = holdings->capacity ? holdings->capacity * 4 : 4;
    if (holdings->capacity == old.capacity)
        return;
    holdings->slots = ARENA_NEW(arena, Holding, holdings->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].buyer_id)
            *find_slot(holdings, old.slots[i].buyer_id) = old.slots[i];
    }
}

/*
 * Places that are not needed repeat the first buyer. A range of refs would name the sale too, but
 * PostgreSQL, planning for a table that is still empty, would then read every order of the sale.
 */
static void read_some(Store *store, const Holdings *holdings, const int64_t *buyer_ids,
                      size_t count)
{
    Value values[1 + BUYERS_A_QUERY] = { sql_int(holdings->sale_id) };
    for (size_t i = 0; i < BUYERS_A_QUERY; i++)
        values[1 + i] = sql_int(buyer_ids[i < count ? i : 0]);
    const Rows held = db_run(
        store->db,
        "SELECT buyer_id, SUM(quantity) AS units FROM orders WHERE sale_id = $1 AND buyer_id IN"
        " ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)"
        " AND holds = 1 GROUP BY buyer_id",
        values, COUNT_OF(values));
    EACH_ROW (row, held)
        find_slot(holdings, row_int(row, "buyer_id"))->units = row_int(row, "units");
}

void holdings_read(Store *store, Holdings *holdings, const int64_t *buyer_ids, size_t count)
{
    make_room(store->arena, holdings, count);
    int64_t unknown[BUYERS_A_QUERY];
    size_t unknown_count = 0;
    for (size_t i = 0; i < count; i++) {
        Holding *slot = find_slot(holdings, buyer_ids[i]);
        if (!slot->buyer_id) {
            unknown[unknown_count++] = slot->buyer_id = buyer_ids[i];
            holdings->count++;
        }
        if (unknown_count == BUYERS_A_QUERY || (unknown_count && i + 1 == count)) {
            read_some(store, holdings, unknown, unknown_count);
            unknown_count = 0;
        }
    }
}

int64_t *holdings_of(Store *store, Holdings *holdings, int64_t buyer_id)
{
    holdings_read(store, holdings, &buyer_id, 1);
    return &find_slot(holdings, buyer_id)->units;
}
