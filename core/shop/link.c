#include "shop/link.h"

#include "base/clock.h"

#include <inttypes.h>
#include <sodium.h>

enum { SIGNATURE_SIZE = 16 };

int64_t link_lifetime_ms(LinkPurpose purpose)
{
    return purpose == LINK_CONFIRM ? DAY_MS : HOUR_MS;
}

/* A confirmation ends the pending address, and a reset raises the generation. */
const char *link_issue(Arena *arena, const Key *secret, LinkPurpose purpose, const Account *account,
                       int64_t expires_at_ms)
{
    const Email *email = &account->email;
    const bool confirms = purpose == LINK_CONFIRM;
    const char *claims = arena_printf(arena, "%" PRId64 "-%" PRId64, account->id, expires_at_ms);
    const Str facts =
        str_of(arena_printf(arena, "%s %" PRId64 " %" PRId64 " %s", claims, account->generation,
                            confirms ? email->pending_since_ms : 0,
                            str_of(confirms ? email->pending : email->address).ptr));

    const Key key = secret_derive(secret, confirms ? "confirmations" : "resets");
    unsigned char signature[SIGNATURE_SIZE];
    crypto_generichash(signature, sizeof signature, (const unsigned char *)facts.ptr, facts.len,
                       key.bytes, KEY_SIZE);
    return arena_printf(arena, "%s-%s", claims,
                        str_to_hex(arena, (Str){ (const char *)signature, sizeof signature }));
}

static int64_t take_number(Str *rest)
{
    int64_t number;
    return str_to_int(str_cut(rest, '-'), &number) ? number : 0;
}

int64_t link_account_id(const char *link)
{
    Str rest = str_of(link);
    return take_number(&rest);
}

bool link_is_good(Arena *arena, const Key *secret, LinkPurpose purpose, const Account *account,
                  const char *link, int64_t now_ms)
{
    Str rest = str_of(link);
    take_number(&rest);
    const int64_t expires_at_ms = take_number(&rest);
    const Str expected = str_of(link_issue(arena, secret, purpose, account, expires_at_ms));
    return now_ms < expires_at_ms && strlen(link) == expected.len &&
           sodium_memcmp(link, expected.ptr, expected.len) == 0;
}
