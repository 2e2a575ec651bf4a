/* A backend that is taken has three ports, and names that cannot break out of nginx's file. */
#include "base/arena.h"
#include "limits/peers.h"

#include <netdb.h>

/* No name is found, so that fuzzing asks no name server. */
#define getaddrinfo(name, service, hints, found) ((void)(name), EAI_NONAME)

#include "../../deploy/cli/run/backend.c" // NOLINT(bugprone-suspicious-include)
#include "../../deploy/cli/run/network.c" // NOLINT(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Settings settings = { .database_url = "set", .redis_url = "set" };
    NetworkEndpoint backend, again;
    if (!backend_parse(&backend, &arena, &settings, "fuzz", arena_copy(&arena, bytes, size))) {
        for (BackendPool pool = 0; pool < POOL_COUNT; pool++) {
            const NetworkEndpoint *endpoint = backend_endpoint(&arena, &backend, pool, 1);
            INVARIANT(endpoint->port > 0 && endpoint->port <= UINT16_MAX);
            INVARIANT(!endpoint->name[strspn(endpoint->name, "0123456789abcdefABCDEF.:[]")]);
        }
        INVARIANT(!backend_parse(&again, &arena, &settings, "fuzz", backend.name));
        INVARIANT(strcmp(again.name, backend.name) == 0);
    }
    arena_close(&arena);
    return 0;
}
