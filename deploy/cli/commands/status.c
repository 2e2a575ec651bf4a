#include "base/emit.h"
#include "base/file.h"
#include "command.h"
#include "run/folder.h"
#include "run/supervisor.h"

#include <stdio.h>

enum { FILE_SIZE_MAX = 64 * 1024 };

static void print_json(Arena *arena, pid_t supervisor, Str lines)
{
    Buffer json = { .arena = arena };
    emit_object(&json, NULL);
    emit_int_or_null(&json, "supervisor", supervisor);
    emit_array(&json, "processes");
    while (lines.len) {
        const Str role = str_cut(&lines, ' ');
        emit_object(&json, NULL);
        emit_text(&json, "role", arena_copy(arena, role.ptr, role.len));
        emit_raw(&json, "pid", str_cut(&lines, '\n'));
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
    puts(buffer_str(&json).ptr);
}

static int status(Invocation *invocation)
{
    const char *problem = command_enter(invocation);
    if (problem)
        return command_finish(problem);

    Str lines = STR("");
    const pid_t supervisor = folder_holder();
    if (supervisor)
        problem = file_read(invocation->arena, PROCESSES_FILE, FILE_SIZE_MAX, &lines);
    else
        problem = arena_printf(invocation->arena, "the shop in %s is not running", invocation->dir);

    if (command_option(invocation, "json"))
        print_json(invocation->arena, supervisor, lines);
    else if (supervisor)
        printf("supervisor %d\n%s", (int)supervisor, lines.ptr);
    return command_finish(problem);
}

const Command status_command = {
    .name = "status",
    .summary = "List the processes of a running shop.",
    .options = { { "json", NULL, "Print JSON." } },
    .run = status,
};
