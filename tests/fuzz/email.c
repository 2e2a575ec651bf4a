/* An address that is taken can leave neither its header nor its command, and no link is guessed. */
#include "shop/email.h"
#include "shop/link.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Key secret = { { 1 } };
    const char *typed = arena_copy(&arena, bytes, size);
    const char *address = email_parse(&arena, typed);
    if (address) {
        for (const char *at = address; *at; at++)
            INVARIANT(*at > ' ' && *at <= '~' && !strchr("<>,;:\"\\()", *at));
        INVARIANT(strchr(address, '@') == strrchr(address, '@'));
        INVARIANT(str_is(str_of(email_parse(&arena, address)), address));
        INVARIANT(email_mailbox_key(&arena, &secret, address) > 0);
    }
    const Account account = { .id = link_account_id(typed) };
    INVARIANT(!link_is_good(&arena, &secret, LINK_RESET, &account, typed, 0));
    arena_close(&arena);
    return 0;
}
