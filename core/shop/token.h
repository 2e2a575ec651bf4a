/* A signed statement of who the caller is, which a rush process checks without asking anyone. */
#pragma once

#include "base/secret.h"
#include "shop/account.h"

typedef struct {
    int64_t account_id;
    Role role;
    bool has_email; /* A confirmed one. Removing it raises the generation. */
    int64_t generation;
    int64_t account_created_at_ms; /* Whole seconds, as is the next. */
    int64_t expires_at_ms;
    int64_t nonce; /* Names this one token when it is revoked. Never 0. */
} Token;

const char *token_issue(Arena *arena, const Key *key, const Account *account,
                        int64_t expires_at_ms);

/* Says what `account` says now. It keeps the expiry and the nonce, so one sign-out ends both. */
const char *token_renew(Arena *arena, const Key *key, const Account *account, const Token *token);

/* Checks the signature and the expiry, but not whether it was revoked. */
MUST_CHECK Error token_verify(const Key *key, Str text, int64_t now_ms, Token *token);
