/*
 * libfcgi would block in accept(), and then serve one connection for as long as nginx keeps it.
 * So we accept, and hand it the socket through two fields that its header calls private: `ipcFd`
 * and `keepConnection`. This is the only file that touches them.
 */
#include "connection.h"

#include <fcgiapp.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

struct Connection {
    FCGX_Request fcgi;
};

Connection *connection_accept(int listener, Peers *peers, int64_t timeout_ms)
{
    const int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0)
        return NULL;
    if (!peers_admit(peers, socket)) {
        close(socket);
        return NULL;
    }
    /* libfcgi blocks inside a request. nginx sends each whole, so only a dead peer times out. */
    const struct timeval timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000 };
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);

    Connection *connection = malloc(sizeof *connection);
    INVARIANT(connection != NULL);
    /* With no listener, it fails where it would accept. */
    FCGX_InitRequest(&connection->fcgi, -1, 0);
    connection->fcgi.ipcFd = socket;
    connection->fcgi.keepConnection = 1;
    FCGX_Detach(&connection->fcgi); /* Else a close lingers for up to 2 s. */
    return connection;
}

void connection_close(Connection *connection)
{
    FCGX_Free(&connection->fcgi, 1);
    free(connection);
}

void connection_reply_with_close(Connection *connection)
{
    setsockopt(connection->fcgi.ipcFd, IPPROTO_TCP, TCP_CORK, &(int){ 1 }, sizeof(int));
}

int connection_socket(const Connection *connection)
{
    return connection->fcgi.ipcFd;
}

char *const *connection_begin(Connection *connection)
{
    return FCGX_Accept_r(&connection->fcgi) == 0 ? connection->fcgi.envp : NULL;
}

bool connection_read_body(Connection *connection, Buffer *body, size_t size_max)
{
    char chunk[8192];
    int size;
    do {
        size = FCGX_GetStr(chunk, sizeof chunk, connection->fcgi.in);
        if (body->len <= size_max)
            buffer_add(body, (Str){ chunk, (size_t)size });
    } while (size == sizeof chunk);
    return FCGX_GetError(connection->fcgi.in) == 0;
}

bool connection_write(Connection *connection, Str bytes)
{
    return FCGX_PutStr(bytes.ptr, (int)bytes.len, connection->fcgi.out) == (int)bytes.len;
}

void connection_finish(Connection *connection)
{
    FCGX_Finish_r(&connection->fcgi);
}

void connection_abort(Connection *connection)
{
    FCGX_Free(&connection->fcgi, 1);
}
