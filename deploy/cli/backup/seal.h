/*
 * A backup ends with a seal: a mark, and a hash of all that stands before it. SQLite reads past
 * neither its last page nor a changed value, so only the seal can show that a copy is whole.
 */
#pragma once

#include "shop/error.h"

/* Appends the seal, and syncs the file. */
MUST_CHECK Error seal_add(Arena *arena, const char *path);

bool seal_is_on(const char *path);

/* Copies what is sealed to the new file `copy`, and fails unless it fits its hash. */
MUST_CHECK Error seal_open(Arena *arena, const char *path, const char *copy);
