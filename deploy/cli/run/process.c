#include "run/process.h"

#include "base/clock.h"
#include "base/file.h"
#include "run/folder.h"
#include "run/logs.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_CANNOT_START = 127 };

/*
 * Only the supervisor holds the other end of this pipe. When that end closes, be it by kill -9, the
 * kernel kills the whole process group. A parent-death signal would miss nginx's workers.
 */
static bool hang_on(int lifeline)
{
    return setpgid(0, 0) == 0 && fcntl(lifeline, F_SETOWN, -getpid()) == 0 &&
           fcntl(lifeline, F_SETSIG, SIGKILL) == 0 && fcntl(lifeline, F_SETFL, O_ASYNC) == 0 &&
           fcntl(lifeline, F_SETFD, 0) == 0;
}

static _Noreturn void become(const Process *process, const char *log_path, const int lifeline[2])
{
    const Process *owner = process->shares_socket_of ? process->shares_socket_of : process;
    const int input = owner->listener ? owner->listener : open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    sigset_t none;
    sigemptyset(&none);

    /* The lifeline's other end closes at the exec, so a supervisor that has died by then counts. */
    if (hang_on(lifeline[0]) && dup2(input, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0 &&
        dup2(log, STDERR_FILENO) >= 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0 &&
        (!process->folder || chdir(process->folder) == 0)) {
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + process->niceness);
        execv(process->arguments[0], (char *const *)process->arguments);
    }
    perror(process->arguments[0]);
    _exit(EXIT_CANNOT_START);
}

static const char *open_socket(Process *process, Arena *arena)
{
    if (!process->endpoint || process->shares_socket_of || process->listener)
        return NULL;
    const int listener = network_listen(process->endpoint);
    if (listener < 0)
        return file_problem(arena, "listen on", process->endpoint->name);
    process->listener = listener;
    return NULL;
}

const char *process_start(Process *process, Arena *arena)
{
    process->started_at_ms = clock_steady_ms();
    const char *problem = folder_make(arena, LOGS_FOLDER);
    if (!problem && process->folder)
        problem = folder_make(arena, process->folder);
    if (!problem)
        problem = open_socket(process, arena);
    if (problem)
        return problem;
    if (process->leftover)
        unlink(process->leftover);

    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return file_problem(arena, "start", process->role);
    const pid_t pid = fork();
    if (pid == 0)
        become(process, logs_path(arena, process->role), lifeline);
    if (pid < 0) {
        problem = file_problem(arena, "start", process->role);
        close(lifeline[1]);
    } else {
        process->pid = pid;
        process->lifeline = lifeline[1];
    }
    close(lifeline[0]);
    return problem;
}

void process_forget(Process *process)
{
    close(process->lifeline);
    process->pid = 0;
}

void process_close_socket(Process *process)
{
    if (process->listener)
        close(process->listener);
    process->listener = 0;
}
