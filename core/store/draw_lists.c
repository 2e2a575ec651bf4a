#include "store/draw_lists.h"

#include "shop/draw.h"

enum { NUMBER_DIGITS = 7 }; /* Enough for CLAIMS_PER_SALE. */

static size_t width_of(DrawList list)
{
    return list < LIST_PLACES ? TICKET_DIGITS : NUMBER_DIGITS;
}

void draw_lists_put(Store *store, int64_t sale_id, DrawList list, int64_t number,
                    const Chunk *chunk)
{
    char digits[CHUNK_ITEMS * TICKET_DIGITS + 1] = "";
    for (size_t i = 0; i < chunk->count; i++)
        digest_put_digits(digits + i * width_of(list), chunk->items[i], width_of(list));
    db_query(store->db,
             "INSERT INTO draw_chunks (sale_id, list, number, digits) VALUES ($1, $2, $3, $4)"
             " ON CONFLICT DO NOTHING",
             sql_int(sale_id), sql_int(list), sql_int(number), sql_text(digits));
}

static Str read_digits(Store *store, int64_t sale_id, DrawList list, int64_t number)
{
    const Rows found =
        db_query(store->db,
                 "SELECT digits FROM draw_chunks WHERE sale_id = $1 AND list = $2 AND number = $3",
                 sql_int(sale_id), sql_int(list), sql_int(number));
    return str_of(row_text(rows_first(&found), "digits"));
}

static bool take_item(Str digits, DrawList list, size_t index, uint64_t *item)
{
    const size_t width = width_of(list);
    return (index + 1) * width <= digits.len &&
           digest_take_digits((Str){ digits.ptr + index * width, width }, item);
}

void draw_lists_get(Store *store, int64_t sale_id, DrawList list, int64_t number, Chunk *chunk)
{
    const Str digits = read_digits(store, sale_id, list, number);
    chunk->count = 0;
    while (chunk->count < CHUNK_ITEMS &&
           take_item(digits, list, chunk->count, &chunk->items[chunk->count]))
        chunk->count++;
}

uint64_t draw_lists_item(Store *store, int64_t sale_id, DrawList list, int64_t index)
{
    uint64_t item;
    const Str digits = read_digits(store, sale_id, list, index / CHUNK_ITEMS);
    return take_item(digits, list, (size_t)(index % CHUNK_ITEMS), &item) ? item : 0;
}
