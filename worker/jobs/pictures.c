/* Clears this host's folder of pictures that another host has removed, or a restore has undone. */
#include "worker.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/pictures.h"

#include <dirent.h>

enum { FILES_A_STEP = 200, STEP_PAUSE_MS = 100 };

typedef struct {
    DIR *folder; /* Open while a pass lasts. */
} Sweep;

static void end_pass(void *state)
{
    Sweep *sweep = state;
    if (sweep->folder)
        closedir(sweep->folder);
    sweep->folder = NULL;
}

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    Sweep *sweep = state;
    if (!sweep->folder)
        sweep->folder = opendir(PICTURES_FOLDER);
    if (!sweep->folder)
        return fail(ERR_UNAVAILABLE, file_problem(worker->store.arena, "read", PICTURES_FOLDER));

    for (int i = 0; i < FILES_A_STEP; i++) {
        const struct dirent *file = readdir(sweep->folder);
        if (!file) {
            end_pass(sweep);
            return OK;
        }
        TRY(picture_sweep(&worker->store, file->d_name));
    }
    *again_in_ms = STEP_PAUSE_MS;
    return OK;
}

const Job pictures_job = { "pictures", MINUTE_MS, sizeof(Sweep), step, .close = end_pass };
