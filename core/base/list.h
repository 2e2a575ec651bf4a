/* Lists that people type: items with commas between. */
#pragma once

#include "base/str.h"

/* Takes the next item, trimmed and in lower case. NULL at the end. `list` is valid UTF-8. */
const char *list_next(Arena *arena, Str *list);
