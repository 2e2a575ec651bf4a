/* SHA-256 of text: the one hash that draws and proofs of work use, so anybody can redo them. */
#pragma once

#include "base/str.h"

#include <sodium.h>

enum { DIGEST_DIGITS = 2 * crypto_hash_sha256_BYTES };

typedef struct {
    char text[DIGEST_DIGITS + 1]; /* Lower-case hexadecimal. */
} Digest;

/* Text that is being hashed. A copy goes on from the same point. */
typedef crypto_hash_sha256_state Hashing;

Hashing digest_begin(void);
void digest_add(Hashing *hashing, Str text);

/* Adds the text, NULL counting as empty, and a line feed. */
void digest_add_line(Hashing *hashing, const char *text);

Digest digest_end(Hashing hashing);
Digest digest_of(Str text);

/* The first 16 digits of the digest, as a number. */
uint64_t digest_end_short(Hashing hashing);

/* Exactly `count` lower-case digits, with no terminator. */
void digest_put_digits(char *at, uint64_t value, size_t count);
bool digest_take_digits(Str digits, uint64_t *value);
