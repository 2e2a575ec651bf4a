#include "base/clock.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

#define YEAR_10000_MS INT64_C(253402300800000)

static int64_t read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}

int64_t clock_now_ms(void)
{
    return read_ms(CLOCK_REALTIME);
}

int64_t clock_steady_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

void clock_sleep_ms(int64_t duration_ms)
{
    nanosleep(&(struct timespec){ duration_ms / SECOND_MS, duration_ms % SECOND_MS * 1000000 },
              NULL);
}

TimeText clock_format(int64_t instant_ms)
{
    const time_t seconds = instant_ms / SECOND_MS;
    const int fraction_ms = (int)(instant_ms % SECOND_MS);
    struct tm utc;
    TimeText time;
    const size_t length =
        strftime(time.text, sizeof time.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &utc));
    if (fraction_ms)
        snprintf(time.text + length - 1, sizeof time.text - length, ".%03dZ", fraction_ms);
    return time;
}

/* In `shape`, 9 is any digit; other characters stand for themselves, in either case. */
static bool has_shape(Str text, const char *shape)
{
    if (text.len != strlen(shape))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        const int found = (unsigned char)text.ptr[i];
        if (shape[i] == '9' ? !isdigit(found) : toupper(found) != shape[i])
            return false;
    }
    return true;
}

static int number_at(Str text, size_t start, size_t length)
{
    int64_t value = 0;
    str_to_int((Str){ text.ptr + start, length }, &value);
    return (int)value;
}

static bool parse_offset(Str zone, int64_t *offset_ms)
{
    *offset_ms = 0;
    if (has_shape(zone, "Z"))
        return true;
    if (!has_shape(zone, "+99:99") && !has_shape(zone, "-99:99"))
        return false;
    const int hours = number_at(zone, 1, 2), minutes = number_at(zone, 4, 2);
    *offset_ms = (zone.ptr[0] == '-' ? -1 : 1) * (hours * HOUR_MS + minutes * MINUTE_MS);
    return hours < 24 && minutes < 60;
}

bool clock_parse(Str text, int64_t *instant_ms)
{
    size_t at = sizeof "2000-01-01T00:00:00" - 1;
    if (text.len <= at || !has_shape((Str){ text.ptr, at }, "9999-99-99T99:99:99"))
        return false;

    int64_t fraction_ms = 0;
    if (text.ptr[at] == '.') {
        const size_t first = ++at;
        for (int64_t worth = 100; at < text.len && isdigit((unsigned char)text.ptr[at]);
             worth /= 10)
            fraction_ms += (text.ptr[at++] - '0') * worth;
        if (at == first)
            return false;
    }
    int64_t offset_ms;
    if (!parse_offset((Str){ text.ptr + at, text.len - at }, &offset_ms))
        return false;

    const struct tm given = {
        .tm_year = number_at(text, 0, 4) - 1900,
        .tm_mon = number_at(text, 5, 2) - 1,
        .tm_mday = number_at(text, 8, 2),
        .tm_hour = number_at(text, 11, 2),
        .tm_min = number_at(text, 14, 2),
        .tm_sec = number_at(text, 17, 2),
    };
    /* timegm carries 30 February over into March; a date that it changes does not exist. */
    struct tm carried = given;
    const int64_t parsed_ms = timegm(&carried) * SECOND_MS + fraction_ms - offset_ms;
    const bool exists = carried.tm_mon == given.tm_mon && carried.tm_mday == given.tm_mday &&
                        carried.tm_hour == given.tm_hour && carried.tm_min == given.tm_min;
    if (!exists || parsed_ms <= 0 || parsed_ms >= YEAR_10000_MS)
        return false;
    *instant_ms = parsed_ms;
    return true;
}
