#include "backup/settings_edit.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { FILE_SIZE_MAX = 64 * 1024 };

const char *setting_text(Arena *arena, const Settings *settings, const SettingRow *row)
{
    const void *member = (const char *)settings + row->offset;
    if (row->kind == SETTING_BOOL)
        return *(const bool *)member ? "true" : "false";
    return row->kind == SETTING_INT ? str_from_int(arena, *(const int64_t *)member).ptr
                                    : *(const char *const *)member;
}

static const char *text_before(Arena *arena, const char *text, const char *ends)
{
    return text_trim(arena, arena_copy(arena, text, strcspn(text, ends)));
}

/* Follows `*section`, and returns the setting that the line sets, if any. */
static const SettingRow *setting_of(Arena *arena, Str line, const char **section)
{
    const char *text = text_trim(arena, arena_copy(arena, line.ptr, line.len));
    if (*text == '[') {
        *section = text_before(arena, text + 1, "]");
        return NULL;
    }
    const char *key = text_before(arena, text, "=:");
    return settings_find(
        str_of(strchr(key, '.') ? key : arena_printf(arena, "%s.%s", *section, key)));
}

Error settings_edit(Arena *arena, const SettingRow *row, const char *value)
{
    INVARIANT(row != NULL);
    Str lines = STR("");
    if (access(SETTINGS_FILE, F_OK) == 0)
        TRY(fail_if(file_read(arena, SETTINGS_FILE, FILE_SIZE_MAX, &lines), ERR_UNAVAILABLE));
    if (str_starts_with(lines, STR(BYTE_ORDER_MARK)))
        lines = str_of(lines.ptr + strlen(BYTE_ORDER_MARK));

    Buffer edited = { .arena = arena };
    for (const char *section = ""; lines.len;) {
        const Str line = str_cut(&lines, '\n');
        buffer_printf(&edited, "%s%.*s\n", setting_of(arena, line, &section) == row ? "#" : "",
                      (int)line.len, line.ptr);
    }
    if (value)
        buffer_printf(&edited, "\n[%s]\n%s = %s\n", row->section, row->key, value);
    TRY(fail_if(file_write(arena, SETTINGS_FILE, buffer_str(&edited), 0600), ERR_UNAVAILABLE));

    Settings settings;
    TRY(fail_if(settings_read(&settings, arena), ERR_BAD_INPUT));
    if (strcmp(setting_text(arena, &settings, row), value ? value : row->default_value) != 0)
        return failf(arena, ERR_BAD_INPUT, "cannot change %s.%s in " SETTINGS_FILE, row->section,
                     row->key);
    return OK;
}
