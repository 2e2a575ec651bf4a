#include "run/supervisor.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "run/logs.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OPEN_FILES_WANTED = 200000,
    QUICK_DEATH_MS = 1000,
    QUICK_DEATHS_FORGIVEN = 3,
    BACK_OFF_FIRST_MS = 50,
    BACK_OFF_DOUBLINGS_MAX = 6,
    GOAL_CHECK_MS = 10,
    START_WAIT_MS = 300000, /* Redis may have a long file to read. */
    HANDSHAKE_MS = 100,
    PATIENCE_MS = 2000, /* With a gentler signal than SIGTERM. */
    STOP_WAIT_MS = 5000,
    ROTATE_EVERY_MS = 5000,
};

static sigset_t watched_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);

    struct sigaction on_hangup;
    if (sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN) /* nohup */
        sigaddset(&signals, SIGHUP);
    return signals;
}

void supervisor_prepare(void)
{
    const sigset_t signals = watched_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);

    /* Only root may pass the hard limit, and not in every container. */
    struct rlimit files;
    INVARIANT(getrlimit(RLIMIT_NOFILE, &files) == 0);
    const struct rlimit wanted = { OPEN_FILES_WANTED, MAX(files.rlim_max, OPEN_FILES_WANTED) };
    if (setrlimit(RLIMIT_NOFILE, &wanted) != 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

static void publish(Supervisor *supervisor)
{
    Buffer lines = { .arena = &supervisor->scratch };
    for (Process *process = supervisor->first; process < supervisor->end; process++) {
        if (process->pid)
            buffer_printf(&lines, "%s %d\n", process->role, (int)process->pid);
    }
    const char *problem = file_write(lines.arena, PROCESSES_FILE, buffer_str(&lines), 0600);
    if (problem)
        log_error("%s", problem);
}

static void schedule_restart(Process *process)
{
    const int64_t now_ms = clock_steady_ms();
    const bool was_quick = now_ms - process->started_at_ms < QUICK_DEATH_MS;
    process->quick_deaths = was_quick ? process->quick_deaths + 1 : 0;
    process->start_at_ms = now_ms;

    const int excess = process->quick_deaths - QUICK_DEATHS_FORGIVEN;
    if (excess > 0) {
        process->start_at_ms += BACK_OFF_FIRST_MS << MIN(excess - 1, BACK_OFF_DOUBLINGS_MAX);
        if (process->has_stand_ins)
            process_close_socket(process); /* Nobody should queue for it meanwhile. */
    }
}

static void note_end(Supervisor *supervisor, Process *process, int status)
{
    const bool obeyed =
        status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == process->stop_signal);
    if (supervisor->serving && !(supervisor->stop_requested && obeyed))
        log_error("%s %d %s %d; see %s", process->role, (int)process->pid,
                  WIFSIGNALED(status) ? "was killed by signal" : "exited with status",
                  WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                  logs_path(&supervisor->scratch, process->role));
    process_forget(process);
    schedule_restart(process);
}

/* Sleeps until a signal comes or `until_ms`, and takes note of the processes that have ended. */
static bool await_deaths(Supervisor *supervisor, int64_t until_ms)
{
    const int64_t wait_ms = MAX(until_ms - clock_steady_ms(), 0);
    const struct timespec wait = { wait_ms / SECOND_MS, wait_ms % SECOND_MS * 1000000 };
    const sigset_t signals = watched_signals();
    const int received = sigtimedwait(&signals, NULL, &wait);
    if (received > 0 && received != SIGCHLD)
        supervisor->stop_requested = true;

    bool some_ended = false;
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0; some_ended = true) {
        for (Process *process = supervisor->first; process < supervisor->end; process++) {
            if (process->pid == pid)
                note_end(supervisor, process, status);
        }
    }
    return some_ended;
}

