/* Text in a spreadsheet's cell, which Excel would run as a formula or round as a number. */
#pragma once

#include "base/buffer.h"

/* An apostrophe before what could start a formula, and a tab after what could pass for a number. */
Str cell_guard(Arena *arena, const char *text);

/* Takes those off again, and the ="..." with which other programs do the same. Trims. */
const char *cell_unguard(Arena *arena, const char *text);

/* True for 1.23E+11, which is all that Excel leaves of a long number. */
bool cell_is_rounded(const char *text);
