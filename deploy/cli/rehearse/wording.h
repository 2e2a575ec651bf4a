/* Figures for people to read. */
#pragma once

#include "base/str.h"

/* 50,000 */
const char *wording_count(Arena *arena, int64_t count);

/* 0.4 ms, 120 ms, 2.5 s */
const char *wording_duration(Arena *arena, int64_t duration_us);

/* 0.6 Mbit/s, 340 Mbit/s */
const char *wording_bandwidth(Arena *arena, int64_t bytes_per_second);

/* 0.1%, 18% */
const char *wording_share(Arena *arena, int64_t part, int64_t whole);
