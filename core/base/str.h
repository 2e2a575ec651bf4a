/* Borrowed views of bytes. Text that has been checked is a plain C string instead. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr; /* No terminator is promised. */
    size_t len;
} Str;

#define STR(literal) ((Str){ "" literal, sizeof(literal) - 1 })

/* NULL gives the empty view. */
static inline Str str_of(const char *text)
{
    return text ? (Str){ text, strlen(text) } : STR("");
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str a, const char *text)
{
    return str_equal(a, str_of(text));
}

bool str_starts_with(Str text, Str prefix);

/* Returns what stands before the first `separator`, and leaves `rest` after it. */
Str str_cut(Str *rest, char separator);

/* Decimal digits only: no sign, no space, no overflow. */
bool str_to_int(Str digits, int64_t *value);

/* Decimal and terminated. */
Str str_from_int(Arena *arena, int64_t value);

/* Undoes percent-encoding, with `+` as a space. A stray `%` stays as it is. */
Str str_url_decode(Arena *arena, Str encoded);

char *str_to_hex(Arena *arena, Str bytes);
