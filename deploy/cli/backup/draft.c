#include "backup/draft.h"

#include "base/file.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { OPEN_FOLDERS_MAX = 8 };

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

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void draft_discard(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}
