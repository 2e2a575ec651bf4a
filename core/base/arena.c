#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE_SIZE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(bytes, size) ((void)(bytes), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(bytes, size) ((void)(bytes), (void)(size))
enum { RED_ZONE_SIZE = 0 };
#endif

enum { BLOCK_SIZE = 96 * 1024 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static ArenaBlock *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = malloc(sizeof *block + size);
    INVARIANT(block != NULL);
    *block = (ArenaBlock){ .older = arena->newest, .size = size };
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return arena->newest = block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    const size_t align = alignof(max_align_t);
    const size_t taken = (size + RED_ZONE_SIZE + align - 1) / align * align;

    ArenaBlock *block = arena->newest;
    if (!block || taken > block->size - block->used)
        block = add_block(arena, taken > BLOCK_SIZE ? taken : BLOCK_SIZE);

    char *bytes = block->bytes + block->used;
    block->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return memset(bytes, 0, size);
}

char *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    char *copy = arena_alloc(arena, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char short_text[256];
    const int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    INVARIANT(length >= 0);

    char *text = arena_alloc(arena, (size_t)length + 1);
    if ((size_t)length < sizeof short_text)
        memcpy(text, short_text, (size_t)length);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void drop_block(Arena *arena)
{
    ArenaBlock *block = arena->newest;
    arena->newest = block->older;
    free(block);
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){ arena->newest, arena->newest ? arena->newest->used : 0 };
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->newest != mark.block)
        drop_block(arena);
    if (mark.block) {
        mark.block->used = mark.used;
        ASAN_POISON_MEMORY_REGION(mark.block->bytes + mark.used, mark.block->size - mark.used);
    }
}

void arena_reset(Arena *arena)
{
    ArenaBlock *oldest = arena->newest;
    while (oldest && oldest->older)
        oldest = oldest->older;
    arena_rewind(arena, (ArenaMark){ oldest && oldest->size == BLOCK_SIZE ? oldest : NULL, 0 });
}

void arena_close(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){ NULL, 0 });
}
