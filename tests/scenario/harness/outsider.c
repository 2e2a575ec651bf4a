#include "outsider.h"

#include "scenario.h"

#include <json-c/json.h>

Shop outsider_start(const char *const *words)
{
    Program *program = program_start((Launch){ program_arguments(ARGUMENTS("node"), words) });
    WAIT_UNTIL(strchr(file_text(program->out_path), '\n') || program_has_ended(program));
    cr_assert_not(program->ended, "%s did not start: %s", words[0], file_text(program->err_path));
    const char *line = file_text(program->out_path);
    return (Shop){ .url = text("%.*s", (int)strcspn(line, "\n"), line) };
}

static void add_setting(ShopOptions *options, size_t *count, const char *setting)
{
    cr_assert_lt(*count, SHOP_SETTINGS_MAX);
    options->settings[(*count)++] = setting;
}

ShopOptions outsider_options(Response wanted, const char *const *more)
{
    ShopOptions options = { 0 };
    size_t count = 0;
    json_object_object_foreach (wanted.json, key, value)
        add_setting(&options, &count, text("%s=%s", key, json_object_get_string(value)));
    for (; more && *more; more++)
        add_setting(&options, &count, *more);
    return options;
}
