/* The revoked tokens, as a rush process keeps them in memory. */
#pragma once

#include "shop/token.h"

/*
 * One token by its nonce, which is odd. With a nonce of 0, all of an account's before a generation.
 * With another even one, those of all accounts from `account_id` to half of it.
 */
typedef struct {
    int64_t account_id, nonce, generation, expires_at_ms;
} Revocation;

/* A zeroed one is empty and ready. */
typedef struct {
    struct RevokedSlot *slots;
    size_t count, capacity;
    Revocation *ranges; /* One for each restore of a backup. */
    size_t range_count;
} Revoked;

void revoked_add(Revoked *revoked, Revocation revocation, int64_t now_ms);
bool revoked_has(const Revoked *revoked, const Token *token);
void revoked_close(Revoked *revoked);
