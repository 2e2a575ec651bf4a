#include "run/logs.h"

#include "base/file.h"
#include "base/log.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROTATE_AT_SIZE = 8 << 20, READ_SIZE_MAX = 64 << 20 };

const char *logs_path(Arena *arena, const char *role)
{
    return arena_printf(arena, LOGS_FOLDER "/%s.log", role);
}

const char *logs_last_line(Arena *arena, const char *role)
{
    Str rest, line = STR("");
    if (file_read(arena, logs_path(arena, role), READ_SIZE_MAX, &rest))
        return "";
    while (rest.len)
        line = str_cut(&rest, '\n');
    return arena_copy(arena, line.ptr, line.len);
}

/* Copied and then emptied, because its writers keep it open. A full disk gets its room back. */
static void rotate(Arena *arena, const char *path)
{
    Str content;
    const char *problem = file_read(arena, path, READ_SIZE_MAX, &content);
    if (truncate(path, 0) != 0)
        problem = file_problem(arena, "empty", path);
    if (!problem)
        problem = file_write(arena, arena_printf(arena, "%s.1", path), content, 0600);
    if (problem)
        log_error("%s", problem);
}

void logs_rotate(Arena *arena)
{
    glob_t logs = { 0 };
    glob(logs_path(arena, "*"), 0, NULL, &logs);
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        struct stat file;
        if (stat(logs.gl_pathv[i], &file) == 0 && file.st_size >= ROTATE_AT_SIZE)
            rotate(arena, logs.gl_pathv[i]);
    }
    globfree(&logs);
}
