#include "shop/digest.h"

#include <endian.h>

static const char hex_digits[16] = "0123456789abcdef";

Hashing digest_begin(void)
{
    Hashing hashing;
    crypto_hash_sha256_init(&hashing);
    return hashing;
}

void digest_add(Hashing *hashing, Str text)
{
    crypto_hash_sha256_update(hashing, (const unsigned char *)text.ptr, text.len);
}

void digest_add_line(Hashing *hashing, const char *text)
{
    digest_add(hashing, str_of(text));
    digest_add(hashing, STR("\n"));
}

Digest digest_end(Hashing hashing)
{
    unsigned char bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_final(&hashing, bytes);
    Digest digest;
    sodium_bin2hex(digest.text, sizeof digest.text, bytes, sizeof bytes);
    return digest;
}

Digest digest_of(Str text)
{
    Hashing hashing = digest_begin();
    digest_add(&hashing, text);
    return digest_end(hashing);
}

uint64_t digest_end_short(Hashing hashing)
{
    uint64_t words[crypto_hash_sha256_BYTES / sizeof(uint64_t)];
    crypto_hash_sha256_final(&hashing, (unsigned char *)words);
    return be64toh(words[0]);
}

void digest_put_digits(char *at, uint64_t value, size_t count)
{
    for (; count-- > 0; value /= sizeof hex_digits)
        at[count] = hex_digits[value % sizeof hex_digits];
}

bool digest_take_digits(Str digits, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        const char *digit = memchr(hex_digits, digits.ptr[i], sizeof hex_digits);
        if (!digit)
            return false;
        *value = *value * sizeof hex_digits + (uint64_t)(digit - hex_digits);
    }
    return true;
}
