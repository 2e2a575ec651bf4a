/* Lists: `{"items": [...], "next": CURSOR or null}`. A cursor is the last item's sort key. */
#pragma once

#include "request.h"

/* Ask the store for PAGE_ROWS: the extra row tells whether there is a next page. */
enum { PAGE_SIZE = 50, PAGE_ROWS = PAGE_SIZE + 1, CURSOR_PARTS = 2 };

typedef struct {
    int64_t parts[CURSOR_PARTS];
} Cursor;

/* Without `?cursor=`, each part is INT64_MAX. */
MUST_CHECK Error page_cursor(const Request *request, Cursor *cursor);

/* Starts the reply, up to its first item. */
Buffer *page_begin(Request *request);

/* `last` is the cursor of the last item shown; NULL if there are no more. */
void page_end(Request *request, const Cursor *last);

typedef void (*EmitRow)(Request *request, Buffer *json, Row row);

/* A whole reply from rows sorted by `id`, highest first. `emit` writes one row's members. */
void page_of_rows(Request *request, Rows rows, EmitRow emit);
