#include "shop/draw.h"

#include "base/names.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const draw_state_names[DRAW_STATE_COUNT] = { "", "entering", "frozen", "listed",
                                                         "drawn" };

DrawState draw_state_parse(const char *name)
{
    return (DrawState)names_find(draw_state_names, DRAW_STATE_COUNT, name, DRAW_NONE);
}

const char *draw_new_secret(Arena *arena)
{
    char bytes[KEY_SIZE];
    randombytes_buf(bytes, sizeof bytes);
    return str_to_hex(arena, (Str){ bytes, sizeof bytes });
}

Digest draw_commitment(int64_t sale_id, const Draw *draw)
{
    char id[24];
    snprintf(id, sizeof id, "%" PRId64, sale_id);
    Hashing hashing = digest_begin();
    digest_add_line(&hashing, id);
    digest_add_line(&hashing, draw->secret);
    digest_add_line(&hashing, draw->public_source);
    return digest_end(hashing);
}

Ticket draw_ticket(const Key *key, int64_t sale_id, int64_t buyer_id)
{
    const uint64_t ids[] = { htole64((uint64_t)sale_id), htole64((uint64_t)buyer_id) };
    return secret_hash(key, (Str){ (const char *)ids, sizeof ids });
}

TicketText draw_ticket_text(Ticket ticket)
{
    TicketText text = { 0 };
    digest_put_digits(text.text, ticket, TICKET_DIGITS);
    return text;
}

void draw_list_ticket(Hashing *tickets, Ticket ticket)
{
    digest_add_line(tickets, draw_ticket_text(ticket).text);
}

Hashing draw_seed(const Draw *draw)
{
    Hashing parts = digest_begin(), seed = digest_begin();
    digest_add_line(&parts, draw->secret);
    digest_add_line(&parts, draw->tickets_hash);
    digest_add_line(&parts, draw->public_value);
    digest_add(&seed, str_of(digest_end(parts).text));
    return seed;
}

uint64_t draw_score(const Hashing *seed, Ticket ticket)
{
    Hashing hashing = *seed;
    digest_add(&hashing, str_of(draw_ticket_text(ticket).text));
    return digest_end_short(hashing);
}

static int compare_lots(const void *left, const void *right)
{
    const Lot *a = left, *b = right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    if (a->ticket != b->ticket)
        return a->ticket < b->ticket ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void draw_sort(Lot *lots, size_t count)
{
    qsort(lots, count, sizeof *lots, compare_lots);
}
