/* A list entry that parses holds sound claims, and so does what is left of it after the first. */
#include "shop/claim.h"
#include "shop/sale.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Entry entry, rest;
    if (!entry_parse((Str){ (const char *)bytes, size }, &entry))
        return 0;
    for (size_t i = 0; i < entry.count; i++) {
        const Claim claim = entry_claim(&entry, i);
        INVARIANT(claim.quantity > 0 && claim.option > 0 && claim.option <= OPTIONS_MAX);
    }
    if (entry.count > 1) {
        Arena arena = { 0 };
        INVARIANT(entry_parse(entry_pack_rest(&arena, &entry, 1), &rest));
        INVARIANT(rest.count == entry.count - 1 && rest.first.number == entry.first.number + 1);
        arena_close(&arena);
    }
    return 0;
}
