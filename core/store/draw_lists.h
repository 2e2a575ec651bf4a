/* A draw's long lists of numbers. Each is written once, in chunks, and never changes. */
#pragma once

#include "store/store.h"

enum { CHUNK_ITEMS = 200 };

typedef enum {
    LIST_TICKETS, /* In the order of entry. */
    LIST_ORDER,   /* The same tickets, as drawn. */
    LIST_PLACES,  /* By the number of an entrant's claim: the place in its option's line. */
    LIST_LINES,   /* And on, one for each option: by place, the number of the claim. */
} DrawList;

static inline DrawList draw_list_of_line(int64_t option)
{
    return (DrawList)(LIST_LINES + option - 1);
}

typedef struct {
    uint64_t items[CHUNK_ITEMS];
    size_t count;
} Chunk;

/* Does nothing where the chunk is there already: every worker computes the same. */
void draw_lists_put(Store *store, int64_t sale_id, DrawList list, int64_t number,
                    const Chunk *chunk);

/* Chunks count from 0. After the last comes an empty one. */
void draw_lists_get(Store *store, int64_t sale_id, DrawList list, int64_t number, Chunk *chunk);

/* 0 where there is no such item. */
uint64_t draw_lists_item(Store *store, int64_t sale_id, DrawList list, int64_t index);
