/* The files in log/: one for each role, and nginx's access log. */
#pragma once

#include "base/str.h"

#define LOGS_FOLDER "log"

const char *logs_path(Arena *arena, const char *role);

/* The last line that a role has written, or "". */
const char *logs_last_line(Arena *arena, const char *role);

/* Moves the content of each log that has grown large to NAME.1, in place of the older content. */
void logs_rotate(Arena *arena);
