/* The shop and auth pools: one request at a time, on a connection of its own. */
#include "dispatch.h"

#include "base/stop.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { PEER_TIMEOUT_MS = 30000, STOP_CHECK_MS = 1000 };

static void serve(Server *server, Connection *connection)
{
    store_next_round(&server->store);
    Request *request = dispatch_read(server, connection);
    if (request)
        dispatch_reply(request, db_take_failure(server->store.db, dispatch_handle(request)));
    connection_close(connection);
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
            serve(server, connection);
        else
            epoll_wait(poller, &event, 1, STOP_CHECK_MS);
        meter_report(&server->meter, server->pool, server->store.redis);
    }
    close(poller);
}
