#include "backup/seal.h"

#include "base/file.h"
#include "base/stop.h"

#include <sodium.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#define MARK "seckill backup\n"

enum { CHUNK_SIZE = 64 * 1024 };

typedef struct {
    char mark[sizeof MARK];
    unsigned char hash[crypto_generichash_BYTES];
} Seal;

/* The seal of the first `size` bytes, which also go to `copy` if there is one. */
static bool seal_of(FILE *file, off_t size, FILE *copy, Seal *seal)
{
    INVARIANT(sodium_init() >= 0);
    crypto_generichash_state hashing;
    crypto_generichash_init(&hashing, NULL, 0, sizeof seal->hash);
    rewind(file);
    for (unsigned char chunk[CHUNK_SIZE]; size > 0 && !stop_requested(); size -= CHUNK_SIZE) {
        const size_t count = (size_t)MIN(size, CHUNK_SIZE);
        if (fread(chunk, count, 1, file) != 1 || (copy && fwrite(chunk, count, 1, copy) != 1))
            return false;
        crypto_generichash_update(&hashing, chunk, count);
    }
    *seal = (Seal){ MARK };
    crypto_generichash_final(&hashing, seal->hash, sizeof seal->hash);
    return size <= 0;
}

/* Closes `file`, which may be NULL. */
static Error finish_writing(Arena *arena, const char *path, FILE *file, bool written)
{
    written = written && fflush(file) == 0 && fsync(fileno(file)) == 0;
    const char *problem = stop_requested() ? "interrupted; nothing has changed"
                          : written        ? NULL
                                           : file_problem(arena, "write", path);
    if (file)
        fclose(file);
    return fail_if(problem, ERR_UNAVAILABLE);
}

Error seal_add(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "r+be");
    Seal seal;
    return finish_writing(
        arena, path, file,
        file && fseeko(file, 0, SEEK_END) == 0 && seal_of(file, ftello(file), NULL, &seal) &&
            fseeko(file, 0, SEEK_END) == 0 && fwrite(&seal, sizeof seal, 1, file) == 1);
}

static bool read_seal(FILE *file, Seal *seal)
{
    return fseeko(file, -(off_t)sizeof *seal, SEEK_END) == 0 &&
           fread(seal, sizeof *seal, 1, file) == 1 && memcmp(seal->mark, MARK, sizeof MARK) == 0;
}

bool seal_is_on(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    Seal seal;
    const bool is_on = read_seal(file, &seal);
    fclose(file);
    return is_on;
}

static Error copy_sealed(Arena *arena, FILE *file, const char *path, const char *copy_path)
{
    Seal claimed, found;
    if (!read_seal(file, &claimed))
        return failf(arena, ERR_BAD_INPUT, "%s is not a backup, or its end is missing", path);
    FILE *copy = fopen(copy_path, "wbxe");
    const bool copied = copy && seal_of(file, ftello(file) - (off_t)sizeof claimed, copy, &found);
    TRY(finish_writing(arena, copy_path, copy, copied));
    if (!copied || memcmp(&found, &claimed, sizeof found) != 0)
        return failf(arena, ERR_BAD_INPUT, "%s is damaged: it does not fit its checksum", path);
    return OK;
}

Error seal_open(Arena *arena, const char *path, const char *copy)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(ERR_BAD_INPUT, file_problem(arena, "read", path));
    const Error error = copy_sealed(arena, file, path, copy);
    fclose(file);
    return error;
}
