#include "store/ranking.h"

#include "base/fault.h"
#include "store/draw_lists.h"
#include "store/draws.h"
#include "store/sales.h"

enum { ENTRANTS_A_STEP = 25000, CHUNKS_A_STEP = 200 };

void ranking_close(Ranking *ranking)
{
    arena_close(&ranking->arena);
    *ranking = (Ranking){ 0 };
}

static bool shuffles(const Ranking *ranking)
{
    return ranking->draw.state == DRAW_LISTED;
}

static Error begin(Store *store, Ranking *ranking, int64_t sale_id)
{
    Sale sale;
    TRY(sale_load(store, sale_id, &sale));
    const bool lacks_value = sale.draw.public_source && !sale.draw.public_value;
    if (sale.draw.state != DRAW_FROZEN && (sale.draw.state != DRAW_LISTED || lacks_value))
        return fail(ERR_BUSY, "another worker has moved the draw on");

    ranking->sale_id = sale_id;
    ranking->draw.state = sale.draw.state;
    ranking->hashing = shuffles(ranking) ? draw_seed(&sale.draw) : digest_begin();
    if (shuffles(ranking))
        ranking->draw.tickets_hash = arena_printf(&ranking->arena, "%s", sale.draw.tickets_hash);
    for (size_t i = 0; i < sale.option_count; i++)
        ranking->capacity += (size_t)sale.options[i].line.drawn;
    ranking->lots = ARENA_NEW(&ranking->arena, Lot, ranking->capacity);
    return OK;
}

/* Those in the draw came before all others, and their rows stay, whatever becomes of them. */
static void read_entrants(Store *store, Ranking *ranking)
{
    const int64_t sale_id = ranking->sale_id;
    const size_t left = ranking->capacity - ranking->count;
    const size_t wanted = left < ENTRANTS_A_STEP ? left : ENTRANTS_A_STEP;
    const int64_t after = ranking->count ? ranking->lots[ranking->count - 1].number : 0;
    const Rows entrants =
        db_query(store->db,
                 "SELECT ref, buyer_id, option_number FROM entrants"
                 " WHERE ref > $1 AND ref < $2 AND place IS NULL ORDER BY ref LIMIT $3",
                 sql_int(id_order_ref(sale_id, after)), sql_int(id_order_ref(sale_id + 1, 0)),
                 sql_int((int64_t)wanted));
    EACH_ROW (row, entrants) {
        Lot *lot = &ranking->lots[ranking->count++];
        lot->ticket = draw_ticket(&store->order_key, sale_id, row_int(row, "buyer_id"));
        lot->number = (uint32_t)(row_int(row, "ref") % CLAIMS_PER_SALE);
        lot->option = (uint32_t)row_int(row, "option_number");
        if (shuffles(ranking))
            lot->score = draw_score(&ranking->hashing, lot->ticket);
        else
            draw_list_ticket(&ranking->hashing, lot->ticket);
    }
    if (entrants.count < ENTRANTS_A_STEP)
        ranking->phase = shuffles(ranking) ? RANKING_SORTS : RANKING_WRITES;
}

static void give_places(Ranking *ranking)
{
    Lot *const lots = ranking->lots;
    ranking->place_count = ranking->count ? lots[ranking->count - 1].number + 1 : 0;
    ranking->places = ARENA_NEW(&ranking->arena, uint32_t, ranking->place_count);
    draw_sort(lots, ranking->count);

    for (const Lot *lot = lots; lot < lots + ranking->count; lot++)
        ranking->places[lot->number] = (uint32_t)++ranking->line_lengths[lot->option - 1];
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        ranking->lines[i] = ARENA_NEW(&ranking->arena, uint32_t, ranking->line_lengths[i]);
    for (const Lot *lot = lots; lot < lots + ranking->count; lot++)
        ranking->lines[lot->option - 1][ranking->places[lot->number] - 1] = lot->number;
    ranking->phase = RANKING_WRITES;
}

/* The next chunk of `numbers`, or for NULL of the lots' tickets. False if the list has ended. */
static bool write_chunk(Store *store, const Ranking *ranking, DrawList list,
                        const uint32_t *numbers, size_t length)
{
    Chunk chunk;
    chunk.count = 0;
    for (size_t i = (size_t)ranking->chunks_written * CHUNK_ITEMS;
         i < length && chunk.count < CHUNK_ITEMS; i++)
        chunk.items[chunk.count++] = numbers ? numbers[i] : ranking->lots[i].ticket;
    if (chunk.count)
        draw_lists_put(store, ranking->sale_id, list, ranking->chunks_written, &chunk);
    return chunk.count;
}

/* One chunk of each list, and returns how many there were. */
static int write_layer(Store *store, Ranking *ranking)
{
    int written = write_chunk(store, ranking, shuffles(ranking) ? LIST_ORDER : LIST_TICKETS, NULL,
                              ranking->count);
    written += write_chunk(store, ranking, LIST_PLACES, ranking->places, ranking->place_count);
    for (int i = 0; i < OPTIONS_MAX; i++)
        written += write_chunk(store, ranking, draw_list_of_line(i + 1), ranking->lines[i],
                               ranking->line_lengths[i]);
    ranking->chunks_written++;
    return written;
}

static Error write_lists(Store *store, Ranking *ranking, bool *finished)
{
    for (int written = 0; written < CHUNKS_A_STEP && !*finished;) {
        const int layer = write_layer(store, ranking);
        written += layer;
        *finished = !layer;
    }
    fault_point("ranking");
    if (*finished) {
        const Digest listed = digest_end(ranking->hashing);
        draws_advance(store, ranking->sale_id,
                      &(Draw){ .state = ranking->draw.state + 1,
                               .tickets_hash =
                                   shuffles(ranking) ? ranking->draw.tickets_hash : listed.text });
    }
    return OK;
}

static Error step(Store *store, Ranking *ranking, bool *finished)
{
    if (ranking->phase == RANKING_WRITES)
        return DB_WRITE(store->db, write_lists(store, ranking, finished));
    if (ranking->phase == RANKING_READS)
        read_entrants(store, ranking);
    else
        give_places(ranking);
    return OK;
}

Error ranking_step(Store *store, Ranking *ranking, bool *worked)
{
    const int64_t sale_id = ranking->sale_id ? ranking->sale_id : draws_next_to_rank(store);
    *worked = sale_id != 0;
    if (!sale_id)
        return OK;

    bool finished = false;
    const Error error =
        db_take_failure(store->db, ranking->sale_id ? step(store, ranking, &finished)
                                                    : begin(store, ranking, sale_id));
    if (error.code || finished)
        ranking_close(ranking);
    return error;
}
