/* Different buyers who hold units of one sale, and share an address or a phone number. */
#pragma once

#include "store/order_lists.h"

enum { DUPLICATE_GROUPS_MAX = 100, DUPLICATE_ORDERS_MAX = 100 };

typedef struct {
    const char *kind;  /* "address" or "phone" */
    const char *value; /* As one of them typed it. */
    OrderList orders;
} DuplicateGroup;

typedef struct {
    DuplicateGroup *groups;
    size_t count;
} Duplicates;

/* The groups with the most buyers first. Needs a snapshot. */
Duplicates duplicates_of_sale(Store *store, int64_t sale_id);
