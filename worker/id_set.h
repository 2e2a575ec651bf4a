/* Ids that wait their turn: first in, first out, and each at most once. A zeroed set is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t *ring;
    size_t first, count, capacity;
    unsigned char *present; /* One bit for each product id. */
} IdSet;

/* Ignores what is not a product's id. */
void id_set_add(IdSet *set, int64_t product_id);

/* The set must not be empty. */
int64_t id_set_take(IdSet *set);

void id_set_close(IdSet *set);
