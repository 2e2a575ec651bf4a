#include "shop/work.h"

#include "shop/digest.h"

#include <inttypes.h>
#include <stdio.h>

static int bits_of(const char *purpose, const char *subject, const char *proof)
{
    Hashing hashing = digest_begin();
    digest_add(&hashing, str_of(purpose));
    digest_add(&hashing, str_of(subject));
    digest_add(&hashing, STR(":"));
    digest_add(&hashing, str_of(proof));
    return __builtin_clzll(digest_end_short(hashing) | 1);
}

int work_bits_for_sale(int64_t sale_id, int64_t account_id, const char *proof)
{
    if (!proof)
        return 0;
    char ids[48];
    snprintf(ids, sizeof ids, "%" PRId64 ":%" PRId64, sale_id, account_id);
    return bits_of("sale:", ids, proof);
}

int work_bits_for_sign_up(const char *name, const char *proof)
{
    return proof ? bits_of("sign-up:", name, proof) : 0;
}
