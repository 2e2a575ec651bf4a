/* Reads named columns from CSV as people save it: any separator, under a title, with gaps. */
#pragma once

#include "base/buffer.h"

enum { SHEET_COLUMNS_MAX = 4 };

typedef struct {
    /*
     * For each column, its headings with spaces between them, in lower case and with letters and
     * digits only. Messages use the first. NULL after the last column.
     */
    const char *headings[SHEET_COLUMNS_MAX + 1];
    size_t rows_max;
} SheetForm;

typedef struct {
    int64_t number;                       /* As a spreadsheet shows it. */
    const char *cells[SHEET_COLUMNS_MAX]; /* In the form's order. Trimmed, and never NULL. */
    bool overflows; /* It has more cells than the header, so they may have shifted. */
} SheetRow;

typedef struct {
    const SheetRow *rows; /* Those below the header that have anything in the form's columns. */
    size_t count;
    bool is_too_long; /* Tells that problem from the others. */
    Str headless;     /* Where the problem is that no row is a header: the file, in UTF-8. */
    Buffer titles;    /* Of const char *: the lines above a header of one column. */
} Sheet;

/* `charset` is a name that iconv knows. NULL, or a problem that names the cause. */
MUST_CHECK const char *sheet_read(Arena *arena, Str file, const char *charset,
                                  const SheetForm *form, Sheet *sheet);
