/* `redis.url`: one URL or, for a Cluster, several with commas between. */
#include "store/redis_tls.h"

#include "base/text.h"

#include <curl/curl.h>

#define PRIVATE_SOCKET "run/redis.sock"

enum { DEFAULT_PORT = 6379 };

/* NULL where the part is absent or empty. */
static const char *url_part(Arena *arena, CURLU *url, CURLUPart part)
{
    char *found = NULL;
    curl_url_get(url, part, &found,
                 part == CURLUPART_SCHEME || part == CURLUPART_PORT ? 0 : CURLU_URLDECODE);
    const char *copy = found && *found ? arena_printf(arena, "%s", found) : NULL;
    curl_free(found);
    return copy;
}

static const char *read_url(const Settings *settings, Arena *arena, CURLU *url, RedisAccess *access,
                            RedisNode *node)
{
    const char *scheme = url_part(arena, url, CURLUPART_SCHEME),
               *host = url_part(arena, url, CURLUPART_HOST);
    const char *path = url_part(arena, url, CURLUPART_PATH),
               *port = url_part(arena, url, CURLUPART_PORT);
    const bool is_tls = str_is(str_of(scheme), "rediss");
    int64_t number = DEFAULT_PORT;
    if (!host || !(is_tls || str_is(str_of(scheme), "redis")) ||
        (port && !str_to_int(str_of(port), &number)) || number == 0)
        return "it must look like redis://user:password@host:6379/0, or unix:///path;"
               " write any of , @ / ? # % in a password as %2C %40 %2F %3F %23 %25";
    node->port = (int)number;
    node->host = *host == '[' && host[1] ? arena_copy(arena, host + 1, strlen(host) - 2) : host;

    if (path && path[1] && !str_to_int(str_of(access->database = path + 1), &number))
        return "its path must be the number of a database";
    if (!access->password) {
        access->user = url_part(arena, url, CURLUPART_USER);
        access->password = url_part(arena, url, CURLUPART_PASSWORD);
    }
    return is_tls ? redis_tls_open(access, settings->redis_ca_file, node->host) : NULL;
}

Error redis_node_parse_urls(const Settings *settings, Arena *problems, RedisAccess *access,
                            Buffer *nodes)
{
    Arena *arena = nodes->arena;
    Str rest = *settings->redis_url ? str_of(settings->redis_url) : STR("unix://" PRIVATE_SOCKET);
    while (rest.len) {
        const Str piece = str_cut(&rest, ',');
        const char *text = text_trim(arena, arena_copy(arena, piece.ptr, piece.len));
        RedisNode *node = *BUFFER_PUSH(nodes, RedisNode *) = ARENA_NEW(arena, RedisNode, 1);
        if (str_starts_with(str_of(text), STR("unix://"))) {
            node->host = text + strlen("unix://");
            continue;
        }
        CURLU *url = curl_url();
        INVARIANT(url != NULL);
        /* A URL that does not parse has no parts, and is refused for that. */
        curl_url_set(url, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME);
        const char *problem = read_url(settings, arena, url, access, node);
        curl_url_cleanup(url);
        if (problem)
            return failf(problems, ERR_BAD_INPUT, "redis.url: %s", problem);
    }
    return OK;
}
