/* Checks the published record of a draw, trusting nothing in it. */
#pragma once

#include "shop/draw.h"
#include "shop/error.h"

enum { RECORD_SIZE_MAX = 512 * 1024 * 1024 };

typedef struct {
    int64_t sale_id;
    Draw draw;
    const char *commitment;
    size_t ticket_count;
} DrawRecord;

/* OK if the order in `json` is the one that its secret, tickets and public value give. */
MUST_CHECK Error draw_record_verify(Arena *arena, Str json, DrawRecord *record);
