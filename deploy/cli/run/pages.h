#pragma once

#include "base/arena.h"

/*
 * Makes `target` anew, with each file of `source` beside its gzipped twin, so that nginx compresses
 * nothing while a crowd loads the pages. NULL, or the problem.
 */
MUST_CHECK const char *pages_compress(Arena *arena, const char *source, const char *target);
