#include "command.h"

#include <inttypes.h>
#include <stdio.h>

static const char introduction[] =
    "# Settings\n\n"
    "Settings stand in `DIR/" SETTINGS_FILE
    "`, as `key = value` under `[section]`, and are read at the start.\n"
    "`seckill run --set section.key=value` overrides one for that run. A path in the file counts from DIR.\n"
    "This page is the output of `seckill settings`.\n";

static const char *describe_values(Arena *arena, const SettingRow *row)
{
    static const char *const kinds[] = {
        [SETTING_BOOL] = "true or false", [SETTING_TEXT] = "text", [SETTING_PATH] = "path"
    };
    if (row->kind == SETTING_INT)
        return arena_printf(arena, "%" PRId64 " to %" PRId64, row->min, row->max);
    return kinds[row->kind];
}

static int print_settings(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const char *section = "";
    fputs(introduction, stdout);
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        if (strcmp(section, row->section) != 0)
            printf("\n## %s\n\n| Setting | Default | Values | Meaning |\n|---|---|---|---|\n",
                   section = row->section);
        printf("| `%s.%s` | %s | %s | %s |\n", row->section, row->key,
               *row->default_value ? arena_printf(arena, "`%s`", row->default_value) : "",
               describe_values(arena, row), row->meaning);
    }
    return EXIT_DONE;
}

const Command settings_command = {
    .name = "settings",
    .summary = "Describe every setting, in Markdown.",
    .run = print_settings,
};
