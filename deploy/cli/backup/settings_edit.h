/* Changes one setting in the settings file, and leaves the operator's other lines as they are. */
#pragma once

#include "base/settings.h"
#include "shop/error.h"

/* A setting's value, as the file would spell it. */
const char *setting_text(Arena *arena, const Settings *settings, const SettingRow *row);

/* Turns the lines that set `row` into comments. Then sets `value`, unless it is NULL. */
MUST_CHECK Error settings_edit(Arena *arena, const SettingRow *row, const char *value);
