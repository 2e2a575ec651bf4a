/* The revoked tokens, as a rush process keeps them in memory. */
#pragma once

#include "shop/token.h"

/* One token by its nonce; or, with a nonce of 0, all of an account's before a generation. */
typedef struct {
    int64_t account_id, nonce, generation, expires_at_ms;
} Revocation;

/* A zeroed one is empty and ready. */
typedef struct {
    struct RevokedSlot *slots;
    size_t count, capacity;
} Revoked;

void revoked_add(Revoked *revoked, Revocation revocation, int64_t now_ms);
bool revoked_has(const Revoked *revoked, const Token *token);
void revoked_close(Revoked *revoked);
