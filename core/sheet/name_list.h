/* Names of accounts, as people bring them: a column under a heading, or a bare list. */
#pragma once

#include "sheet/reader.h"
#include "shop/error.h"

enum { NAME_ROWS_MAX = 100000 };

/* Each row's first cell is a name. There is at least one. */
MUST_CHECK Error name_list_read(Arena *arena, Str file, const char *charset, Sheet *names);
