/* nginx's configuration, made from the templates in nginx/. */
#pragma once

#include "base/settings.h"

#include <sys/resource.h>

#define NGINX_FOLDER "run/nginx"
#define NGINX_SOCKET "run/nginx.sock"

typedef struct {
    int count, connections_each;
    bool lacks_files; /* With a higher limit, each would take more. */
} NginxWorkers;

/* What nginx gets on this machine, with this limit on a process's open files. */
NginxWorkers nginx_workers(rlim_t open_files);

/* Checks the settings that only nginx uses, and writes the files. NULL, or the problem. */
MUST_CHECK const char *nginx_configure(Arena *arena, const Settings *settings,
                                       const char *pages_folder);

/* NULL if nginx will be able to listen where the settings say, or the problem. */
MUST_CHECK const char *nginx_check_ports(Arena *arena, const Settings *settings);

/* True if a GET on nginx's private socket answers 200. Waits for a moment at most. */
bool nginx_answers(const char *path);
