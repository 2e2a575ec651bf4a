/* What every suite starts from. Criterion runs each test in a process of its own. */
#pragma once

#include "base/arena.h"

#include <criterion/criterion.h>

enum { UNIT_TIMEOUT_S = 60 };

static Arena arena;

static inline void close_arena(void)
{
    arena_close(&arena);
}

#define Suite(...) TestSuite(__VA_ARGS__, .fini = close_arena, .timeout = UNIT_TIMEOUT_S)
