/* Little-endian integers of 1 to 8 bytes, as Lua's `struct` reads and writes them. */
#pragma once

#include "base/buffer.h"

static inline void pack_int(Buffer *buffer, int64_t value, size_t size)
{
    unsigned char *bytes = buffer_extend(buffer, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)((uint64_t)value >> (8 * i));
}

/* Takes an unsigned integer off the front. The caller has checked the length. */
static inline int64_t unpack_int(Str *rest, size_t size)
{
    INVARIANT(rest->len >= size);
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)(unsigned char)rest->ptr[i] << (8 * i);
    *rest = (Str){ rest->ptr + size, rest->len - size };
    return (int64_t)value;
}
