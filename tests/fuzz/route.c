/* A path finds a route only in its one spelling, so that no other escapes a frequency rule. */
#include "base/arena.h"
#include "base/str.h"

#include "../../fcgi/route.c" // NOLINT(bugprone-suspicious-include)

#include <inttypes.h>

const Route sample_routes[] = { { GET, "/api/:id/of/:name", SHOP }, { 0 } };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Str path = { (const char *)bytes, size };
    PathValues values;
    if (route_find(SHOP, "GET", path, &values)) {
        const Str start = str_of(arena_printf(&arena, "/api/%" PRId64 "/of/", values.id));
        INVARIANT(values.id > 0 && values.name.len &&
                  !memchr(values.name.ptr, '/', values.name.len));
        INVARIANT(str_starts_with(path, start) && size == start.len + values.name.len);
    }
    arena_close(&arena);
    return 0;
}
