/* Work is done in a folder of its own, and only what is finished is moved to where it belongs. */
#pragma once

#include "shop/error.h"

/* Renames, durably. */
MUST_CHECK Error draft_publish(Arena *arena, const char *from, const char *to);
