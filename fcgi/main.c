#include "server.h"

#include "base/log.h"
#include "base/stop.h"

#include <fcgiapp.h>
#include <stdio.h>
#include <unistd.h>

static int usage(void)
{
    fputs("Usage: seckill-fcgi --dir DIR --pool rush|shop|auth   (a listening socket as input)\n"
          "       seckill-fcgi --routes\n",
          stderr);
    return 2;
}

static int print_routes(void)
{
    static const char *const access_names[] = { "anyone",   "signed_in", "buyer",
                                                "merchant", "admin",     "api_key" };
    const Route *route;
    for (size_t i = 0; (route = route_at(i)); i++)
        printf("%s %s %s %s\n", method_names[route->method], route->path, pool_names[route->pool],
               access_names[route->access]);
    return 0;
}

static Error serve(Server *server, const char *folder)
{
    if (chdir(folder) != 0)
        return fail(ERR_BAD_INPUT, "cannot enter the shop's folder");
    TRY(store_open(&server->store, server->pool == RUSH ? STORE_REDIS_ONLY : STORE_EXISTING));
    Store *store = &server->store;
    TRY(fail_if(peers_parse(&server->peers, &store->lasting, store->settings.backend_peers),
                ERR_BAD_INPUT));
    TRY(frequency_open(&server->frequency, &server->store));

    /* libfcgi installs signal handlers of its own, so ours come after. */
    INVARIANT(FCGX_Init() == 0);
    stop_on_signals();
    (server->pool == RUSH ? server_run_rush : server_run_blocking)(server);
    meter_report(&server->meter, server->pool, server->store.redis);
    return OK;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--routes") == 0)
        return print_routes();
    if (argc != 5 || strcmp(argv[1], "--dir") != 0 || strcmp(argv[3], "--pool") != 0)
        return usage();
    Server server = { .listener = STDIN_FILENO };
    while (server.pool < POOL_COUNT && strcmp(argv[4], pool_names[server.pool]) != 0)
        server.pool++;
    if (server.pool == POOL_COUNT)
        return usage();
    log_set_role(pool_names[server.pool]);

    const Error error = serve(&server, argv[2]);
    if (error.code)
        log_error("%s", error.detail);
    fields_forget(&server.last_body);
    revoked_close(&server.mirror.revoked);
    frequency_close(&server.frequency);
    store_close(&server.store);
    return error.code ? 1 : 0;
}
