/* What each mail says, in each language. */
#pragma once

#include "shop/email.h"

/* A subject is fixed text, so that nobody's words reach a header. */
typedef struct {
    const char *subject, *body;
} Letter;

/* What stands for {name} in a body. A row without a name ends the list. */
typedef struct {
    const char *name, *value;
} Blank;

/* `kind` is one of the MAIL_ kinds, and `blanks` has all that its body names. */
Letter letter_write(Arena *arena, const char *kind, Language language, const Blank *blanks);

/* Like "USD 19.00". */
const char *letter_money(Arena *arena, const char *currency, int64_t amount_minor);

/* Like "2030-06-01 10:15 (UTC+08:00)", rounded down. */
const char *letter_time(Arena *arena, int64_t instant_ms, int64_t utc_offset_min);
