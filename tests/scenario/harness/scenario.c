#include "scenario.h"

#include "base/buffer.h"
#include "base/file.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAUSE_MIN_MS = 5, PAUSE_MAX_MS = 100, FILE_SIZE_MAX = 256 << 20 };

typedef struct Step {
    void (*call)(void *subject);
    void *subject;
    struct Step *earlier;
} Step;

/* Criterion runs each scenario in a process of its own. */
static struct {
    Arena arena;
    Step *checks, *undos;
    char *folder;
    bool passed;
} scenario;

Arena *scenario_arena(void)
{
    return &scenario.arena;
}

static void push_step(Step **steps, void (*call)(void *), void *subject)
{
    Step *step = ARENA_NEW(&scenario.arena, Step, 1);
    *step = (Step){ call, subject, *steps };
    *steps = step;
}

static void take_steps(Step **steps)
{
    for (const Step *step; (step = *steps);) {
        *steps = step->earlier;
        step->call(step->subject);
    }
}

void scenario_defer(void (*undo)(void *subject), void *subject)
{
    push_step(&scenario.undos, undo, subject);
}

void scenario_check_at_end(void (*check)(void *subject), void *subject)
{
    push_step(&scenario.checks, check, subject);
}

void scenario_finish(void)
{
    take_steps(&scenario.checks);
    scenario.passed = true;
}

bool scenario_passed(void)
{
    return scenario.passed;
}

void scenario_clean_up(void)
{
    take_steps(&scenario.undos);
    arena_close(&scenario.arena);
}

void scenario_remove(void *path)
{
    file_remove_tree(path);
}

const char *scenario_folder(void)
{
    if (!scenario.folder) {
        const char *parent = getenv("TMPDIR");
        scenario.folder =
            arena_printf(&scenario.arena, "%s/seckill-test-XXXXXX", parent ? parent : P_tmpdir);
        cr_assert(mkdtemp(scenario.folder), "cannot make %s", scenario.folder);
        scenario_defer(scenario_remove, scenario.folder);
    }
    return scenario.folder;
}

const char *scenario_file(const char *name, const char *content)
{
    const char *path = text("%s/%s", scenario_folder(), name);
    const char *problem = file_write(&scenario.arena, path, str_of(content), 0644);
    cr_assert_null(problem, "%s", problem);
    return path;
}

/* The socket stays bound, which keeps the kernel from giving the port to anybody else. */
int scenario_port(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(holder >= 0 && bind(holder, (struct sockaddr *)&address, size) == 0 &&
              setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
              getsockname(holder, (struct sockaddr *)&address, &size) == 0);
    return ntohs(address.sin_port);
}

int64_t scenario_pause(int64_t began_ms)
{
    clock_sleep_ms(MIN(PAUSE_MIN_MS + (clock_steady_ms() - began_ms) / 10, PAUSE_MAX_MS));
    return clock_steady_ms();
}

void scenario_assert_contains(const char *whole, const char *part, const char *file, int line)
{
    cr_assert(whole && strstr(whole, part), "%s:%d: \"%s\" is not in: %.2000s", file, line, part,
              whole ? whole : "(nothing)");
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *result = arena_vprintf(&scenario.arena, format, arguments);
    va_end(arguments);
    return result;
}

const char *double_quoted(const char *single_quoted)
{
    char *quoted = arena_copy(&scenario.arena, single_quoted, strlen(single_quoted));
    for (char *at = quoted; (at = strchr(at, '\''));)
        *at = '"';
    return quoted;
}

const char *json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *result = arena_vprintf(&scenario.arena, double_quoted(format), arguments);
    va_end(arguments);
    return result;
}

const char *repeated(const char *piece, size_t count)
{
    Buffer whole = { .arena = &scenario.arena };
    for (size_t i = 0; i < count; i++)
        buffer_add_text(&whole, piece);
    return buffer_str(&whole).ptr;
}

const char *time_in(int64_t offset_ms)
{
    const TimeText time = clock_format(clock_now_ms() + offset_ms);
    return text("%s", time.text);
}

Str file_bytes(const char *path)
{
    Str content;
    const char *problem = file_read(&scenario.arena, path, FILE_SIZE_MAX, &content);
    cr_assert_null(problem, "%s", problem);
    return content;
}

const char *file_text(const char *path)
{
    return file_bytes(path).ptr;
}

void file_put(const char *path, Str content)
{
    const char *problem = file_write(&scenario.arena, path, content, 0600);
    cr_assert_null(problem, "%s", problem);
}
