/*
 * Proof of work. A proof is any short text, and is worth the leading zero bits of one hash. What it
 * is for is hashed with it, so it is worth nothing for another account, sale or name.
 */
#pragma once

#include <stdint.h>

enum { WORK_BITS_MAX = 28, PROOF_LENGTH_MAX = 32 };

/* Each gives 0 for a NULL proof. */
int work_bits_for_sale(int64_t sale_id, int64_t account_id, const char *proof);
int work_bits_for_sign_up(const char *name, const char *proof);
