#include "limits/period.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int64_t length_ms;
} units[] = { { "d", DAY_MS }, { "h", HOUR_MS }, { "m", MINUTE_MS }, { "s", SECOND_MS } };

/* Digits with at most one point among them. */
static bool parse_decimal(Str text, double *value)
{
    char *end;
    *value = strtod(text.ptr, &end);
    return text.len && strspn(text.ptr, "0123456789.") >= text.len && end == text.ptr + text.len;
}

static bool keep_in_range(double length_ms, int64_t *period_ms)
{
    if (length_ms < 1 || length_ms > (double)PERIOD_MS_MAX)
        return false;
    *period_ms = llround(length_ms);
    return true;
}

bool period_parse(const char *text, int64_t *period_ms)
{
    const size_t len = strlen(text);
    double count;
    if (len == 0 || !parse_decimal((Str){ text, len - 1 }, &count))
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text[len - 1] == units[i].name[0])
            return keep_in_range(count * (double)units[i].length_ms, period_ms);
    }
    return false;
}

bool period_parse_timespan(const char *text, int64_t *period_ms)
{
    Str rest = str_of(text);
    int64_t days = 0, hours = 0, minutes = 0;
    double seconds = 0;
    if (!str_to_int(rest, &days)) {
        Str first = str_cut(&rest, ':');
        if (memchr(first.ptr, '.', first.len) && !str_to_int(str_cut(&first, '.'), &days))
            return false;
        if (!str_to_int(first, &hours) || !str_to_int(str_cut(&rest, ':'), &minutes) ||
            (rest.len && !parse_decimal(rest, &seconds)))
            return false;
    }
    const double total_minutes = ((double)days * 24 + (double)hours) * 60 + (double)minutes;
    return hours < 24 && minutes < 60 && seconds < 60 &&
           keep_in_range((total_minutes * 60 + seconds) * SECOND_MS, period_ms);
}

const char *period_format(Arena *arena, int64_t period_ms)
{
    Buffer text = { .arena = arena };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (period_ms >= units[i].length_ms)
            buffer_printf(&text, "%" PRId64 "%s", period_ms / units[i].length_ms, units[i].name);
        period_ms %= units[i].length_ms;
    }
    if (period_ms)
        buffer_printf(&text, "%" PRId64 "ms", period_ms);
    return buffer_str(&text).ptr;
}
