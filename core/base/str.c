#include "base/str.h"

#include <sodium.h>

bool str_starts_with(Str text, Str prefix)
{
    return text.len >= prefix.len && str_equal((Str){ text.ptr, prefix.len }, prefix);
}

Str str_cut(Str *rest, char separator)
{
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    const Str before = { rest->ptr, found ? (size_t)(found - rest->ptr) : rest->len };
    *rest = found ? (Str){ found + 1, rest->len - before.len - 1 } : STR("");
    return before;
}

bool str_to_int(Str digits, int64_t *value)
{
    if (digits.len == 0)
        return false;
    int64_t sum = 0;
    for (size_t i = 0; i < digits.len; i++) {
        const int digit = digits.ptr[i] - '0';
        if (digit < 0 || digit > 9 || sum > (INT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *value = sum;
    return true;
}

Str str_from_int(Arena *arena, int64_t value)
{
    enum { WIDTH_MAX = 20 };
    char *end = (char *)arena_alloc(arena, WIDTH_MAX + 1) + WIDTH_MAX;
    char *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--start = '-';
    return (Str){ start, (size_t)(end - start) };
}

Str str_url_decode(Arena *arena, Str encoded)
{
    unsigned char *decoded = arena_alloc(arena, encoded.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < encoded.len; i++, length++) {
        const char *at = encoded.ptr + i;
        if (*at == '%' && i + 2 < encoded.len &&
            sodium_hex2bin(decoded + length, 1, at + 1, 2, NULL, NULL, NULL) == 0)
            i += 2;
        else
            decoded[length] = *at == '+' ? ' ' : (unsigned char)*at;
    }
    return (Str){ (const char *)decoded, length };
}

char *str_to_hex(Arena *arena, Str bytes)
{
    const size_t size = bytes.len * 2 + 1;
    return sodium_bin2hex(arena_alloc(arena, size), size, (const unsigned char *)bytes.ptr,
                          bytes.len);
}
