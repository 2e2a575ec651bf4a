/* A time that parses must survive being written and parsed again. */
#include "base/clock.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int64_t instant_ms = 0, again_ms = 0;
    if (clock_parse((Str){ (const char *)bytes, size }, &instant_ms)) {
        const TimeText written = clock_format(instant_ms);
        INVARIANT(clock_parse(str_of(written.text), &again_ms) && again_ms == instant_ms);
    }
    return 0;
}