/* Starts what is due, and lowers `next_ms` to when more will be. */
static bool start_due(Supervisor *supervisor, int64_t *next_ms)
{
    bool some_started = false;
    for (Process *process = supervisor->first; process < supervisor->end; process++) {
        if (process->pid || process->stage > supervisor->stage)
            continue;
        if (process->start_at_ms <= clock_steady_ms()) {
            const char *problem = process_start(process, &supervisor->scratch);
            some_started |= !problem;
            if (!problem)
                continue;
            log_error("%s", problem);
            schedule_restart(process);
        }
        *next_ms = MIN(*next_ms, process->start_at_ms);
    }
    return some_started;
}

static void turn(Supervisor *supervisor, int64_t until_ms)
{
    arena_reset(&supervisor->scratch);
    if (start_due(supervisor, &until_ms))
        publish(supervisor);
    if (await_deaths(supervisor, until_ms))
        publish(supervisor);
}

const char *supervisor_reach(Supervisor *supervisor, Stage stage, SupervisorGoal *goal,
                             const Settings *settings)
{
    const int64_t deadline_ms = clock_steady_ms() + START_WAIT_MS;
    supervisor->stage = stage;
    do {
        turn(supervisor, clock_steady_ms() + GOAL_CHECK_MS);
        for (Process *process = supervisor->first; process < supervisor->end; process++) {
            if (process->quick_deaths > QUICK_DEATHS_FORGIVEN)
                return arena_printf(&supervisor->scratch, "%s cannot start: %s", process->role,
                                    logs_last_line(&supervisor->scratch, process->role));
        }
        if (clock_steady_ms() > deadline_ms)
            return "the shop did not become ready; its folder has the logs, in " LOGS_FOLDER "/";
    } while (!supervisor->stop_requested && !goal(&supervisor->scratch, settings));
    return NULL;
}

void supervisor_serve(Supervisor *supervisor)
{
    supervisor->serving = !supervisor->stop_requested;
    while (!supervisor->stop_requested) {
        if (supervisor->rotate_at_ms <= clock_steady_ms()) {
            logs_rotate(&supervisor->scratch);
            supervisor->rotate_at_ms = clock_steady_ms() + ROTATE_EVERY_MS;
        }
        turn(supervisor, supervisor->rotate_at_ms);
    }
}

/* Whoever has got through to a backend's port is served before its process is told to stop. */
static void ask_to_stop(Supervisor *supervisor, Stage stage)
{
    bool has_ports = false;
    for (Process *process = supervisor->first; process < supervisor->end; process++) {
        if (process->pid && process->stage == stage) {
            kill(process->pid, SIGCONT); /* First: later, it would hang a leak check at exit. */
            has_ports |= process->listener && network_ignore_newcomers(process->listener);
        }
    }
    if (has_ports)
        clock_sleep_ms(HANDSHAKE_MS);

    const int64_t deadline_ms = clock_steady_ms() + STOP_WAIT_MS;
    for (Process *process = supervisor->first; process < supervisor->end; process++) {
        if (!process->pid || process->stage != stage)
            continue;
        if (has_ports && process->listener)
            network_stop_listening(process->listener, deadline_ms);
        kill(process->pid, process->stop_signal);
    }
}

static void stop_stage(Supervisor *supervisor, Stage stage)
{
    ask_to_stop(supervisor, stage);
    const int64_t asked_ms = clock_steady_ms();
    for (Process *process = supervisor->first; process < supervisor->end; process++) {
        while (process->pid && process->stage == stage) {
            const int64_t waited_ms = clock_steady_ms() - asked_ms;
            if (waited_ms >= STOP_WAIT_MS) {
                log_error("%s %d did not stop in time", process->role, (int)process->pid);
                kill(process->pid, SIGKILL);
            } else if (waited_ms >= PATIENCE_MS && process->stop_signal != SIGTERM) {
                kill(process->pid, SIGTERM);
            }
            await_deaths(supervisor, clock_steady_ms() + SECOND_MS);
        }
    }
}

void supervisor_close(Supervisor *supervisor)
{
    supervisor->stop_requested = true;
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--)
        stop_stage(supervisor, (Stage)stage);
    for (Process *process = supervisor->first; process < supervisor->end; process++)
        process_close_socket(process);
    unlink(PROCESSES_FILE);
    arena_close(&supervisor->scratch);
}
