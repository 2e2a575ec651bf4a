#include "run/nginx.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "run/template.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <regex.h>
#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* 50,000 clients and their requests in flight, shared among the workers. */
    CONNECTIONS_TOTAL = 70000,
    WORKER_CONNECTIONS_MIN = 4096,
    /* At the default rate, 200 people behind one address can each make 80 requests at once... */
    BURST_S = 16,
    /* ...and sign up and sign in. One core hashes about a dozen passwords a second. */
    AUTH_RATE_DIVISOR = 100,
    AUTH_BURST_DIVISOR = 2,
};

extern const EmbeddedFile nginx_templates[];

/* The next item of a list that is separated by commas, in lower case; NULL at the end. */
static const char *next_item(Arena *arena, Str *list)
{
    while (list->len) {
        const Str item = str_cut(list, ',');
        const char *text = text_trim(arena, arena_copy(arena, item.ptr, item.len));
        if (*text)
            return text_fold(arena, text);
    }
    return NULL;
}

static bool is_address_range(Arena *arena, const char *text)
{
    Str bits = str_of(text);
    const Str host = str_cut(&bits, '/');
    const bool is_v6 = strchr(text, ':') != NULL;
    struct in6_addr parsed;
    int64_t length = 0;
    return inet_pton(is_v6 ? AF_INET6 : AF_INET, arena_copy(arena, host.ptr, host.len), &parsed) &&
           (!strchr(text, '/') || (str_to_int(bits, &length) && length <= (is_v6 ? 128 : 32)));
}

static const char *add_proxies(Buffer *values, Str list)
{
    if (list.len)
        template_add(values, "if_proxied", "# nginx.trusted_proxies is set");
    for (const char *item; (item = next_item(values->arena, &list));) {
        if (!is_address_range(values->arena, item))
            return arena_printf(values->arena,
                                "nginx.trusted_proxies: %s is not an IP address or a CIDR range",
                                item);
        template_add(values, "trusted_proxy", "%s", item);
    }
    return NULL;
}

/* An origin as a browser sends it: without a last slash or a default port. Empty if it is none. */
static Str parse_origin(const char *text)
{
    static const char pattern[] =
        "^((https?)://([a-z0-9_.-]{1,253}|\\[[0-9a-f:]{2,45}]))(:[0-9]{1,5})?/?$";
    enum { WHOLE, SITE, SCHEME, HOST, PORT, PART_COUNT };

    regex_t form;
    regmatch_t parts[PART_COUNT];
    INVARIANT(regcomp(&form, pattern, REG_EXTENDED) == 0);
    const bool matches = regexec(&form, text, PART_COUNT, parts, 0) == 0;
    regfree(&form);
    if (!matches)
        return STR("");

    const Str site = { text, (size_t)parts[SITE].rm_eo };
    const Str port = { text + site.len, (size_t)(parts[PORT].rm_eo - parts[PORT].rm_so) };
    const bool is_default = str_is(port, str_starts_with(site, STR("https")) ? ":443" : ":80");
    return (Str){ text, site.len + (is_default ? 0 : port.len) };
}

static const char *add_origins(Buffer *values, Str list)
{
    Buffer seen = { .arena = values->arena };
    for (const char *item; (item = next_item(values->arena, &list));) {
        const Str origin = parse_origin(item);
        if (!origin.len)
            return arena_printf(
                values->arena, "shop.allowed_origins: %s is not an origin like https://example.com",
                item);
        /* nginx refuses a map that has a key twice. */
        const char *quoted = arena_printf(values->arena, "\"%.*s\"", (int)origin.len, origin.ptr);
        if (!strstr(buffer_str(&seen).ptr, quoted))
            template_add(values, "allowed_origin", "%s", quoted);
        buffer_add_text(&seen, quoted);
    }
    if (seen.len)
        template_add(values, "if_cors", "# shop.allowed_origins is set");
    return NULL;
}

static void add_listening(Buffer *values, const Settings *settings)
{
    const bool is_v6 = strchr(settings->nginx_address, ':') != NULL;
    template_add(values, "listen", is_v6 ? "[%s]:%" PRId64 " ipv6only=off" : "%s:%" PRId64,
                 settings->nginx_address, settings->nginx_port);

    /* Finding the network costs two patterns a request, and only IPv6 callers need it. */
    template_add(values, "caller",
                 is_v6 || *settings->nginx_trusted_proxies ? "$network" : "$binary_remote_addr");

    const int64_t rate = settings->nginx_requests_per_second;
    template_add(values, "rate", "%" PRId64, rate);
    template_add(values, "burst", "%" PRId64, rate * BURST_S);
    template_add(values, "auth_rate", "%" PRId64, howmany(rate, AUTH_RATE_DIVISOR));
    template_add(values, "auth_burst", "%" PRId64, howmany(rate, AUTH_BURST_DIVISOR));
}

static void add_workers(Buffer *values)
{
    cpu_set_t cores;
    struct rlimit files;
    INVARIANT(sched_getaffinity(0, sizeof cores, &cores) == 0);
    INVARIANT(getrlimit(RLIMIT_NOFILE, &files) == 0);
    const int workers = CPU_COUNT(&cores);
    const rlim_t share = (rlim_t)MAX(CONNECTIONS_TOTAL / workers, WORKER_CONNECTIONS_MIN);
    template_add(values, "workers", "%d", workers);
    template_add(values, "connections", "%d", (int)MIN(share, files.rlim_cur));

    /* Started by root, nginx would turn into a user who cannot enter the shop's folder. */
    if (geteuid() == 0)
        template_add(values, "user", "root");
}

const char *nginx_configure(Arena *arena, const Settings *settings, Processes processes,
                            const char *pages_folder)
{
    Buffer values = { .arena = arena };
    add_listening(&values, settings);
    add_workers(&values);
    for (const Process *process = processes.first; process < processes.end; process++) {
        if (process->socket_path && !process->shares_socket_of)
            template_add(&values, arena_printf(arena, "%s_backend", process->role), "unix:%s",
                         process->socket_path);
    }
    const char *problem = add_proxies(&values, str_of(settings->nginx_trusted_proxies));
    if (!problem)
        problem = add_origins(&values, str_of(settings->shop_allowed_origins));

    for (const EmbeddedFile *file = nginx_templates; !problem && file->name; file++)
        problem = file_write(arena, arena_printf(arena, NGINX_FOLDER "/%s", file->name),
                             template_fill(&values, file->text), 0600);

    /* Through a link, no character of the real path needs quoting. */
    unlink(NGINX_FOLDER "/html");
    if (!problem && symlink(pages_folder, NGINX_FOLDER "/html") != 0)
        problem = file_problem(arena, "make", NGINX_FOLDER "/html");
    return problem;
}
