/* A merchant's file of carriers and tracking numbers, with all that the file alone shows wrong. */
#pragma once

#include "shop/error.h"

enum { SHIPPING_ROWS_MAX = 50000 };

typedef struct {
    int64_t number;
    const char *order, *carrier, *tracking;
    bool skipped; /* It asks for nothing new: it is left blank, or repeats another. */
    Error error;
} ShippingRow;

typedef struct {
    ShippingRow *rows;
    size_t count;
} ShippingList;

/* `length_max` is that of a carrier and of a tracking number. */
MUST_CHECK Error shipping_list_read(Arena *arena, Str file, const char *charset, int length_max,
                                    ShippingList *list);
