#include "run/network.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PROBE_WAIT_US = 500 * 1000 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
} Address;

static Address local_address(const char *path)
{
    Address address = { .local.sun_family = AF_UNIX };
    snprintf(address.local.sun_path, sizeof address.local.sun_path, "%s", path);
    return address;
}

/* Its family is AF_UNSPEC if `nginx.address` is no IP address. */
static Address shop_address(const Settings *settings)
{
    const in_port_t port = htons((uint16_t)settings->nginx_port);
    Address v4 = { .v4 = { .sin_family = AF_INET, .sin_port = port } };
    Address v6 = { .v6 = { .sin6_family = AF_INET6, .sin6_port = port } };
    if (inet_pton(AF_INET, settings->nginx_address, &v4.v4.sin_addr) == 1)
        return v4;
    if (inet_pton(AF_INET6, settings->nginx_address, &v6.v6.sin6_addr) == 1)
        return v6;
    return (Address){ .any.sa_family = AF_UNSPEC };
}

static int socket_for(const Address *address)
{
    return socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

/* Closes a socket that has failed, and keeps its errno. */
static int give_up(int failed)
{
    const int cause = errno;
    if (failed >= 0)
        close(failed);
    errno = cause;
    return -1;
}

static int bind_to(Address address)
{
    const int bound = socket_for(&address);
    if (bound < 0 || setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) != 0 ||
        bind(bound, &address.any, sizeof address.local) != 0)
        return give_up(bound);
    return bound;
}

static int connect_to(Address address)
{
    const struct timeval wait = { .tv_usec = PROBE_WAIT_US };
    const int peer = socket_for(&address);
    if (peer < 0 || setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &wait, sizeof wait) != 0 ||
        setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait) != 0 ||
        connect(peer, &address.any, sizeof address.local) != 0)
        return give_up(peer);
    return peer;
}

int network_listen(const char *path)
{
    unlink(path);
    const int listener = bind_to(local_address(path));
    /* The kernel lowers the backlog to the most that it allows. */
    return listener < 0 || listen(listener, INT_MAX) != 0 ? give_up(listener) : listener;
}

/* nginx listens with SO_REUSEPORT, and would share a port with another shop without a word. */
const char *network_check_port(Arena *arena, const Settings *settings)
{
    const Address address = shop_address(settings);
    if (address.any.sa_family == AF_UNSPEC)
        return "nginx.address must be an IP address, such as 127.0.0.1, 0.0.0.0 or ::";

    const int trial = bind_to(address);
    if (trial >= 0) {
        close(trial);
        return NULL;
    }
    const char *cause =
        errno == EADDRINUSE ? "it is already in use; choose another with --port" : strerror(errno);
    return arena_printf(arena, "cannot listen on port %d of %s: %s", (int)settings->nginx_port,
                        settings->nginx_address, cause);
}

bool network_shop_is_ready(const Settings *settings)
{
    const Str request = STR("GET /api/ready HTTP/1.0\r\nHost: localhost\r\n\r\n");
    const int peer = connect_to(shop_address(settings));
    if (peer < 0)
        return false;

    char reply[1024] = "";
    const bool answered = send(peer, request.ptr, request.len, MSG_NOSIGNAL) > 0 &&
                          recv(peer, reply, sizeof reply - 1, MSG_WAITALL) > 0;
    close(peer);
    return answered && str_starts_with(str_of(reply), STR("HTTP/1.1 200 "));
}
