#include "base/file.h"
#include "command.h"
#include "run/folder.h"
#include "run/nginx.h"
#include "run/upstreams.h"

#include <grp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A renewal hook runs as root, and the shop's nginx could not read a file of root's. */
static const char *become_owner(Arena *arena)
{
    struct stat folder;
    if (geteuid() == 0 && stat(".", &folder) == 0 && folder.st_uid != 0 &&
        (setgroups(0, NULL) != 0 || setgid(folder.st_gid) != 0 || setuid(folder.st_uid) != 0))
        return file_problem(arena, "become", "the folder's owner");
    return NULL;
}

static const char *apply(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    if (!folder_holder())
        return arena_printf(arena, "the shop in %s is not running", invocation->dir);

    Settings in_file, settings;
    const char *problem = settings_read(&in_file, arena);
    if (!problem)
        problem = settings_load(&settings, arena);
    if (problem)
        return problem;
    if (access(NGINX_SOCKET, F_OK) != 0)
        return "this host runs no nginx, so there is nothing to reload";

    problem = upstreams_reload(arena, &settings);
    if (!problem)
        printf("backends: %s%s\n", settings.nginx_backends,
               strcmp(settings.nginx_backends, in_file.nginx_backends) != 0
                   ? " (from --set, which overrides " SETTINGS_FILE ")"
                   : "");
    return problem;
}

static int reload(Invocation *invocation)
{
    const char *problem = command_enter(invocation);
    if (!problem)
        problem = become_owner(invocation->arena);
    return command_finish(problem ? problem : apply(invocation));
}

const Command reload_command = {
    .name = "reload",
    .summary = "Apply a change of nginx.backends, or a renewed certificate, to a running shop.",
    .run = reload,
};
