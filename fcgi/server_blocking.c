/* The shop and auth pools: one request at a time, on a connection of its own. */
#include "dispatch.h"

#include "base/clock.h"
#include "base/stop.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { PEER_TIMEOUT_MS = 30000, STOP_CHECK_MS = 1000, REST_MAX_MS = 150 };

static void serve(Server *server, Connection *connection)
{
    store_next_round(&server->store);
    Request *request = dispatch_read(server, connection);
    if (request)
        dispatch_reply(request, db_take_failure(server->store.db, dispatch_handle(request)));
    connection_close(connection);
}

/*
 * Low priority is not enough: a hash keeps its core for a whole time slice, and empties its caches.
 * So after one that had to share its core, the process rests. On a quiet machine it never does.
 */
static void serve_meekly(Server *server, Connection *connection)
{
    const int64_t began_ms = clock_steady_ms();
    const clock_t cpu_before = clock();
    serve(server, connection);
    const int64_t cpu_ms = (clock() - cpu_before) * SECOND_MS / CLOCKS_PER_SEC;
    if (clock_steady_ms() - began_ms > cpu_ms * 3 / 2)
        clock_sleep_ms(MIN(5 * cpu_ms, REST_MAX_MS));
}

void server_run_blocking(Server *server)
{
    /* The pool shares the listener. Exclusive waiting wakes one process for each connection. */
    const int poller = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event event = { .events = EPOLLIN | EPOLLEXCLUSIVE };
    INVARIANT(fcntl(server->listener, F_SETFL, O_NONBLOCK) == 0);
    INVARIANT(epoll_ctl(poller, EPOLL_CTL_ADD, server->listener, &event) == 0);

    while (!stop_requested()) {
        Connection *connection =
            connection_accept(server->listener, &server->peers, PEER_TIMEOUT_MS);
        if (connection)
            (server->pool == AUTH ? serve_meekly : serve)(server, connection);
        else
            epoll_wait(poller, &event, 1, STOP_CHECK_MS);
        meter_report(&server->meter, server->pool, server->store.redis);
    }
    close(poller);
}
