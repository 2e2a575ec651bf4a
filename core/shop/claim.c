#include "shop/claim.h"

#include "base/pack.h"
#include "shop/sale.h"

enum {
    KEY_HASH_SIZE = 8,
    QUANTITY_SIZE = 4,
    SALE_SIZE = 6,
    EPOCH_SIZE = 6,
    HEADER_SIZE = SALE_SIZE + EPOCH_SIZE + NUMBER_SIZE + TIME_SIZE,
};

void claim_pack(Buffer *buffer, const Claim *claim)
{
    pack_int(buffer, claim->buyer_id, BUYER_SIZE);
    pack_int(buffer, claim->key_hash, KEY_HASH_SIZE);
    pack_int(buffer, claim->kind, 1);
    pack_int(buffer, claim->option, 1);
    pack_int(buffer, claim->quantity, QUANTITY_SIZE);
}

Claim claim_unpack(Str *rest)
{
    Claim claim;
    claim.buyer_id = unpack_int(rest, BUYER_SIZE);
    claim.key_hash = unpack_int(rest, KEY_HASH_SIZE);
    claim.kind = (ClaimKind)unpack_int(rest, 1);
    claim.option = unpack_int(rest, 1);
    claim.quantity = unpack_int(rest, QUANTITY_SIZE);
    return claim;
}

static bool is_sound(Claim claim)
{
    const bool is_of_buyer = claim.kind == CLAIM_BUY || claim.kind == CLAIM_ENTER;
    const int64_t quantity_max = is_of_buyer ? QUANTITY_MAX : STOCK_MAX;
    return (claim.buyer_id > 0) == (claim.kind < CLAIM_FREEZE) && claim.kind < CLAIM_KIND_COUNT &&
           claim.option >= 1 && claim.option <= OPTIONS_MAX && claim.quantity >= 1 &&
           claim.quantity <= quantity_max;
}

bool entry_parse(Str bytes, Entry *entry)
{
    if (bytes.len <= HEADER_SIZE || (bytes.len - HEADER_SIZE) % CLAIM_SIZE != 0)
        return false;
    entry->first.sale_id = unpack_int(&bytes, SALE_SIZE);
    entry->epoch = unpack_int(&bytes, EPOCH_SIZE);
    entry->first.number = unpack_int(&bytes, NUMBER_SIZE);
    entry->first.at_ms = unpack_int(&bytes, TIME_SIZE);
    entry->count = bytes.len / CLAIM_SIZE;
    entry->claims = bytes;

    while (bytes.len) {
        if (!is_sound(claim_unpack(&bytes)))
            return false;
    }
    return entry->first.sale_id <= SALE_ID_MAX && entry->first.number >= 1 &&
           entry->first.number + (int64_t)entry->count <= CLAIMS_PER_SALE;
}

Claim entry_claim(const Entry *entry, size_t index)
{
    INVARIANT(index < entry->count);
    return claim_unpack(&(Str){ entry->claims.ptr + index * CLAIM_SIZE, CLAIM_SIZE });
}

Str entry_pack_rest(Arena *arena, const Entry *entry, size_t taken)
{
    Buffer rest = { .arena = arena };
    pack_int(&rest, entry->first.sale_id, SALE_SIZE);
    pack_int(&rest, entry->epoch, EPOCH_SIZE);
    pack_int(&rest, entry->first.number + (int64_t)taken, NUMBER_SIZE);
    pack_int(&rest, entry->first.at_ms, TIME_SIZE);
    buffer_add(&rest, (Str){ entry->claims.ptr + taken * CLAIM_SIZE,
                             (entry->count - taken) * CLAIM_SIZE });
    return buffer_str(&rest);
}
