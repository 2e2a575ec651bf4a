#include "sheet/cell.h"

#include "base/text.h"

#include <ctype.h>

#define DIGITS "0123456789"

/* Where Excel's separator is not the comma, it ignores our quotes, and a cell may start here. */
#define CELL_BREAKS ";\t\r\n"

enum { SAFE_DIGITS_MAX = 9 };

static bool starts_formula(const char *text)
{
    static const char *const signs[] = { "=", "+", "-", "@", "＝", "＋", "－", "＠" };
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (*text == *signs[i] && strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    }
    return false;
}

/* Long digits, leading zeros, exponents, dates and fractions: Excel would rewrite each. */
static bool would_be_converted(Str text)
{
    if (strspn(text.ptr, DIGITS) == text.len)
        return text.len > SAFE_DIGITS_MAX || (text.len > 1 && *text.ptr == '0');
    return strspn(text.ptr, DIGITS "eE+-.,:/%$() ") == text.len && strpbrk(text.ptr, DIGITS);
}

/* Up to and with the next break. */
static Str piece_at(const char *text)
{
    const size_t length = strcspn(text, CELL_BREAKS);
    return (Str){ text, text[length] ? length + 1 : length };
}

Str cell_guard(Arena *arena, const char *text)
{
    Buffer guarded = { .arena = arena };
    for (Str piece = piece_at(text); piece.len; piece = piece_at(piece.ptr + piece.len)) {
        if (starts_formula(piece.ptr))
            buffer_add(&guarded, STR("'"));
        buffer_add(&guarded, piece);
    }
    if (would_be_converted(buffer_str(&guarded)))
        buffer_add(&guarded, STR("\t"));
    return buffer_str(&guarded);
}

const char *cell_unguard(Arena *arena, const char *text)
{
    const Str cell = str_of(text_trim(arena, text));
    const Str opening = STR("=\"");
    if (cell.len > opening.len && str_starts_with(cell, opening) && cell.ptr[cell.len - 1] == '"')
        return text_trim(arena,
                         arena_copy(arena, cell.ptr + opening.len, cell.len - opening.len - 1));

    Buffer plain = { .arena = arena };
    for (Str piece = piece_at(cell.ptr); piece.len; piece = piece_at(piece.ptr + piece.len)) {
        const bool has_guard = *piece.ptr == '\'' && (starts_formula(piece.ptr + 1) ||
                                                      isdigit((unsigned char)piece.ptr[1]));
        buffer_add(&plain, has_guard ? (Str){ piece.ptr + 1, piece.len - 1 } : piece);
    }
    return buffer_str(&plain).ptr;
}

bool cell_is_rounded(const char *text)
{
    const char *exponent = text + strspn(text, DIGITS ".,");
    return exponent > text && toupper((unsigned char)exponent[0]) == 'E' && exponent[1] == '+' &&
           exponent[2] && !exponent[2 + strspn(exponent + 2, DIGITS)];
}
