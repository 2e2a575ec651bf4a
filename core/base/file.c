#include "base/file.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *file_problem(Arena *arena, const char *verb, const char *path)
{
    return arena_printf(arena, "cannot %s %s: %s", verb, path, strerror(errno));
}

const char *file_read(Arena *arena, const char *path, size_t size_max, Str *content)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return file_problem(arena, "read", path);

    Buffer bytes = { .arena = arena };
    char chunk[16 * 1024];
    while (bytes.len <= size_max && !feof(file) && !ferror(file))
        buffer_add(&bytes, (Str){ chunk, fread(chunk, 1, sizeof chunk, file) });
    const char *problem = ferror(file) ? file_problem(arena, "read", path) : NULL;
    fclose(file);

    *content = buffer_str(&bytes);
    if (bytes.len > size_max)
        return arena_printf(arena, "%s is larger than %zu bytes", path, size_max);
    return problem;
}

bool file_sync_folder_of(Arena *arena, const char *path)
{
    const int folder = open(dirname(arena_printf(arena, "%s", path)), O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const bool synced = fsync(folder) == 0;
    close(folder);
    return synced;
}

const char *file_write(Arena *arena, const char *path, Str content, mode_t mode)
{
    char *draft = arena_printf(arena, "%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return file_problem(arena, "write", path);

    errno = ENOSPC; /* What a short write means; it sets no errno of its own. */
    const bool written = write(file, content.ptr, content.len) == (ssize_t)content.len &&
                         fchmod(file, mode) == 0 && fsync(file) == 0 && rename(draft, path) == 0 &&
                         file_sync_folder_of(arena, path);
    const char *problem = written ? NULL : file_problem(arena, "write", path);
    close(file);
    if (!written)
        unlink(draft);
    return problem;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

bool file_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS_MAX = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS) == 0;
}
