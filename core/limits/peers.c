#include "limits/peers.h"

#include "base/clock.h"
#include "base/list.h"
#include "base/log.h"
#include "limits/address.h"

#include <netdb.h>

enum { LOG_EVERY_MS = 10000 };

typedef struct {
    int family;
    char text[NI_MAXHOST];
} End;

const char *peers_parse(Peers *peers, Arena *arena, const char *list)
{
    *peers = (Peers){ .ranges.arena = arena };
    Str rest = str_of(list);
    for (const char *item; (item = list_next(arena, &rest));) {
        if (!address_parse_range(str_of(item), BUFFER_PUSH(&peers->ranges, AddressRange)))
            return arena_printf(arena, "backend.peers: %s is not an IP address or a CIDR range",
                                item);
    }
    return NULL;
}

static End end_of(int socket, bool is_own)
{
    struct sockaddr_storage storage = { 0 };
    struct sockaddr *address = (struct sockaddr *)&storage;
    socklen_t size = sizeof storage;
    End end = { AF_UNSPEC };
    if ((is_own ? getsockname : getpeername)(socket, address, &size) == 0)
        end.family = storage.ss_family;
    if (end.family != AF_UNIX)
        getnameinfo(address, size, end.text, sizeof end.text, NULL, 0, NI_NUMERICHOST);
    return end;
}

bool peers_admit(Peers *peers, int socket)
{
    const End peer = end_of(socket, false);
    Address address;
    if (peer.family == AF_UNIX) /* Its file is the owner's alone. */
        return true;
    if (!address_parse(str_of(peer.text), &address))
        return false;
    if (address_in_ranges(address, BUFFER_ITEMS(&peers->ranges, AddressRange),
                          BUFFER_COUNT(&peers->ranges, AddressRange)))
        return true;

    /* `seckill run` knocks from the host's own address, to see that a pool is up. */
    const bool is_own = strcmp(peer.text, end_of(socket, true).text) == 0;
    if (!is_own &&
        (!peers->logged_at_ms || clock_steady_ms() - peers->logged_at_ms > LOG_EVERY_MS)) {
        log_error("refused a connection from %s, which is not in backend.peers", peer.text);
        peers->logged_at_ms = clock_steady_ms();
    }
    return false;
}
