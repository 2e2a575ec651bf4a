#include "providers/wire.h"

#include "base/clock.h"

#include <ctype.h>

enum { SKEW_MAX_S = 300, TEXT_LENGTH_MAX = 8192 };

const char *wire_percent_encode(Arena *arena, const char *text)
{
    Buffer encoded = { .arena = arena };
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        buffer_printf(&encoded, isalnum(byte) || strchr("-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return buffer_str(&encoded).ptr;
}

const char *wire_url(Arena *arena, const char *base, const char *path)
{
    const size_t length = strlen(base);
    return arena_printf(arena, "%.*s%s", (int)length - (length && base[length - 1] == '/'), base,
                        path);
}

const char *wire_order_url(const Exchange *exchange, const char *order_id, const char *query)
{
    return arena_printf(exchange->arena, "%s/order?id=%s%s",
                        settings_public_url(exchange->settings, exchange->arena), order_id, query);
}

bool wire_is_fresh(Str seconds, int64_t now_ms)
{
    const int64_t now_s = now_ms / SECOND_MS;
    int64_t signed_s;
    return str_to_int(seconds, &signed_s) && signed_s > now_s - SKEW_MAX_S &&
           signed_s < now_s + SKEW_MAX_S;
}

const char *wire_text(Fields object, const char *key)
{
    return fields_text(object, key, TEXT_LENGTH_MAX, TEXT_OPTIONAL);
}

int64_t wire_amount(Fields object, const char *key)
{
    return fields_int_or(object, key, 0, INT64_C(1) << 50, 0);
}

bool wire_is_among(const char *text, const char *words)
{
    for (Str rest = str_of(words); text && rest.len;) {
        if (str_is(str_cut(&rest, ' '), text))
            return true;
    }
    return false;
}
