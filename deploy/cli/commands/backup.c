#include "store/backup.h"
#include "backup/draft.h"
#include "backup/seal.h"
#include "backup/settings_edit.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/stop.h"
#include "command.h"
#include "run/folder.h"
#include "store/vitals.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_SIZE_MAX = 16 * 1024 * 1024, DRAIN_WAIT_MS = 3000, DRAIN_CHECK_MS = 20 };

static const char *add_file(Buffer *files, const char *name, const char *path)
{
    Str content;
    const char *problem = file_read(files->arena, path, FILE_SIZE_MAX, &content);
    if (!problem)
        *BUFFER_PUSH(files, BackupFile) = (BackupFile){ name, content };
    return problem;
}

/* A file that a setting names goes under the setting's name. */
static Error collect_files(Buffer *files)
{
    Settings settings;
    TRY(fail_if(settings_read(&settings, files->arena), ERR_BAD_INPUT));
    TRY(fail_if(add_file(files, SECRET_FILE, SECRET_FILE), ERR_UNAVAILABLE));
    if (access(SETTINGS_FILE, F_OK) == 0)
        TRY(fail_if(add_file(files, SETTINGS_FILE, SETTINGS_FILE), ERR_UNAVAILABLE));

    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        const char *path = setting_text(files->arena, &settings, row);
        if (row->kind != SETTING_PATH || !*path)
            continue;
        const char *name = arena_printf(files->arena, "%s.%s", row->section, row->key);
        const char *problem = add_file(files, name, path);
        if (problem)
            fprintf(stderr, "warning: the backup lacks the file of %s: %s\n", name, problem);
    }
    return OK;
}

/* So that the copy has an order for each 202 that came before the command. */
static void await_earlier_claims(Store *store)
{
    const int64_t began_ms = clock_steady_ms();
    for (int64_t waited_ms = 0; waited_ms < DRAIN_WAIT_MS;
         waited_ms = clock_steady_ms() - began_ms) {
        ListVitals lists;
        if (vitals_of_lists(store, &lists).code || !lists.claims || lists.oldest_ms < waited_ms)
            return;
        clock_sleep_ms(DRAIN_CHECK_MS);
    }
    fputs("warning: the worker is behind; claims that are still queued are not in the backup\n",
          stderr);
}

static Error write_in(Store *store, const char *folder, const char *path)
{
    Buffer files = { .arena = store->arena };
    TRY(collect_files(&files));
    await_earlier_claims(store);

    const char *draft = arena_printf(store->arena, "%s/" DATABASE_FILE, folder);
    TRY(backup_write(store, draft, &files));
    TRY(seal_add(store->arena, draft));
    return draft_publish(store->arena, draft, path);
}

static Error write_backup(Store *store, void *context)
{
    const char *path = context;
    struct stat found;
    if (lstat(path, &found) == 0 &&
        !(S_ISREG(found.st_mode) && (!found.st_size || seal_is_on(path))))
        return failf(store->arena, ERR_BAD_INPUT,
                     "%s exists and is not a backup, so it is not replaced", path);

    char *folder = arena_printf(store->arena, "%s.partial-XXXXXX", path);
    if (!mkdtemp(folder))
        return fail(ERR_UNAVAILABLE, file_problem(store->arena, "write", path));
    const Error error = write_in(store, folder, path);
    file_remove_tree(folder);
    if (!error.code)
        printf("saved %s\n", path);
    return error;
}

static int backup(Invocation *invocation)
{
    stop_on_signals();
    const char *path = folder_absolute(invocation->arena, invocation->operands[0]);
    return command_use_store(invocation, write_backup, (void *)path);
}

const Command backup_command = {
    .name = "backup",
    .operands = { "FILE" },
    .summary = "Copy the records, pictures, secret and settings to one file, also during a rush.",
    .run = backup,
};
