/* A chart over the time of a play. Only the plot is SVG, so its labels stay legible on a phone. */
#pragma once

#include "base/buffer.h"

enum { SERIES_MAX = 8 };

typedef struct {
    const char *name, *colour;
    int64_t *values; /* One for each period. */
    bool is_dashed;
} Series;

typedef struct {
    const char *title, *caption;
    Series series[SERIES_MAX]; /* Up to the first without a name. */
    bool is_stacked;
    int64_t unit; /* The axis has round numbers of these. */
    const char *(*format)(Arena *arena, int64_t value);
} Chart;

typedef struct {
    size_t period_count;
    int64_t period_us, opens_us;
} TimeAxis;

void chart_write(Buffer *html, const Chart *chart, TimeAxis time);
