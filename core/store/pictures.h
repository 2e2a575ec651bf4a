/*
 * Pictures, named by the hash of their bytes. SQL is the record; PICTURES_FOLDER holds the
 * copies that nginx serves. Calls that write need a transaction.
 */
#pragma once

#include "store/store.h"

#define PICTURES_FOLDER "pictures"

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

/* Deletes the copy in this host's folder if SQL no longer has the picture. */
MUST_CHECK Error picture_sweep(Store *store, const char *file_name);

/* Outside a transaction: writes the copy for nginx. A failure is only logged, since SQL has it. */
void picture_cache(Store *store, const Picture *picture);
