/* A list of peers has at most one range for each two of its bytes. */
#include "limits/peers.h"
#include "base/text.h"
#include "limits/address.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (text_length((Str){ (const char *)bytes, size }) < 0)
        return 0; /* No setting is such a text. */
    Arena arena = { 0 };
    Peers peers;
    if (!peers_parse(&peers, &arena, arena_copy(&arena, bytes, size)))
        INVARIANT(2 * BUFFER_COUNT(&peers.ranges, AddressRange) <= size);
    arena_close(&arena);
    return 0;
}
