#include "base/text.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Takes one character off the front. Negative where the bytes are not UTF-8. */
static utf8proc_int32_t take_character(Str *rest)
{
    utf8proc_int32_t character;
    const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)rest->ptr,
                                                   (utf8proc_ssize_t)rest->len, &character);
    const size_t taken = size > 0 ? (size_t)size : 1;
    *rest = (Str){ rest->ptr + taken, rest->len - taken };
    return character;
}

int64_t text_length(Str bytes)
{
    int64_t length = 0;
    for (; bytes.len; length++) {
        if (take_character(&bytes) <= 0)
            return -1;
    }
    return length;
}

static bool is_layout(utf8proc_int32_t character)
{
    return character == '\n' || character == '\r' || character == '\t';
}

bool text_has_controls(const char *text, bool lines_allowed)
{
    for (Str rest = str_of(text); rest.len;) {
        const utf8proc_int32_t character = take_character(&rest);
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC &&
            !(lines_allowed && is_layout(character)))
            return true;
    }
    return false;
}

const char *text_trim(Arena *arena, const char *text)
{
    const char *start = NULL, *end = NULL;
    for (Str rest = str_of(text); rest.len;) {
        const char *at = rest.ptr;
        const utf8proc_int32_t character = take_character(&rest);
        if (!is_layout(character) && utf8proc_category(character) != UTF8PROC_CATEGORY_ZS) {
            start = start ? start : at;
            end = rest.ptr;
        }
    }
    return start ? arena_copy(arena, start, (size_t)(end - start)) : "";
}

const char *text_fold(Arena *arena, const char *text)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    INVARIANT(folded != NULL);
    const char *copy = arena_copy(arena, folded, strlen(folded));
    free(folded);
    return copy;
}

const char *text_letters_and_digits(Arena *arena, const char *text)
{
    Buffer kept = { .arena = arena };
    for (Str rest = str_of(text_fold(arena, text)); rest.len;) {
        const char *at = rest.ptr;
        const utf8proc_category_t category = utf8proc_category(take_character(&rest));
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
            buffer_add(&kept, (Str){ at, (size_t)(rest.ptr - at) });
    }
    return buffer_str(&kept).ptr;
}

typedef enum { BETWEEN_WORDS, IN_WORD, UNSPACED } CharacterKind;

static CharacterKind take_kind(Str *rest)
{
    const utf8proc_category_t category = utf8proc_category(take_character(rest));
    if (category == UTF8PROC_CATEGORY_LO || category == UTF8PROC_CATEGORY_LM)
        return UNSPACED;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO ? IN_WORD
                                                                                : BETWEEN_WORDS;
}

static void add_word(Buffer *terms, Str word)
{
    enum { STEM_SIZE_MIN = 3 };
    word.len -= word.len > STEM_SIZE_MIN && word.ptr[word.len - 1] == 's';
    *BUFFER_PUSH(terms, Str) = word;
}

void text_add_terms(Buffer *terms, Str folded)
{
    for (Str rest = folded; rest.len;) {
        const char *start = rest.ptr;
        const CharacterKind kind = take_kind(&rest);
        Str ahead = rest;
        if (kind == UNSPACED) {
            *BUFFER_PUSH(terms, Str) = (Str){ start, (size_t)(rest.ptr - start) };
            if (ahead.len && take_kind(&ahead) == UNSPACED)
                *BUFFER_PUSH(terms, Str) = (Str){ start, (size_t)(ahead.ptr - start) };
        } else if (kind == IN_WORD) {
            while (ahead.len && take_kind(&ahead) == IN_WORD)
                rest = ahead;
            add_word(terms, (Str){ start, (size_t)(rest.ptr - start) });
        }
    }
}
