/* The sockets that `run` makes or tries. */
#pragma once

#include "base/str.h"

#include <netinet/in.h>
#include <sys/un.h>

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
    };
    const char *name; /* A path, or address:port with an IPv6 address in brackets. */
    const char *host;
    int port; /* 0 for a file. */
} NetworkEndpoint;

NetworkEndpoint network_socket_file(const char *path);

/* False unless `host` is an IP address. */
bool network_endpoint(NetworkEndpoint *endpoint, Arena *arena, const char *host, int64_t port);

/* The IP address of a host's name, or NULL. */
const char *network_resolve(Arena *arena, const char *name);

/* A listening socket, in place of any file. Several may share a port. -1 and errno on failure. */
int network_listen(const NetworkEndpoint *endpoint);

/* NULL if the port is free, or the problem, which names the `setting` that chooses another. */
MUST_CHECK const char *network_check_port(Arena *arena, const NetworkEndpoint *endpoint,
                                          const char *setting);

/*
 * Closing a port resets the connections in its queue, with the requests that they have sent. So
 * first new callers go unanswered, and then it closes, for every process, once the queue is empty.
 * The first call is false for a file.
 */
bool network_ignore_newcomers(int listener);
void network_stop_listening(int listener, int64_t deadline_ms);

/* Sends `request`, or hangs up if it is empty, and reads to the end. False if that takes long. */
bool network_ask(const NetworkEndpoint *endpoint, Str request, char *reply, size_t reply_size);

/* Does nothing unless systemd has started this process. */
void network_notify_systemd(const char *message);
