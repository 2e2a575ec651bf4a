/*
 * Settings come from three places, each overriding the one before: the defaults, `seckill.ini`,
 * and `run/overrides`, where `seckill run` leaves its --set lines for every other process.
 * Paths are relative to the shop's folder, which is each process's working directory.
 */
#pragma once

#include "base/setting_list.h"
#include "base/str.h"

#define SETTINGS_FILE "seckill.ini"
#define OVERRIDES_FILE "run/overrides"

typedef enum { SETTING_INT, SETTING_BOOL, SETTING_TEXT, SETTING_PATH } SettingKind;

typedef int64_t SettingINT;
typedef bool SettingBOOL;
typedef const char *SettingTEXT; /* Never NULL; "" where unset. */
typedef const char *SettingPATH;

#define AS_MEMBER(kind, section, key, ...) Setting##kind section##_##key;
typedef struct {
    SETTING_LIST(AS_MEMBER)
} Settings;
#undef AS_MEMBER

typedef struct {
    SettingKind kind;
    const char *section, *key, *default_value;
    int64_t min, max;
    const char *meaning;
    size_t offset;
} SettingRow;

extern const SettingRow setting_rows[];
extern const size_t setting_row_count;

/* Each call returns NULL, or one line that names the setting at fault. Texts live in `arena`. */

/* The defaults and `seckill.ini`. */
MUST_CHECK const char *settings_read(Settings *settings, Arena *arena);

/* One `section.key=value`. */
MUST_CHECK const char *settings_assign(Settings *settings, Arena *arena, Str assignment);

/* All three places. */
MUST_CHECK const char *settings_load(Settings *settings, Arena *arena);

/* `shop.public_url`, or the address listened on; without a slash at the end. */
const char *settings_public_url(const Settings *settings, Arena *arena);

/* The row of `section.key`, or NULL. */
const SettingRow *settings_find(Str name);
