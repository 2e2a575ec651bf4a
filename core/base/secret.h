/* The shop's one secret, from which the key for each purpose is derived. */
#pragma once

#include "base/str.h"

#define SECRET_FILE "secret.key"

enum { KEY_SIZE = 32 };

typedef struct {
    unsigned char bytes[KEY_SIZE];
} Key;

/* Reads SECRET_FILE, and first makes it (mode 600) if `may_create`. NULL, or the problem. */
MUST_CHECK const char *secret_load(Key *secret, Arena *arena, bool may_create);

Key secret_derive(const Key *secret, const char *purpose);

/* A keyed 64-bit hash, for short inputs on hot paths. */
uint64_t secret_hash(const Key *key, Str bytes);
