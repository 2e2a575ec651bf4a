#include "shop/email.h"

#include "base/buffer.h"
#include "base/text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

enum { LOCAL_LENGTH_MAX = 64 };

const char *const language_names[LANGUAGE_COUNT] = { "en", "zh" };

Language language_parse(const char *name)
{
    return str_is(str_of(name), language_names[LANGUAGE_CHINESE]) ? LANGUAGE_CHINESE
                                                                  : LANGUAGE_ENGLISH;
}

/* Words of `alphabet`, with single dots between them. */
static bool is_dotted(Str text, const char *alphabet)
{
    char previous = '.';
    for (size_t i = 0; i < text.len; previous = text.ptr[i++]) {
        if (text.ptr[i] == '.' ? previous == '.' : !strchr(alphabet, text.ptr[i]))
            return false;
    }
    return previous != '.';
}

const char *email_parse(Arena *arena, const char *typed)
{
    if (text_length(str_of(typed)) < 1)
        return NULL;
    /* Folding also mends the wide letters and @ of a Chinese keyboard. */
    const char *address = text_trim(arena, text_fold(arena, typed));
    Str domain = str_of(address);
    const Str local = str_cut(&domain, '@');
    if (strlen(address) > EMAIL_LENGTH_MAX || local.len > LOCAL_LENGTH_MAX ||
        !is_dotted(local, LETTERS DIGITS "_-+'=&#") || !is_dotted(domain, LETTERS DIGITS "-"))
        return NULL;
    const char *last_dot = strrchr(domain.ptr, '.');
    return last_dot && strchr(LETTERS, last_dot[1]) ? address : NULL;
}

/* Most servers ignore a +tag, and Gmail ignores dots too. */
int64_t email_mailbox_key(Arena *arena, const Key *secret, const char *address)
{
    Str domain = str_of(address);
    Str tagged = str_cut(&domain, '@');
    Str local = str_cut(&tagged, '+');
    const bool is_gmail = str_is(domain, "gmail.com") || str_is(domain, "googlemail.com");

    Buffer mailbox = { .arena = arena };
    while (local.len)
        buffer_add(&mailbox, str_cut(&local, is_gmail ? '.' : '@'));
    buffer_printf(&mailbox, "@%s", is_gmail ? "gmail.com" : domain.ptr);
    const Key key = secret_derive(secret, "mailboxes");
    return (int64_t)(secret_hash(&key, buffer_str(&mailbox)) >> 1 | 1);
}
