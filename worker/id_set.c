#include "id_set.h"

#include "shop/ids.h"

#include <stdlib.h>

static void grow(IdSet *set)
{
    const size_t capacity = set->capacity ? set->capacity * 2 : 64;
    int64_t *ring = malloc(capacity * sizeof *ring);
    if (!set->present)
        set->present = calloc(PRODUCT_ID_MAX / 8 + 1, 1);
    INVARIANT(ring != NULL && set->present != NULL);
    for (size_t i = 0; i < set->count; i++)
        ring[i] = set->ring[(set->first + i) % set->capacity];
    free(set->ring);
    *set = (IdSet){ ring, 0, set->count, capacity, set->present };
}

void id_set_add(IdSet *set, int64_t product_id)
{
    if (product_id < 1 || product_id > PRODUCT_ID_MAX)
        return;
    if (set->count == set->capacity)
        grow(set);
    const unsigned char bit = 1 << product_id % 8;
    if (set->present[product_id / 8] & bit)
        return;
    set->present[product_id / 8] |= bit;
    set->ring[(set->first + set->count++) % set->capacity] = product_id;
}

int64_t id_set_take(IdSet *set)
{
    INVARIANT(set->count > 0);
    const int64_t product_id = set->ring[set->first];
    set->first = (set->first + 1) % set->capacity;
    set->count--;
    set->present[product_id / 8] &= (unsigned char)~(1 << product_id % 8);
    return product_id;
}

void id_set_close(IdSet *set)
{
    free(set->ring);
    free(set->present);
}
