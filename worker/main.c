#include "jobs_list.h"
#include "worker.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BEAT_MS = 100, RETRY_MS = 100, LOG_EVERY_MS = 10000, WORKERS_A_FOLDER_MAX = 64 };

#define AS_DECLARATION(name) extern const Job name##_job;
JOBS_LIST(AS_DECLARATION)
#define AS_POINTER(name) &name##_job,
static const Job *const jobs[] = { JOBS_LIST(AS_POINTER) };

typedef struct {
    void *state;
    int64_t due_ms, logged_ms; /* On the steady clock. */
} Turn;

/* The first free place in this folder, held until the process ends. */
static const char *take_name(Arena *arena)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    mkdir("run", 0700);
    for (int place = 1; place <= WORKERS_A_FOLDER_MAX; place++) {
        const int lock = open(arena_printf(arena, "run/worker-%d.lock", place),
                              O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        struct stat file;
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &file) == 0)
            return arena_printf(arena, "%s/%ju", host, (uintmax_t)file.st_ino);
        if (lock >= 0)
            close(lock);
    }
    return NULL;
}

static void run_step(Worker *worker, const Job *job, Turn *turn)
{
    store_next_round(&worker->store);
    int64_t again_in_ms = job->every_ms;
    const Error error =
        db_take_failure(worker->store.db, job->step(worker, turn->state, &again_in_ms));
    const int64_t now_ms = clock_steady_ms();
    /* Jobs with nothing to do keep one beat, because waking costs more than their steps. */
    if (again_in_ms == job->every_ms)
        again_in_ms -= now_ms % BEAT_MS;
    turn->due_ms = now_ms + (error.code ? RETRY_MS : again_in_ms);
    if (error.code && (!turn->logged_ms || now_ms - turn->logged_ms > LOG_EVERY_MS)) {
        log_error("%s: %s", job->name, error.detail);
        turn->logged_ms = now_ms;
    }
}

static void await_work(Worker *worker, Redis *listener, Turn *turns)
{
    int64_t due_ms = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        due_ms = turns[i].due_ms < due_ms ? turns[i].due_ms : due_ms;
    const int64_t wait_ms = due_ms - clock_steady_ms();

    store_next_round(&worker->store);
    Buffer woken = { .arena = worker->store.arena };
    redis_await_wake_ups(listener, wait_ms > 0 ? wait_ms : 0, &woken);
    for (size_t i = 0; i < BUFFER_COUNT(&woken, int64_t); i++)
        id_set_add(&worker->busy_products, BUFFER_ITEMS(&woken, int64_t)[i]);
    for (size_t i = 0; i < COUNT_OF(jobs) && woken.len; i++)
        turns[i].due_ms = jobs[i]->wakes ? 0 : turns[i].due_ms;
}

static void run_jobs(Worker *worker)
{
    Turn turns[COUNT_OF(jobs)] = { 0 };
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        turns[i].state = arena_alloc(&worker->store.lasting, jobs[i]->state_size);

    Redis *listener;
    INVARIANT(!redis_open(&listener, worker->store.arena, &worker->store.settings).code);
    while (!stop_requested()) {
        for (size_t i = 0; i < COUNT_OF(jobs); i++) {
            if (clock_steady_ms() >= turns[i].due_ms)
                run_step(worker, jobs[i], &turns[i]);
        }
        await_work(worker, listener, turns);
    }
    redis_close(listener);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        if (jobs[i]->close)
            jobs[i]->close(turns[i].state);
    }
}

static Error work(Worker *worker, const char *folder)
{
    if (chdir(folder) != 0)
        return fail(ERR_BAD_INPUT, "cannot enter the shop's folder");
    TRY(store_open(&worker->store, STORE_EXISTING));
    db_expect_bulk(worker->store.db);
    worker->name = take_name(&worker->store.lasting);
    if (!worker->name)
        return fail(ERR_UNAVAILABLE, "cannot lock a file in run/");
    run_jobs(worker);
    return OK;
}

int main(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], "--dir") != 0) {
        fputs("Usage: seckill-worker --dir DIR\n", stderr);
        return 2;
    }
    log_set_role("worker");
    stop_on_signals();

    Worker worker = { 0 };
    const Error error = work(&worker, argv[2]);
    if (error.code)
        log_error("%s", error.detail);
    id_set_close(&worker.busy_products);
    id_set_close(&worker.suspect_products);
    store_close(&worker.store);
    return error.code ? 1 : 0;
}
