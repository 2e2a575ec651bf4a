/* Writes CSV for Excel. Each cell is followed by a comma, which the end of its row replaces. */
#pragma once

#include "base/buffer.h"

/* The byte-order mark, without which Excel does not read UTF-8. */
void sheet_begin(Buffer *csv);

/* Any text, which stays text. NULL is an empty cell. */
void sheet_add_text(Buffer *csv, const char *text);

/* `value` is not negative, and its last `decimals` digits go after the point. */
void sheet_add_number(Buffer *csv, int64_t value, int decimals);

/* In UTC, to the second. */
void sheet_add_time(Buffer *csv, int64_t instant_ms);

void sheet_end_row(Buffer *csv);
