/* Whole files. Each call returns NULL, or a sentence that names the path and the cause. */
#pragma once

#include "base/str.h"

#include <sys/types.h>

/* `content` is terminated. A file larger than `size_max` is refused. */
MUST_CHECK const char *file_read(Arena *arena, const char *path, size_t size_max, Str *content);

/* Replaces the file in one step, durably: a crash leaves the old content or the new. */
MUST_CHECK const char *file_write(Arena *arena, const char *path, Str content, mode_t mode);

/* Removes a folder with all that is in it, and follows no link. */
bool file_remove_tree(const char *path);

/* Makes a new name in the folder of `path` durable. */
bool file_sync_folder_of(Arena *arena, const char *path);

/* The sentence for a call on `path` that has just set errno. */
const char *file_problem(Arena *arena, const char *verb, const char *path);
