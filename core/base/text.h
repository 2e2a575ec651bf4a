/* Unicode text. */
#pragma once

#include "base/buffer.h"

/* The count of characters, or -1 unless `bytes` is UTF-8 without NUL. */
int64_t text_length(Str bytes);

/* True if there is a control character, other than tab and line ends where `lines_allowed`. */
bool text_has_controls(const char *text, bool lines_allowed);

/* Without the white space at both ends. `text` is valid UTF-8. */
const char *text_trim(Arena *arena, const char *text);

/* The form in which texts that differ only in case or Unicode form are equal. */
const char *text_fold(Arena *arena, const char *text);

/* The folded text, with only its letters and digits. */
const char *text_letters_and_digits(Arena *arena, const char *text);

/*
 * Adds, each as a Str, the pieces by which folded text is found: its words, without a plural's `s`.
 * Scripts without letter case may have no spaces, so they give each character and each pair.
 */
void text_add_terms(Buffer *terms, Str folded);
