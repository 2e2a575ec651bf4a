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
    Revoked kept = { 0 };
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

void revoked_add(Revoked *revoked, Revocation revocation, int64_t now_ms)
{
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
    return revoked->count &&
           (find_slot(revoked, token->nonce)->key ||
            find_slot(revoked, token->account_id * 2)->generation > token->generation);
}

void revoked_close(Revoked *revoked)
{
    free(revoked->slots);
    *revoked = (Revoked){ 0 };
}
