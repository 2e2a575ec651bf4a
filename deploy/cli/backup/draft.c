#include "backup/draft.h"

#include "base/file.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

const char *draft_absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return *path != '/' && getcwd(here, sizeof here) ? arena_printf(arena, "%s/%s", here, path)
                                                     : path;
}

Error draft_publish(Arena *arena, const char *from, const char *to)
{
    const bool moved = rename(from, to) == 0 && file_sync_folder_of(arena, to);
    return moved ? OK : fail(ERR_UNAVAILABLE, file_problem(arena, "write", to));
}
