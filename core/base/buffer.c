#include "base/buffer.h"

enum { CAPACITY_MIN = 128 };

void *buffer_extend(Buffer *buffer, size_t size)
{
    const size_t needed = buffer->len + size + 1;
    if (needed > buffer->capacity) {
        const size_t doubled = buffer->capacity ? buffer->capacity * 2 : CAPACITY_MIN;
        buffer->capacity = needed > doubled ? needed : doubled;
        char *larger = arena_alloc(buffer->arena, buffer->capacity);
        buffer->ptr = buffer->len ? memcpy(larger, buffer->ptr, buffer->len) : larger;
    }
    char *added = buffer->ptr + buffer->len;
    buffer->len += size;
    buffer->ptr[buffer->len] = '\0';
    return added;
}

void buffer_add(Buffer *buffer, Str bytes)
{
    if (bytes.len)
        memcpy(buffer_extend(buffer, bytes.len), bytes.ptr, bytes.len);
}

void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, str_of(text));
}

void buffer_add_int(Buffer *buffer, int64_t value)
{
    buffer_add(buffer, str_from_int(buffer->arena, value));
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add_text(buffer, arena_vprintf(buffer->arena, format, arguments));
    va_end(arguments);
}

Str buffer_str(const Buffer *buffer)
{
    return buffer->len ? (Str){ buffer->ptr, buffer->len } : STR("");
}
