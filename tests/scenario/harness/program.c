#include "program.h"

#include "base/file.h"
#include "scenario.h"

#include <fcntl.h>
#include <grp.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_START = 127, SIGNAL_STATUS_BASE = 128, END_WAIT_MS = 90000 };

const char *program_path(const char *name)
{
    char self[PATH_MAX];
    cr_assert(realpath("/proc/self/exe", self));
    return text("%s/%s", dirname(self), name);
}

void program_add_words(Buffer *arguments, const char *const *words)
{
    for (; *words; words++)
        *BUFFER_PUSH(arguments, const char *) = *words;
}

const char *const *program_arguments(const char *const *first, const char *const *rest)
{
    Buffer arguments = { .arena = scenario_arena() };
    program_add_words(&arguments, first);
    program_add_words(&arguments, rest);
    *BUFFER_PUSH(&arguments, const char *) = NULL;
    return BUFFER_ITEMS(&arguments, const char *);
}

static bool redirect(int stream, const char *path, int access_mode)
{
    return dup2(open(path, access_mode | O_CLOEXEC), stream) == stream;
}

static _Noreturn void become(Launch launch, const Program *program, const char *input_path)
{
    const bool changes_user = launch.user && geteuid() == 0;
    if (redirect(STDIN_FILENO, input_path, O_RDONLY) &&
        redirect(STDOUT_FILENO, program->out_path, O_WRONLY) &&
        redirect(STDERR_FILENO, program->err_path, O_WRONLY) &&
        chdir(launch.folder ? launch.folder : scenario_folder()) == 0 &&
        (!changes_user ||
         (setgroups(0, NULL) == 0 && setgid(launch.user) == 0 && setuid(launch.user) == 0)) &&
        prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
        execvp(launch.arguments[0], (char *const *)launch.arguments);
    perror(launch.arguments[0]);
    _exit(EXIT_CANNOT_START);
}

static void abandon(void *subject)
{
    Program *program = subject;
    if (!program_has_ended(program)) {
        kill(program->pid, SIGKILL);
        waitpid(program->pid, NULL, 0);
    }
}

static const char *make_stream(const char *content)
{
    char *path = arena_printf(scenario_arena(), "%s/stream-XXXXXX", scenario_folder());
    const int file = mkstemp(path);
    cr_assert(file >= 0 && dprintf(file, "%s", content) >= 0 && close(file) == 0);
    return path;
}

Program *program_start(Launch launch)
{
    Program *program = ARENA_NEW(scenario_arena(), Program, 1);
    const char *input_path = launch.input ? make_stream(launch.input) : "/dev/null";
    program->out_path = make_stream("");
    program->err_path = make_stream("");

    program->pid = fork();
    if (program->pid == 0)
        become(launch, program, input_path);
    cr_assert(program->pid > 0);
    scenario_defer(abandon, program);
    return program;
}

bool program_has_ended(Program *program)
{
    int status = 0;
    if (!program->ended && waitpid(program->pid, &status, WNOHANG) == program->pid) {
        program->ended = true;
        program->status =
            WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
    }
    return program->ended;
}

Outcome program_wait(Program *program)
{
    WAIT_WITHIN(END_WAIT_MS, program_has_ended(program));
    const Outcome outcome = { program->status, file_text(program->out_path),
                              file_text(program->err_path) };
    program_assert_sound(outcome.err);
    return outcome;
}

Outcome program_stop(Program *program)
{
    if (!program_has_ended(program))
        kill(program->pid, SIGTERM);
    return program_wait(program);
}

Outcome program_run(Launch launch)
{
    return program_wait(program_start(launch));
}

void program_assert_sound(const char *output)
{
    static const char *const signs[] = { "ERROR: AddressSanitizer", "ERROR: LeakSanitizer",
                                         "runtime error:", "invariant broken" };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *report = strstr(output, signs[i]);
        cr_assert_null(report, "%.4000s", report);
    }
}

bool process_is_alive(pid_t pid)
{
    Str status;
    return !file_read(scenario_arena(), text("/proc/%d/stat", (int)pid), PATH_MAX, &status) &&
           status.len && !strstr(status.ptr, ") Z ");
}

Pids process_children(pid_t pid)
{
    Pids children = { 0 };
    Str rest;
    const char *path = text("/proc/%d/task/%d/children", (int)pid, (int)pid);
    if (file_read(scenario_arena(), path, PATH_MAX, &rest))
        return children;
    for (int64_t child;
         children.count < ROLE_PROCESSES_MAX && str_to_int(str_cut(&rest, ' '), &child);)
        children.items[children.count++] = (pid_t)child;
    return children;
}
