/* Bytes that grow inside an arena. Start one as `Buffer buffer = { .arena = arena }`. */
#pragma once

#include "base/str.h"

typedef struct {
    Arena *arena;
    char *ptr;
    size_t len, capacity;
} Buffer;

/* Makes the buffer `size` bytes longer, and returns the new bytes. Earlier pointers may move. */
void *buffer_extend(Buffer *buffer, size_t size);

void buffer_add(Buffer *buffer, Str bytes);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_int(Buffer *buffer, int64_t value);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Terminated, so `.ptr` is also a C string. */
Str buffer_str(const Buffer *buffer);

/* A buffer doubles as a growing array of one type. */
#define BUFFER_PUSH(buffer, Type) ((Type *)buffer_extend(buffer, sizeof(Type)))
#define BUFFER_ITEMS(buffer, Type) ((Type *)(void *)(buffer)->ptr)
#define BUFFER_COUNT(buffer, Type) ((buffer)->len / sizeof(Type))
