/* The shop's look and legal texts, which an admin sets. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *name, *colour, *footer;
    const char *logo;            /* A picture's name, or NULL. */
    const char *terms, *privacy; /* Markdown. */
} Storefront;

Storefront storefront_load(Store *store);

/* In a transaction. A NULL text stays as it is, and so does the logo: see picture_set_logo. */
MUST_CHECK Error storefront_change(Store *store, const Storefront *changes);
