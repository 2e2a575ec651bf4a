/* Memory that lives as long as one request or batch. Its users never free; the loop resets it. */
#pragma once

#include "base/invariant.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* A zeroed Arena is empty and ready. */
typedef struct {
    ArenaBlock *newest;
} Arena;

/* Zeroed bytes, valid until the next reset. Never NULL: inputs are bounded before they come. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

/* A copy with a terminator after it. */
char *arena_copy(Arena *arena, const void *bytes, size_t size);

char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments);

/* For long loops: a rewind ends all that was allocated, or has grown, since the mark. */
typedef struct {
    ArenaBlock *block;
    size_t used;
} ArenaMark;

ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);

/* Ends every allocation, and keeps one block for the next round. */
void arena_reset(Arena *arena);
void arena_close(Arena *arena);
