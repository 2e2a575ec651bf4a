/* Instants are milliseconds since 1970, UTC. Zero stands for "none". */
#pragma once

#include "base/str.h"

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

typedef struct {
    char text[64];
} TimeText;

int64_t clock_now_ms(void);

/* For deadlines inside one process: never steps. */
int64_t clock_steady_ms(void);

void clock_sleep_ms(int64_t duration_ms);

/* RFC 3339 in UTC, with milliseconds unless they are zero. */
TimeText clock_format(int64_t instant_ms);

/* RFC 3339 with an offset, from 1970 to 9999. */
bool clock_parse(Str text, int64_t *instant_ms);
