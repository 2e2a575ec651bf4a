/* A setting that is accepted lies within its bounds. */
#include "base/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    Settings settings = { 0 };
    Str assignment = { (const char *)bytes, size };
    if (!settings_assign(&settings, &arena, assignment)) {
        const SettingRow *row = settings_find(str_cut(&assignment, '='));
        INVARIANT(row);
        if (row->kind == SETTING_INT) {
            const int64_t *value = (const void *)((const char *)&settings + row->offset);
            INVARIANT(*value >= row->min && *value <= row->max);
        }
    }
    arena_close(&arena);
    return 0;
}
