/* The shop's folder: making it, and holding it against a second `run`. */
#pragma once

#include "base/str.h"

#include <sys/types.h>

/* Makes `path` and the folders above it. Each call here returns NULL, or the problem. */
MUST_CHECK const char *folder_make(Arena *arena, const char *path);

/* Makes whatever `dir` lacks, enters it, and holds it until this process ends. */
MUST_CHECK const char *folder_claim(Arena *arena, const char *dir);

/* The process that holds the working directory, or 0. */
pid_t folder_holder(void);
