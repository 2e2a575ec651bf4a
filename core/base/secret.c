#include "base/secret.h"

#include "base/file.h"
#include "base/pack.h"

#include <sodium.h>
#include <unistd.h>

const char *secret_load(Key *secret, Arena *arena, bool may_create)
{
    INVARIANT(sodium_init() >= 0);
    if (may_create && access(SECRET_FILE, F_OK) != 0) {
        randombytes_buf(secret->bytes, KEY_SIZE);
        const char *hex = str_to_hex(arena, (Str){ (const char *)secret->bytes, KEY_SIZE });
        return file_write(arena, SECRET_FILE, str_of(arena_printf(arena, "%s\n", hex)), 0600);
    }

    Str hex;
    const char *problem = file_read(arena, SECRET_FILE, 1024, &hex);
    if (problem)
        return problem;
    size_t size = 0;
    if (sodium_hex2bin(secret->bytes, KEY_SIZE, hex.ptr, hex.len, " \r\n", &size, NULL) != 0 ||
        size != KEY_SIZE)
        return SECRET_FILE " is damaged: it must hold 64 hexadecimal digits";
    return NULL;
}

Key secret_derive(const Key *secret, const char *purpose)
{
    Key key;
    crypto_generichash(key.bytes, KEY_SIZE, (const unsigned char *)purpose, strlen(purpose),
                       secret->bytes, KEY_SIZE);
    return key;
}

uint64_t secret_hash(const Key *key, Str bytes)
{
    unsigned char hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, (const unsigned char *)bytes.ptr, bytes.len, key->bytes);
    return (uint64_t)unpack_int(&(Str){ (const char *)hash, sizeof hash }, sizeof hash);
}
