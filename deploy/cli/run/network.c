#include "run/network.h"

#include "base/clock.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ASK_WAIT_US = 500 * 1000, QUEUE_CHECK_MS = 1, SILENCE_CHECK_S = 60 };

NetworkEndpoint network_socket_file(const char *path)
{
    NetworkEndpoint endpoint = { .local.sun_family = AF_UNIX, .name = path };
    snprintf(endpoint.local.sun_path, sizeof endpoint.local.sun_path, "%s", path);
    return endpoint;
}

bool network_endpoint(NetworkEndpoint *endpoint, Arena *arena, const char *host, int64_t port)
{
    const bool is_v6 = strchr(host, ':') != NULL;
    *endpoint = (NetworkEndpoint){ .name = arena_printf(arena, is_v6 ? "[%s]:%d" : "%s:%d", host,
                                                        (int)port),
                                   .host = host,
                                   .port = (int)port };
    endpoint->any.sa_family = is_v6 ? AF_INET6 : AF_INET;
    *(is_v6 ? &endpoint->v6.sin6_port : &endpoint->v4.sin_port) = htons((uint16_t)port);
    void *address = is_v6 ? (void *)&endpoint->v6.sin6_addr : (void *)&endpoint->v4.sin_addr;
    return inet_pton(endpoint->any.sa_family, host, address) == 1;
}

const char *network_resolve(Arena *arena, const char *name)
{
    struct addrinfo *found = NULL;
    if (getaddrinfo(name, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found) != 0)
        return NULL;
    char *address = arena_alloc(arena, NI_MAXHOST);
    getnameinfo(found->ai_addr, found->ai_addrlen, address, NI_MAXHOST, NULL, 0, NI_NUMERICHOST);
    freeaddrinfo(found);
    return address;
}

static int socket_for(const NetworkEndpoint *endpoint, int type)
{
    return socket(endpoint->any.sa_family, type | SOCK_CLOEXEC, 0);
}

static bool set_option(int socket, int level, int option, int value)
{
    return setsockopt(socket, level, option, &value, sizeof value) == 0;
}

static bool bind_to(int socket, const NetworkEndpoint *endpoint)
{
    return set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1) &&
           bind(socket, &endpoint->any, sizeof endpoint->local) == 0;
}

/* Keeps errno. */
static void discard(int socket)
{
    const int cause = errno;
    if (socket >= 0)
        close(socket);
    errno = cause;
}

/* Its connections inherit these. Keep-alive ends those of an nginx host that has lost power. */
static bool prepare_port(int listener)
{
    return set_option(listener, SOL_SOCKET, SO_REUSEPORT, 1) &&
           set_option(listener, IPPROTO_TCP, TCP_NODELAY, 1) &&
           set_option(listener, SOL_SOCKET, SO_KEEPALIVE, 1) &&
           set_option(listener, IPPROTO_TCP, TCP_KEEPIDLE, SILENCE_CHECK_S);
}

int network_listen(const NetworkEndpoint *endpoint)
{
    if (!endpoint->port)
        unlink(endpoint->name);
    const int listener = socket_for(endpoint, SOCK_STREAM);
    /* The kernel lowers the backlog to the most that it allows. */
    if (listener >= 0 && (!endpoint->port || prepare_port(listener)) &&
        bind_to(listener, endpoint) && listen(listener, INT_MAX) == 0)
        return listener;
    discard(listener);
    return -1;
}

/* With SO_REUSEPORT, nginx or a pool would share a port with another shop without a word. */
const char *network_check_port(Arena *arena, const NetworkEndpoint *endpoint, const char *setting)
{
    const int trial = socket_for(endpoint, SOCK_STREAM);
    const bool is_free = trial >= 0 && bind_to(trial, endpoint);
    discard(trial);
    if (is_free)
        return NULL;
    const char *cause = strerror(errno);
    if (errno == EADDRINUSE)
        cause = arena_printf(arena, "it is already in use; choose another with %s", setting);
    return arena_printf(arena, "cannot listen on port %d of %s: %s", endpoint->port, endpoint->host,
                        cause);
}

bool network_ignore_newcomers(int listener)
{
    struct sock_filter drop_syn[] = {
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, offsetof(struct tcphdr, th_flags)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, TH_SYN, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
    };
    const struct sock_fprog filter = { COUNT_OF(drop_syn), drop_syn };
    int family = AF_UNIX;
    getsockopt(listener, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){ sizeof family });
    if (family != AF_UNIX)
        setsockopt(listener, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
    return family != AF_UNIX;
}

void network_stop_listening(int listener, int64_t deadline_ms)
{
    while (poll(&(struct pollfd){ listener, POLLIN, 0 }, 1, 0) > 0 &&
           clock_steady_ms() < deadline_ms)
        clock_sleep_ms(QUEUE_CHECK_MS);
    shutdown(listener, SHUT_RD);
}

/* The caller's address is then the one that it calls, whatever the routes say. */
static bool call_from_same_address(int peer, const NetworkEndpoint *endpoint)
{
    NetworkEndpoint source = *endpoint;
    *(source.any.sa_family == AF_INET6 ? &source.v6.sin6_port : &source.v4.sin_port) = 0;
    return bind_to(peer, &source);
}

bool network_ask(const NetworkEndpoint *endpoint, Str request, char *reply, size_t reply_size)
{
    const struct timeval wait = { .tv_usec = ASK_WAIT_US };
    const int peer = socket_for(endpoint, SOCK_STREAM);
    memset(reply, 0, reply_size);
    const bool answered = peer >= 0 &&
                          setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &wait, sizeof wait) == 0 &&
                          setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait) == 0 &&
                          (!endpoint->port || call_from_same_address(peer, endpoint)) &&
                          connect(peer, &endpoint->any, sizeof endpoint->local) == 0 &&
                          (request.len ? send(peer, request.ptr, request.len, MSG_NOSIGNAL) > 0
                                       : shutdown(peer, SHUT_WR) == 0) &&
                          recv(peer, reply, reply_size - 1, MSG_WAITALL) >= 0;
    discard(peer);
    return answered;
}

void network_notify_systemd(const char *message)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (!path)
        return;
    const NetworkEndpoint systemd = network_socket_file(path);
    const int sender = socket_for(&systemd, SOCK_DGRAM);
    sendto(sender, message, strlen(message), MSG_NOSIGNAL, &systemd.any, sizeof systemd.local);
    discard(sender);
}
