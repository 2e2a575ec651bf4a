/* An invite list gives a problem, or names that are text. */
#include "sheet/name_list.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    Sheet names;
    if (!name_list_read(&arena, (Str){ (const char *)bytes, size }, "utf-8", &names).code) {
        for (size_t i = 0; i < names.count; i++)
            INVARIANT(text_length(str_of(names.rows[i].cells[0])) > 0);
    }
    arena_close(&arena);
    return 0;
}
