/* What a browser fetches to show each page, read from the pages that the scratch shop serves. */
#pragma once

#include "base/str.h"

/* In the order in which a buyer meets them. */
typedef enum { VISIT_SALE, VISIT_SIGN_IN, VISIT_ORDER, VISIT_COUNT } VisitKind;

typedef struct {
    const char *const *paths;
    size_t count;
} Visit;

/* The later pages leave out the files that the sale's page has put in the browser's cache. */
MUST_CHECK const char *visits_read(Arena *arena, int64_t sale_id, Visit visits[VISIT_COUNT]);
