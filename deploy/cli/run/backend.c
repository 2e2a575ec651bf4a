#include "run/backend.h"

#include "limits/peers.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"

enum { FIRST_PORT_MAX = UINT16_MAX - (POOL_COUNT - 1) };

const char *const backend_pool_names[POOL_COUNT] = { "rush", "shop", "auth" };

/* The resolver would take a slip like 10.0.2 for an address. */
static bool is_name(const char *host)
{
    return !host[strspn(host, NAME_LETTERS "0123456789.")] && strpbrk(host, NAME_LETTERS);
}

const char *backend_parse(NetworkEndpoint *backend, Arena *arena, const Settings *settings,
                          const char *setting, const char *text)
{
    const char *colon = strrchr(text, ':');
    const size_t length = colon ? (size_t)(colon - text) : 0;
    const bool in_brackets = length > 2 && text[0] == '[' && text[length - 1] == ']';
    const char *host =
        in_brackets ? arena_copy(arena, text + 1, length - 2) : arena_copy(arena, text, length);
    int64_t port = 0;
    const bool has_port = colon && (in_brackets || !strchr(host, ':')) &&
                          str_to_int(str_of(colon + 1), &port) && port && port <= FIRST_PORT_MAX;

    if (has_port && is_name(host) && !(host = network_resolve(arena, host)))
        return arena_printf(arena, "%s: cannot find the host of %s", setting, text);
    if (!has_port || !network_endpoint(backend, arena, host, port))
        return arena_printf(arena, "%s: %s is not a host and port like 10.0.0.2:9000", setting,
                            text);
    if (!*settings->database_url || !*settings->redis_url)
        return arena_printf(arena, "%s: several hosts need database.url and redis.url", setting);
    return NULL;
}

const char *backend_of_host(const NetworkEndpoint **backend, Arena *arena, const Settings *settings)
{
    Peers peers;
    const char *problem = peers_parse(&peers, arena, settings->backend_peers);
    *backend = NULL;
    if (problem || !*settings->backend_listen)
        return problem;
    if (!peers.ranges.len)
        return "backend.listen needs backend.peers, the addresses of the hosts with nginx";

    NetworkEndpoint *own = ARENA_NEW(arena, NetworkEndpoint, 1);
    *backend = own;
    return backend_parse(own, arena, settings, "backend.listen", settings->backend_listen);
}

const char *backend_check_ports(Arena *arena, const Settings *settings)
{
    const NetworkEndpoint *backend = NULL;
    const char *problem = backend_of_host(&backend, arena, settings);
    for (BackendPool pool = 0; !problem && pool < POOL_COUNT; pool++)
        problem =
            network_check_port(arena, backend_endpoint(arena, backend, pool, 1), "backend.listen");
    return problem;
}

const NetworkEndpoint *backend_endpoint(Arena *arena, const NetworkEndpoint *backend,
                                        BackendPool pool, int number)
{
    NetworkEndpoint *endpoint = ARENA_NEW(arena, NetworkEndpoint, 1);
    if (backend)
        INVARIANT(network_endpoint(endpoint, arena, backend->host, backend->port + (int)pool));
    else if (pool == POOL_RUSH)
        *endpoint = network_socket_file(arena_printf(arena, "run/rush-%d.sock", number));
    else
        *endpoint =
            network_socket_file(arena_printf(arena, "run/%s.sock", backend_pool_names[pool]));
    return endpoint;
}

bool backend_is_up(Arena *arena, const Settings *settings)
{
    const NetworkEndpoint *backend = NULL;
    bool is_up = backend_of_host(&backend, arena, settings) == NULL;
    char reply[2];
    for (BackendPool pool = 0; is_up && pool < POOL_COUNT; pool++)
        is_up =
            network_ask(backend_endpoint(arena, backend, pool, 1), STR(""), reply, sizeof reply);
    return is_up;
}
