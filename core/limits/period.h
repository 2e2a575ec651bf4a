/* Lengths of time, as rule files spell them. */
#pragma once

#include "base/clock.h"

#define PERIOD_MS_MAX (36500 * DAY_MS)

/* A decimal number and one of s, m, h, d. From 1 ms to PERIOD_MS_MAX. */
bool period_parse(const char *text, int64_t *period_ms);

/* A .NET TimeSpan: `days` or `[days.]hh:mm[:ss[.fraction]]`. The same range. */
bool period_parse_timespan(const char *text, int64_t *period_ms);

/* 90,000 gives `1m30s`. */
const char *period_format(Arena *arena, int64_t period_ms);
