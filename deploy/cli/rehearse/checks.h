/* The invariants, judged from the replies that the crowd got, and by the audit. */
#pragma once

#include "rehearse/books.h"
#include "rehearse/play.h"

enum { CHECK_COUNT = 8 };

typedef struct {
    const char *promise;
    const char *breach; /* NULL where the promise was kept. */
} Check;

/* Returns how many are broken. */
int checks_make(Check checks[CHECK_COUNT], Arena *arena, const Script *script, const Play *play,
                const Books *books);
