#include "shop/token.h"

#include "base/clock.h"
#include "base/pack.h"

#include <sodium.h>

enum {
    ACCOUNT_SIZE = 6,
    ROLE_SIZE = 1,
    HAS_EMAIL = 0x80, /* A bit beside the role. */
    GENERATION_SIZE = 4,
    SECONDS_SIZE = 4,
    NONCE_SIZE = 7,
    CLAIMS_SIZE = ACCOUNT_SIZE + ROLE_SIZE + GENERATION_SIZE + 2 * SECONDS_SIZE + NONCE_SIZE,
    SIGNATURE_SIZE = 16,
    TOKEN_SIZE = CLAIMS_SIZE + SIGNATURE_SIZE,
    ENCODING = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

static void sign(const Key *key, const void *claims, unsigned char signature[SIGNATURE_SIZE])
{
    crypto_generichash(signature, SIGNATURE_SIZE, claims, CLAIMS_SIZE, key->bytes, KEY_SIZE);
}

const char *token_issue(Arena *arena, const Key *key, const Account *account, int64_t expires_at_ms)
{
    Token token = { .expires_at_ms = expires_at_ms };
    randombytes_buf(&token.nonce, sizeof token.nonce);
    return token_renew(arena, key, account, &token);
}

const char *token_renew(Arena *arena, const Key *key, const Account *account, const Token *token)
{
    Buffer bytes = { .arena = arena };
    pack_int(&bytes, account->id, ACCOUNT_SIZE);
    pack_int(&bytes, account->role | (account->email.address ? HAS_EMAIL : 0), ROLE_SIZE);
    pack_int(&bytes, account->generation, GENERATION_SIZE);
    pack_int(&bytes, account->created_at_ms / SECOND_MS, SECONDS_SIZE);
    pack_int(&bytes, (token->expires_at_ms + SECOND_MS - 1) / SECOND_MS, SECONDS_SIZE);
    pack_int(&bytes, token->nonce | 1, NONCE_SIZE);
    unsigned char *signature = buffer_extend(&bytes, SIGNATURE_SIZE);
    sign(key, bytes.ptr, signature);

    const size_t size = sodium_base64_encoded_len(TOKEN_SIZE, ENCODING);
    return sodium_bin2base64(arena_alloc(arena, size), size, (const unsigned char *)bytes.ptr,
                             TOKEN_SIZE, ENCODING);
}

Error token_verify(const Key *key, Str text, int64_t now_ms, Token *token)
{
    unsigned char bytes[TOKEN_SIZE], signature[SIGNATURE_SIZE];
    size_t size = 0;
    if (sodium_base642bin(bytes, sizeof bytes, text.ptr, text.len, NULL, &size, NULL, ENCODING) ||
        size != TOKEN_SIZE)
        return fail(ERR_UNAUTHENTICATED, "the token is malformed");
    sign(key, bytes, signature);
    if (crypto_verify_16(signature, bytes + CLAIMS_SIZE) != 0)
        return fail(ERR_UNAUTHENTICATED, "the token was not signed by this shop");

    Str claims = { (const char *)bytes, CLAIMS_SIZE };
    token->account_id = unpack_int(&claims, ACCOUNT_SIZE);
    const int64_t standing = unpack_int(&claims, ROLE_SIZE);
    token->role = (Role)(standing & ~HAS_EMAIL);
    token->has_email = standing & HAS_EMAIL;
    token->generation = unpack_int(&claims, GENERATION_SIZE);
    token->account_created_at_ms = unpack_int(&claims, SECONDS_SIZE) * SECOND_MS;
    token->expires_at_ms = unpack_int(&claims, SECONDS_SIZE) * SECOND_MS;
    token->nonce = unpack_int(&claims, NONCE_SIZE);
    return now_ms < token->expires_at_ms ? OK : fail(ERR_UNAUTHENTICATED, "the token has expired");
}
