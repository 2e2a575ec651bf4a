#include "run/folder.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "run/lock"

/* How long processes that were just killed may take to let go. */
enum { HOLDER_WAIT_MS = 300, LEFTOVER_WAIT_MS = 10000, RETRY_MS = 5 };

const char *folder_absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return *path != '/' && getcwd(here, sizeof here) ? arena_printf(arena, "%s/%s", here, path)
                                                     : path;
}

const char *folder_make(Arena *arena, const char *path)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        const char *part = arena_copy(arena, path, (size_t)(end - path));
        if (mkdir(part, S_IRWXU) != 0 && errno != EEXIST)
            return file_problem(arena, "make the folder", part);
    }
    return NULL;
}

static pid_t holder_of(int lock)
{
    struct flock whole = { .l_type = F_WRLCK };
    return fcntl(lock, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK ? whole.l_pid : 0;
}

pid_t folder_holder(void)
{
    const int lock = open(LOCK_FILE, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return 0;
    const pid_t holder = holder_of(lock);
    close(lock);
    return holder;
}

/*
 * Two locks on one file, which stays open. The record lock is this process's alone, and names it.
 * The flock is inherited, so it is free only when every process of an earlier run has gone.
 */
static const char *take_locks(Arena *arena, const char *dir)
{
    const int lock = open(LOCK_FILE, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    if (lock < 0)
        return file_problem(arena, "open", LOCK_FILE);

    const int64_t start_ms = clock_steady_ms();
    while (fcntl(lock, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) != 0) {
        if (clock_steady_ms() > start_ms + HOLDER_WAIT_MS)
            return arena_printf(arena, "the shop in %s is already running, as process %d", dir,
                                (int)holder_of(lock));
        clock_sleep_ms(RETRY_MS);
    }
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (clock_steady_ms() > start_ms + LEFTOVER_WAIT_MS)
            return arena_printf(arena, "a process of an earlier run still holds %s/" LOCK_FILE,
                                dir);
        clock_sleep_ms(RETRY_MS);
    }
    return NULL;
}

static void remove_old_sockets(void)
{
    glob_t sockets = { 0 };
    glob("run/*.sock", 0, NULL, &sockets);
    for (size_t i = 0; i < sockets.gl_pathc; i++)
        unlink(sockets.gl_pathv[i]);
    globfree(&sockets);
}

static const char *write_settings_file(Arena *arena)
{
    Buffer text = { .arena = arena };
    buffer_add_text(&text, "# Each setting is shown with its default. To change one, remove the #"
                           " before it,\n# and start the shop again.\n");
    const char *section = "";
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        if (strcmp(section, row->section) != 0)
            buffer_printf(&text, "\n[%s]\n", section = row->section);
        buffer_printf(&text, "\n# %s\n#%s = %s\n", row->meaning, row->key, row->default_value);
    }
    return file_write(arena, SETTINGS_FILE, buffer_str(&text), S_IRUSR | S_IWUSR);
}

const char *folder_claim(Arena *arena, const char *dir)
{
    static const char *const folders[] = { "run/nginx", "redis", "pictures", "log", "acme" };

    const char *problem = folder_make(arena, dir);
    if (!problem && chdir(dir) != 0)
        problem = file_problem(arena, "enter", dir);
    for (size_t i = 0; !problem && i < COUNT_OF(folders); i++)
        problem = folder_make(arena, folders[i]);
    if (!problem)
        problem = take_locks(arena, dir);
    if (!problem)
        remove_old_sockets();
    if (!problem && access(SETTINGS_FILE, F_OK) != 0)
        problem = write_settings_file(arena);
    return problem;
}
