/* What a rehearsal has shown, in the words of both the terminal and the report. */
#pragma once

#include "rehearse/checks.h"
#include "rehearse/scratch.h"

typedef enum { GRADE_GOOD, GRADE_UNSURE, GRADE_STRUGGLED, GRADE_BROKEN } Grade;

typedef struct {
    const char *label, *value, *detail;
} Figure;

enum { FIGURE_COUNT = 6 };

typedef struct {
    Grade grade;
    const char *subject, *headline, *summary;
    Figure figures[FIGURE_COUNT];
    Check checks[CHECK_COUNT];
    Buffer troubles; /* Sentences about the shop, as `const char *`. */
    Buffer caveats;  /* And about the rehearsal itself. */
} Findings;

Findings findings_make(Arena *arena, const Script *script, const ScratchShop *shop,
                       const Play *play, const Books *books);

void findings_print(const Findings *findings);
