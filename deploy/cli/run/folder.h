/* The shop's folder: making it, and holding it against a second `run`. */
#pragma once

#include "base/str.h"

#include <sys/types.h>

/* `path` as seen from the working directory, for use after entering another. */
const char *folder_absolute(Arena *arena, const char *path);

/* Makes `path` and the folders above it. NULL, or the problem. */
MUST_CHECK const char *folder_make(Arena *arena, const char *path);

/* Makes whatever `dir` lacks, enters it, and holds it until the exit. NULL, or the problem. */
MUST_CHECK const char *folder_claim(Arena *arena, const char *dir);

/* The process that holds the working directory, or 0. */
pid_t folder_holder(void);
