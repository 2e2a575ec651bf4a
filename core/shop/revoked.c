#include "shop/revoked.h"

#include <stdlib.h>

enum { CAPACITY_MIN = 64 };

/* Nonces are odd, so accounts take the even keys. A key of 0 is an empty slot. */
typedef struct RevokedSlot {
    int64_t key, generation, expires_at_ms;
} Slot;

static Slot *find_slot(const Revoked *revoked, int64_t key)
{
    size_t at = (size_t)((uint64_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (revoked->slots[at %= revoked->capacity].key && revoked->slots[at].key != key)
        at++;
    return &revoked->slots[at];
}

/* Also forgets what has expired, so the table follows the tokens that could still be shown. */
static void make_room(Revoked *revoked, int64_t now_ms)
{
    Revoked kept = { .ranges = revoked->ranges, .range_count = revoked->range_count };
    for (size_t i = 0; i < revoked->capacity; i++)
        kept.count += revoked->slots[i].expires_at_ms > now_ms;
    kept.capacity = kept.count * 2 + CAPACITY_MIN;
    kept.slots = calloc(kept.capacity, sizeof(Slot));
    INVARIANT(kept.slots != NULL);

    for (size_t i = 0; i < revoked->capacity; i++) {
        if (revoked->slots[i].expires_at_ms > now_ms)
            *find_slot(&kept, revoked->slots[i].key) = revoked->slots[i];
    }
    free(revoked->slots);
    *revoked = kept;
}

static void add_range(Revoked *revoked, Revocation range)
{
    Revocation *ranges = reallocarray(revoked->ranges, revoked->range_count + 1, sizeof range);
    INVARIANT(ranges != NULL);
    ranges[revoked->range_count++] = range;
    revoked->ranges = ranges;
}

void revoked_add(Revoked *revoked, Revocation revocation, int64_t now_ms)
{
    if (revocation.nonce && revocation.nonce % 2 == 0) {
        add_range(revoked, revocation);
        return;
    }
    if (revoked->count * 4 >= revoked->capacity * 3)
        make_room(revoked, now_ms);
    const int64_t key = revocation.nonce ? revocation.nonce : revocation.account_id * 2;
    Slot *slot = find_slot(revoked, key);
    revoked->count += !slot->key;
    if (revocation.generation >= slot->generation)
        *slot = (Slot){ key, revocation.generation, revocation.expires_at_ms };
}

bool revoked_has(const Revoked *revoked, const Token *token)
{
    for (size_t i = 0; i < revoked->range_count; i++) {
        const Revocation *range = &revoked->ranges[i];
        if (token->account_id >= range->account_id && token->account_id <= range->nonce / 2)
            return true;
    }
    return revoked->count &&
           (find_slot(revoked, token->nonce)->key ||
            find_slot(revoked, token->account_id * 2)->generation > token->generation);
}

void revoked_close(Revoked *revoked)
{
    free(revoked->slots);
    free(revoked->ranges);
    *revoked = (Revoked){ 0 };
}
