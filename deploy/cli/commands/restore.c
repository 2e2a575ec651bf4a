#include "backup/draft.h"
#include "backup/seal.h"
#include "backup/settings_edit.h"
#include "base/file.h"
#include "base/stop.h"
#include "command.h"
#include "run/folder.h"
#include "store/backup.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define DRAFT_FOLDER ".restoring"
#define FILES_FOLDER "files"

/* These tie a shop to other hosts. The restored one must not work on the data of the old. */
static const char *const shared_servers[] = { "database.url", "redis.url", "pools.workers",
                                              "nginx.backends", "backend.listen" };

/* These stay, since a shop needs them, but a trial must not pay, refund or write to anybody. */
static const char *const outside_parties[] = { "stripe.secret_key", "wechat.merchant_id",
                                               "mail.smtp_url", "webhook.url" };

/* The database comes last: until it is there, the folder holds no shop. */
static const char *const parts[] = { FILES_FOLDER, SETTINGS_FILE, SECRET_FILE, DATABASE_FILE };

typedef struct {
    Arena *arena;
    const char *path, *dir;
    Buffer notes; /* Shown once all has gone well. */
} Restore;

/* A file outside the shop's folder is used where it is, if this machine has it too. */
static Error place_file_of_setting(Restore *restore, const Settings *settings, BackupFile file)
{
    Arena *arena = restore->arena;
    const SettingRow *row = settings_find(str_of(file.name));
    if (!row || row->kind != SETTING_PATH)
        return OK;
    const char *old_path = setting_text(arena, settings, row);
    const char *folder = arena_printf(arena, FILES_FOLDER "/%s.%s", row->section, row->key);
    const char *path = arena_printf(arena, "%s/%s", folder, basename(old_path));
    TRY(fail_if(folder_make(arena, folder), ERR_UNAVAILABLE));
    TRY(fail_if(file_write(arena, path, file.content, 0600), ERR_UNAVAILABLE));
    if (strcmp(old_path, path) == 0 || (*old_path == '/' && access(old_path, R_OK) == 0))
        return OK;
    buffer_printf(&restore->notes, "%s now names the backup's copy, %s\n", file.name, path);
    return settings_edit(arena, row, path);
}

static Error detach(Restore *restore, const Settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(shared_servers); i++) {
        const SettingRow *row = settings_find(str_of(shared_servers[i]));
        if (strcmp(setting_text(restore->arena, settings, row), row->default_value) == 0)
            continue;
        TRY(settings_edit(restore->arena, row, NULL));
        buffer_printf(&restore->notes,
                      "%s is now a comment in " SETTINGS_FILE ", so this shop stands alone\n",
                      shared_servers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(outside_parties); i++) {
        if (*setting_text(restore->arena, settings, settings_find(str_of(outside_parties[i]))))
            buffer_printf(&restore->notes, "%s is still set: remove it if this is only a trial\n",
                          outside_parties[i]);
    }
    return OK;
}

static Error unpack_here(Restore *restore)
{
    Arena *arena = restore->arena;
    Buffer unpacked = { .arena = arena };
    TRY(seal_open(arena, restore->path, DATABASE_FILE));
    TRY(backup_unpack(DATABASE_FILE, &unpacked));

    const BackupFile *files = BUFFER_ITEMS(&unpacked, BackupFile);
    const size_t count = BUFFER_COUNT(&unpacked, BackupFile);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(files[i].name, SECRET_FILE) == 0 || strcmp(files[i].name, SETTINGS_FILE) == 0)
            TRY(fail_if(file_write(arena, files[i].name, files[i].content, 0600), ERR_UNAVAILABLE));
    }
    Settings settings;
    TRY(fail_if(settings_read(&settings, arena), ERR_BAD_INPUT));
    for (size_t i = 0; i < count; i++)
        TRY(place_file_of_setting(restore, &settings, files[i]));
    return detach(restore, &settings);
}

static Error fill(Restore *restore, const char *draft)
{
    Arena *arena = restore->arena;
    TRY(fail_if(folder_make(arena, draft), ERR_UNAVAILABLE));
    if (chdir(draft) != 0)
        return fail(ERR_UNAVAILABLE, file_problem(arena, "enter", draft));
    TRY(unpack_here(restore));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (access(parts[i], F_OK) == 0)
            TRY(draft_publish(arena, parts[i], arena_printf(arena, "../%s", parts[i])));
    }
    return OK;
}

/* Holds `folder` against a second restore, until it is closed. */
static Error claim_empty(const Restore *restore, DIR *folder)
{
    Arena *arena = restore->arena;
    if (flock(dirfd(folder), LOCK_EX | LOCK_NB) != 0)
        return failf(arena, ERR_WRONG_STATE, "another restore is filling %s", restore->dir);
    if (faccessat(dirfd(folder), SECRET_FILE, F_OK, 0) == 0)
        return failf(arena, ERR_WRONG_STATE, "%s holds a shop; restore into an empty folder",
                     restore->dir);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (*entry->d_name != '.' && strcmp(entry->d_name, "lost+found") != 0)
            return failf(arena, ERR_WRONG_STATE, "%s holds %s; restore into an empty folder",
                         restore->dir, entry->d_name);
    }
    return OK;
}

static Error restore_into(Restore *restore)
{
    Arena *arena = restore->arena;
    TRY(fail_if(folder_make(arena, restore->dir), ERR_UNAVAILABLE));
    DIR *folder = opendir(restore->dir);
    if (!folder)
        return fail(ERR_UNAVAILABLE, file_problem(arena, "enter", restore->dir));
    Error error = claim_empty(restore, folder);
    if (!error.code) {
        const char *draft = arena_printf(arena, "%s/" DRAFT_FOLDER, restore->dir);
        file_remove_tree(draft); /* What a restore that was killed has left. */
        error = fill(restore, draft);
        file_remove_tree(draft);
    }
    closedir(folder);
    return error;
}

static int restore(Invocation *invocation)
{
    stop_on_signals();
    Arena *arena = invocation->arena;
    Restore restore = { arena, folder_absolute(arena, invocation->operands[0]),
                        folder_absolute(arena, invocation->dir), .notes.arena = arena };
    const bool is_new = access(restore.dir, F_OK) != 0;
    const Error error = restore_into(&restore);
    if (error.code && is_new)
        rmdir(restore.dir);
    if (!error.code)
        printf("%srestored; seckill run --dir %s starts the shop\n", buffer_str(&restore.notes).ptr,
               invocation->dir);
    return command_finish(error.detail);
}

const Command restore_command = {
    .name = "restore",
    .operands = { "FILE" },
    .summary = "Bring the shop of a backup back, in an empty folder.",
    .run = restore,
};
