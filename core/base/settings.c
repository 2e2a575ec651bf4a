#include "base/settings.h"

#include "base/file.h"
#include "base/text.h"

#include <ini.h>
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

enum { FILE_SIZE_MAX = 64 * 1024 };

#define AS_ROW(kind, section, key, default_value, min, max, meaning) \
    { SETTING_##kind,                                                \
      #section,                                                      \
      #key,                                                          \
      default_value,                                                 \
      min,                                                           \
      max,                                                           \
      meaning,                                                       \
      offsetof(Settings, section##_##key) },
const SettingRow setting_rows[] = { SETTING_LIST(AS_ROW) };
const size_t setting_row_count = COUNT_OF(setting_rows);

static bool is_word(Str given, const char *word)
{
    return given.len == strlen(word) && strncasecmp(given.ptr, word, given.len) == 0;
}

const SettingRow *settings_find(Str name)
{
    const Str section = str_cut(&name, '.');
    for (size_t i = 0; i < setting_row_count; i++) {
        if (is_word(section, setting_rows[i].section) && is_word(name, setting_rows[i].key))
            return &setting_rows[i];
    }
    return NULL;
}

static bool parse_bool(Str value, bool *result)
{
    static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(value, words[i])) {
            *result = i % 2;
            return true;
        }
    }
    return false;
}

/* NULL, or what the value must be. */
static const char *store_value(Settings *settings, Arena *arena, const SettingRow *row, Str value)
{
    void *member = (char *)settings + row->offset;
    if (row->kind == SETTING_BOOL)
        return parse_bool(value, member) ? NULL : "true or false";
    if (row->kind == SETTING_INT) {
        int64_t *number = member;
        if (str_to_int(value, number) && *number >= row->min && *number <= row->max)
            return NULL;
        return arena_printf(arena, "a whole number from %" PRId64 " to %" PRId64, row->min,
                            row->max);
    }
    const char *text = *(const char **)member = arena_copy(arena, value.ptr, value.len);
    return text_length(value) < 0 || text_has_controls(text, false) ? "one line of UTF-8" : NULL;
}

const char *settings_assign(Settings *settings, Arena *arena, Str assignment)
{
    if (!memchr(assignment.ptr, '=', assignment.len))
        return arena_printf(arena, "%.*s needs a value: section.key=value", (int)assignment.len,
                            assignment.ptr);
    const Str name = str_cut(&assignment, '=');
    const SettingRow *row = settings_find(name);
    if (!row)
        return arena_printf(arena, "there is no setting %.*s", (int)name.len, name.ptr);
    const char *wanted = store_value(settings, arena, row, assignment);
    return wanted ? arena_printf(arena, "%s.%s must be %s", row->section, row->key, wanted) : NULL;
}

typedef struct {
    Settings *settings;
    Arena *arena;
    const char *problem;
} Reading;

static int take_line(void *context, const char *section, const char *key, const char *value)
{
    Reading *reading = context;
    Str bare = str_of(value);
    if (bare.len >= 2 && (value[0] == '"' || value[0] == '\'') && value[bare.len - 1] == value[0])
        bare = (Str){ value + 1, bare.len - 2 };

    /* A key may carry its own section, as --set spells it. */
    const bool dotted = strchr(key, '.') != NULL;
    const char *assignment = arena_printf(reading->arena, "%s%s%s=%.*s", dotted ? "" : section,
                                          dotted ? "" : ".", key, (int)bare.len, bare.ptr);
    if (!reading->problem)
        reading->problem = settings_assign(reading->settings, reading->arena, str_of(assignment));
    return reading->problem == NULL;
}

const char *settings_read(Settings *settings, Arena *arena)
{
    for (size_t i = 0; i < setting_row_count; i++) {
        const SettingRow *row = &setting_rows[i];
        INVARIANT(store_value(settings, arena, row, str_of(row->default_value)) == NULL);
    }
    if (access(SETTINGS_FILE, F_OK) != 0)
        return NULL;

    Str content;
    const char *problem = file_read(arena, SETTINGS_FILE, FILE_SIZE_MAX, &content);
    if (problem)
        return problem;
    if (text_length(content) < 0)
        return SETTINGS_FILE " is not UTF-8 text";

    ini_allow_multiline = false;
    ini_max_line = FILE_SIZE_MAX;
    Reading reading = { settings, arena, NULL };
    const int line = ini_parse_string(content.ptr, take_line, &reading);
    if (line == 0)
        return NULL;
    return arena_printf(arena, SETTINGS_FILE " line %d: %s", line,
                        reading.problem ? reading.problem : "expected [section] or key = value");
}

const char *settings_load(Settings *settings, Arena *arena)
{
    const char *problem = settings_read(settings, arena);
    Str lines = STR("");
    if (!problem && access(OVERRIDES_FILE, F_OK) == 0)
        problem = file_read(arena, OVERRIDES_FILE, FILE_SIZE_MAX, &lines);
    while (!problem && lines.len)
        problem = settings_assign(settings, arena, str_cut(&lines, '\n'));
    return problem;
}

const char *settings_public_url(const Settings *settings, Arena *arena)
{
    const Str url = str_of(settings->shop_public_url);
    if (url.len)
        return arena_copy(arena, url.ptr, url.len - (url.ptr[url.len - 1] == '/'));

    const char *address = settings->nginx_address;
    if (strcmp(address, "0.0.0.0") == 0 || strcmp(address, "::") == 0)
        address = "127.0.0.1";
    return arena_printf(arena, strchr(address, ':') ? "http://[%s]:%" PRId64 : "http://%s:%" PRId64,
                        address, settings->nginx_port);
}
