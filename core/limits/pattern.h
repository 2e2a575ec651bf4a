/* An Endpoint: a glob or a regular expression over `verb:path`. */
#pragma once

#include "base/str.h"

enum { TARGET_SIZE_MAX = 512 };

/* `verb:path` in lower case, cut short where it is longer than any route's. */
typedef struct {
    char text[TARGET_SIZE_MAX];
    size_t len, verb_len;
} Target;

typedef struct Regex Regex;

typedef struct {
    const char *text; /* As written. */
    Str glob;         /* In lower case. */
    Str tail;         /* What follows the glob's verb and its last wildcard. */
    Regex *regex;     /* NULL for a glob. */
    Str any_verb;     /* What stands for the verb in the second try. */
} Pattern;

void target_set(Target *target, const char *verb, const char *path);

Pattern pattern_glob(Arena *arena, const char *text);

/* NULL, or what is wrong with the expression. */
MUST_CHECK const char *pattern_open_regex(Pattern *pattern, Arena *arena, const char *text,
                                          Str any_verb);
void pattern_close(Pattern *pattern);

/* Tries the target, and then the target with `any_verb` in place of its verb. */
bool pattern_matches(const Pattern *pattern, const Target *target);
