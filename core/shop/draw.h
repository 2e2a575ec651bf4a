/* The arithmetic of a draw, exactly as docs/draws.md gives it. */
#pragma once

#include "base/secret.h"
#include "shop/digest.h"

enum { TICKET_DIGITS = 16, PUBLIC_TEXT_LENGTH_MAX = 300 };

typedef enum {
    DRAW_NONE, /* The sale is a rush. */
    DRAW_ENTERING,
    DRAW_FROZEN, /* Nobody else gets in. */
    DRAW_LISTED, /* The tickets are public. The shuffle waits for the public value, if any. */
    DRAW_DRAWN,
    DRAW_STATE_COUNT
} DrawState;

extern const char *const draw_state_names[DRAW_STATE_COUNT];

/* A text is NULL where there is none, or none yet. */
typedef struct {
    DrawState state;
    const char *secret; /* Nobody may see it before DRAW_DRAWN. */
    const char *public_source, *public_value;
    const char *tickets_hash;
} Draw;

typedef uint64_t Ticket;

typedef struct {
    char text[TICKET_DIGITS + 1];
} TicketText;

/* One ticket in the shuffle. The last two members are the caller's. */
typedef struct {
    uint64_t score;
    Ticket ticket;
    uint32_t number, option;
} Lot;

/* DRAW_NONE for NULL, or a name that is no state. */
DrawState draw_state_parse(const char *name);

const char *draw_new_secret(Arena *arena);
Digest draw_commitment(int64_t sale_id, const Draw *draw);

/* An account has one ticket in a sale, whenever and however often it enters. */
Ticket draw_ticket(const Key *key, int64_t sale_id, int64_t buyer_id);
TicketText draw_ticket_text(Ticket ticket);

/* `tickets_hash` is the digest of every ticket added so, in the order of the list. */
void draw_list_ticket(Hashing *tickets, Ticket ticket);

Hashing draw_seed(const Draw *draw);
uint64_t draw_score(const Hashing *seed, Ticket ticket);

/* Puts lots that have their scores in the drawn order. */
void draw_sort(Lot *lots, size_t count);
