#include "rehearse/wording.h"

#include "base/buffer.h"

const char *wording_count(Arena *arena, int64_t count)
{
    const Str digits = str_from_int(arena, count);
    Buffer text = { .arena = arena };
    for (size_t i = 0; i < digits.len; i++)
        buffer_printf(&text, "%s%c", i && (digits.len - i) % 3 == 0 ? "," : "", digits.ptr[i]);
    return text.ptr;
}

static const char *rounded(Arena *arena, double value, const char *unit)
{
    const bool needs_tenths = value < 10 && value != (int)value;
    return arena_printf(arena, "%.*f%s", needs_tenths, value, unit);
}

const char *wording_duration(Arena *arena, int64_t duration_us)
{
    const double ms = (double)duration_us / 1000;
    return ms < 1000 ? rounded(arena, ms, " ms") : rounded(arena, ms / 1000, " s");
}

const char *wording_bandwidth(Arena *arena, int64_t bytes_per_second)
{
    return rounded(arena, (double)bytes_per_second * 8 / 1e6, " Mbit/s");
}

const char *wording_share(Arena *arena, int64_t part, int64_t whole)
{
    return rounded(arena, whole ? 100 * (double)part / (double)whole : 0, "%");
}
