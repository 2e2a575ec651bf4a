/* A `redis.url` that is accepted names at least one server, and a refusal quotes none of it. */
#include "store/redis_tls.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Settings settings = { .redis_url = arena_copy(&arena, (const char *)bytes, size),
                                .redis_ca_file = "" };
    RedisAccess access = { 0 };
    Buffer nodes = { .arena = &arena };
    const Error error = redis_node_parse_urls(&settings, &arena, &access, &nodes);
    INVARIANT(error.code ? !strstr(error.detail, "hunter2") : nodes.len > 0);
    for (size_t i = 0; !error.code && i < BUFFER_COUNT(&nodes, RedisNode *); i++) {
        const RedisNode *node = BUFFER_ITEMS(&nodes, RedisNode *)[i];
        INVARIANT(node->host && node->port >= 0 && node->port <= UINT16_MAX);
    }
    redis_tls_close(&access);
    arena_close(&arena);
    return 0;
}
