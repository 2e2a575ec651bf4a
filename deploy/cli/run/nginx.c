#include "run/nginx.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/list.h"
#include "base/text.h"
#include "run/network.h"
#include "run/pages.h"
#include "run/template.h"
#include "run/upstreams.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <regex.h>
#include <sched.h>
#include <stdio.h>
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
    for (const char *item; (item = list_next(values->arena, &list));) {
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
    for (const char *item; (item = list_next(values->arena, &list));) {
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

/* Through a link, no character of the real path needs quoting. */
static const char *add_link(Arena *arena, const char *name, const char *target)
{
    const char *path = arena_printf(arena, NGINX_FOLDER "/%s", name);
    unlink(path);
    if (symlink(*target == '/' ? target : arena_printf(arena, "../../%s", target), path) != 0)
        return file_problem(arena, "make", path);
    return access(path, R_OK) == 0 ? NULL : file_problem(arena, "read", target);
}

static void add_port(Buffer *values, const char *name, const Settings *settings, int64_t port,
                     const char *protocols)
{
    const bool is_v6 = strchr(settings->nginx_address, ':') != NULL;
    template_add(values, name, is_v6 ? "[%s]:%" PRId64 "%s ipv6only=off" : "%s:%" PRId64 "%s",
                 settings->nginx_address, port, protocols);
}

static const char *add_tls(Buffer *values, const Settings *settings)
{
    Arena *arena = values->arena;
    if (!*settings->nginx_certificate != !*settings->nginx_certificate_key)
        return "nginx.certificate and nginx.certificate_key must be set together";
    if (!*settings->nginx_certificate)
        return settings->nginx_http_port ? "nginx.http_port needs nginx.certificate" : NULL;

    const Str origin = parse_origin(text_fold(arena, settings->shop_public_url));
    if (!str_starts_with(origin, STR("https:")))
        return "with nginx.certificate, shop.public_url must be like https://shop.example.com";
    template_add(values, "if_tls", "# nginx.certificate is set");
    if (settings->nginx_http_port) {
        template_add(values, "if_redirect", "# nginx.http_port is set");
        template_add(values, "origin", "%.*s", (int)origin.len, origin.ptr);
        add_port(values, "http_listen", settings, settings->nginx_http_port, "");
    }
    const char *problem = add_link(arena, "certificate.pem", settings->nginx_certificate);
    return problem ? problem : add_link(arena, "key.pem", settings->nginx_certificate_key);
}

static void add_rates(Buffer *values, const Settings *settings)
{
    const bool is_v6 = strchr(settings->nginx_address, ':') != NULL;
    /* Finding the network costs two patterns a request, and only IPv6 callers need it. */
    template_add(values, "caller",
                 is_v6 || *settings->nginx_trusted_proxies ? "$network" : "$binary_remote_addr");

    const int64_t rate = settings->nginx_requests_per_second;
    template_add(values, "rate", "%" PRId64, rate);
    template_add(values, "burst", "%" PRId64, rate * BURST_S);
    template_add(values, "auth_rate", "%" PRId64, howmany(rate, AUTH_RATE_DIVISOR));
    template_add(values, "auth_burst", "%" PRId64, howmany(rate, AUTH_BURST_DIVISOR));
}

NginxWorkers nginx_workers(rlim_t open_files)
{
    cpu_set_t cores;
    INVARIANT(sched_getaffinity(0, sizeof cores, &cores) == 0);
    const int count = CPU_COUNT(&cores);
    const rlim_t share = (rlim_t)MAX(CONNECTIONS_TOTAL / count, WORKER_CONNECTIONS_MIN);
    return (NginxWorkers){ count, (int)MIN(share, open_files), open_files < share };
}

static void add_workers(Buffer *values)
{
    struct rlimit files;
    INVARIANT(getrlimit(RLIMIT_NOFILE, &files) == 0);
    const NginxWorkers workers = nginx_workers(files.rlim_cur);
    template_add(values, "workers", "%d", workers.count);
    template_add(values, "connections", "%d", workers.connections_each);

    /* Started by root, nginx would turn into a user who cannot enter the shop's folder. */
    if (geteuid() == 0)
        template_add(values, "user", "root");
}

const char *nginx_configure(Arena *arena, const Settings *settings, const char *pages_folder)
{
    Buffer values = { .arena = arena };
    add_port(&values, "listen", settings, settings->nginx_port,
             *settings->nginx_certificate ? " ssl http2" : "");
    add_rates(&values, settings);
    add_workers(&values);
    if (settings->nginx_name_backend)
        template_add(&values, "if_named", "# nginx.name_backend is set");
    const char *problem = add_proxies(&values, str_of(settings->nginx_trusted_proxies));
    if (!problem)
        problem = add_origins(&values, str_of(settings->shop_allowed_origins));
    if (!problem)
        problem = add_tls(&values, settings);

    for (const EmbeddedFile *file = nginx_templates; !problem && file->name; file++)
        problem = file_write(arena, arena_printf(arena, NGINX_FOLDER "/%s", file->name),
                             template_fill(&values, file->text), 0600);
    if (!problem)
        problem = upstreams_write(arena, settings, settings->pools_rush, clock_now_ms());
    if (!problem)
        problem = add_link(arena, "html", pages_folder);
    return problem ? problem : pages_compress(arena, NGINX_FOLDER "/html", NGINX_FOLDER "/pages");
}

const char *nginx_check_ports(Arena *arena, const Settings *settings)
{
    const int64_t ports[] = { settings->nginx_port, settings->nginx_http_port };
    if (ports[0] == ports[1])
        return "nginx.http_port and nginx.port must differ";
    for (size_t i = 0; i < COUNT_OF(ports) && ports[i]; i++) {
        NetworkEndpoint endpoint;
        if (!network_endpoint(&endpoint, arena, settings->nginx_address, ports[i]))
            return "nginx.address must be an IP address, such as 127.0.0.1, 0.0.0.0 or ::";
        const char *problem =
            network_check_port(arena, &endpoint, i ? "nginx.http_port" : "--port");
        if (problem)
            return problem;
    }
    return NULL;
}

bool nginx_answers(const char *path)
{
    char request[256], reply[1024];
    snprintf(request, sizeof request, "GET %s HTTP/1.0\r\n\r\n", path);
    const NetworkEndpoint door = network_socket_file(NGINX_SOCKET);
    return network_ask(&door, str_of(request), reply, sizeof reply) &&
           str_starts_with(str_of(reply), STR("HTTP/1.1 200 "));
}
