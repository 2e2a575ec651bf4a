/* `redis.url`: one URL or, for a Cluster, several with commas between. */
#include "store/redis_node.h"

#include "base/text.h"

#include <curl/curl.h>

#ifdef SECKILL_REDIS_TLS
#include <hiredis_ssl.h>
#endif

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

static const char *start_tls(RedisAccess *access, const Settings *settings, const char *host)
{
#ifdef SECKILL_REDIS_TLS
    const char *ca_file = *settings->redis_ca_file ? settings->redis_ca_file : NULL;
    redisSSLContextError error = REDIS_SSL_CTX_NONE;
    redisInitOpenSSL();
    if (!access->tls)
        access->tls = redisCreateSSLContext(ca_file, ca_file ? NULL : "/etc/ssl/certs", NULL, NULL,
                                            host, &error);
    return access->tls ? NULL : redisSSLContextGetError(error);
#else
    (void)access, (void)settings, (void)host;
    return "rediss: needs a build with hiredis 1.0 or later; else use a private network, or stunnel";
#endif
}

void redis_node_release_access(RedisAccess *access)
{
#ifdef SECKILL_REDIS_TLS
    redisFreeSSLContext(access->tls);
#endif
    access->tls = NULL;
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
        (port && !str_to_int(str_of(port), &number)))
        return "it must look like redis://user:password@host:6379/0, or unix:///path";
    node->port = (int)number;
    node->host = *host == '[' ? arena_copy(arena, host + 1, strlen(host) - 2) : host;

    if (path && path[1] && !str_to_int(str_of(access->database = path + 1), &number))
        return "its path must be the number of a database";
    if (!access->password) {
        access->user = url_part(arena, url, CURLUPART_USER);
        access->password = url_part(arena, url, CURLUPART_PASSWORD);
    }
    return is_tls ? start_tls(access, settings, node->host) : NULL;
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
