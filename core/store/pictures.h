/*
 * Pictures, named by the hash of their bytes. SQL is the record; the folder `pictures` holds the
 * copies that nginx serves. Calls that write need a transaction.
 */
#pragma once

#include "store/store.h"

enum { PICTURES_PER_PRODUCT = 10 };

typedef struct {
    const char *name;
    Str webp;
} Picture;

Picture picture_of(Arena *arena, Str webp);

/* NULL for a NULL name. */
const char *picture_url(Arena *arena, const char *name);

MUST_CHECK Error picture_load(Store *store, Str name, Picture *picture);

/* Rows of `name`, the cover first. */
Rows pictures_of_product(Store *store, int64_t product_id);

/* Adding one that the product has changes nothing. */
MUST_CHECK Error picture_attach(Store *store, int64_t product_id, const Picture *picture);
MUST_CHECK Error picture_detach(Store *store, int64_t product_id, Str name);

/* NULL removes the logo. */
MUST_CHECK Error picture_set_logo(Store *store, const Picture *picture);

/* Outside a transaction: writes the copy for nginx. A failure is only logged, since SQL has it. */
void picture_cache(Store *store, const Picture *picture);
