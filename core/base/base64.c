#include "base/base64.h"

#include <sodium.h>

const char *base64_encode(Arena *arena, Str bytes)
{
    const size_t size = sodium_base64_encoded_len(bytes.len, sodium_base64_VARIANT_ORIGINAL);
    return sodium_bin2base64(arena_alloc(arena, size), size, (const unsigned char *)bytes.ptr,
                             bytes.len, sodium_base64_VARIANT_ORIGINAL);
}

Str base64_decode(Arena *arena, Str text)
{
    unsigned char *bytes = arena_alloc(arena, text.len + 1);
    size_t size = 0;
    const int failed = sodium_base642bin(bytes, text.len, text.ptr, text.len, NULL, &size, NULL,
                                         sodium_base64_VARIANT_ORIGINAL);
    return failed ? STR("") : (Str){ (const char *)bytes, size };
}
