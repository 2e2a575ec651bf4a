/* Nothing passes as a token without the key, and a token that was issued says what it was told. */
#include "shop/token.h"
#include "base/pack.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const Key key = { { 1 } };
    Str input = { (const char *)bytes, size };
    Token token;
    INVARIANT(token_verify(&key, input, 0, &token).code == ERR_UNAUTHENTICATED);
    if (size < 16)
        return 0;

    Arena arena = { 0 };
    Account account = { .id = unpack_int(&input, 5) + 1 };
    account.role = (Role)(unpack_int(&input, 1) % ROLE_COUNT);
    const int64_t expires_at_ms = (unpack_int(&input, 3) + 1) * 1000;
    const Str issued = str_of(token_issue(&arena, &key, &account, expires_at_ms));
    INVARIANT(!token_verify(&key, issued, expires_at_ms - 1, &token).code);
    INVARIANT(token.account_id == account.id && token.role == account.role);
    INVARIANT(token_verify(&key, issued, expires_at_ms + 1, &token).code);

    char *altered = arena_copy(&arena, issued.ptr, issued.len);
    const size_t place = (size_t)unpack_int(&input, 1) % issued.len;
    altered[place] = (char)unpack_int(&input, 1);
    const Str changed = { altered, issued.len };
    Token same; /* Another spelling may pass, but must be revoked with the first. */
    INVARIANT(token_verify(&key, changed, 0, &same).code ||
              (same.nonce == token.nonce && same.account_id == token.account_id &&
               same.role == token.role));
    arena_close(&arena);
    return 0;
}
