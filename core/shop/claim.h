/*
 * A claim is a request for units. The same packed bytes go to Redis, into the product's list and
 * into the buyer's receipt; lua/lib/buyers.lua reads them.
 */
#pragma once

#include "base/buffer.h"
#include "shop/ids.h"

enum { CLAIM_SIZE = 20, BUYER_SIZE = 6, TIME_SIZE = 6, NUMBER_SIZE = 4 };

typedef enum {
    CLAIM_BUY,
    CLAIM_WITHDRAW, /* The merchant lowers the stock, and so races the buyers for free units. */
    CLAIM_ENTER,    /* A place in the line: it takes a number, but no units. */

    /* Redis's own marks, which have no buyer. */
    CLAIM_FREEZE,    /* Those who entered before it are in the draw. */
    CLAIM_HAND_OVER, /* Free units, taken for those who wait. */
    CLAIM_KIND_COUNT
} ClaimKind;

typedef struct {
    int64_t buyer_id;
    int64_t key_hash; /* Of the idempotency key; 0 without one. */
    ClaimKind kind;
    int64_t option; /* In a request, 0 asks for the only one. */
    int64_t quantity;
} Claim;

/* One entry of a product's list: the winners of one batch, numbered from `first.number`. */
typedef struct {
    ClaimStamp first;
    int64_t epoch;
    size_t count;
    Str claims;
} Entry;

void claim_pack(Buffer *buffer, const Claim *claim);
Claim claim_unpack(Str *rest);

/* False unless `bytes` is a whole entry of sound claims. */
bool entry_parse(Str bytes, Entry *entry);
Claim entry_claim(const Entry *entry, size_t index);

/* The bytes of what is left of `entry` after its first `taken` claims. */
Str entry_pack_rest(Arena *arena, const Entry *entry, size_t taken);
