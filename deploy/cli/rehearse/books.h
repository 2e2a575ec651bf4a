/* The scratch shop's records, before and after the play. Each call returns NULL, or the problem. */
#pragma once

#include "rehearse/script.h"

typedef struct {
    int64_t paid_orders;
    int64_t audit_differences; /* Each has been printed. */
} Books;

/* Makes the accounts and the sale, and sets the moment at which the play begins. */
MUST_CHECK const char *books_prepare(Arena *arena, const Script *script, Scene *scene);

MUST_CHECK const char *books_audit(Arena *arena, const Scene *scene, Books *books);
