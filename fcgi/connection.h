/* One connection from nginx, with libfcgi doing the protocol and us doing the waiting. */
#pragma once

#include "base/buffer.h"
#include "limits/peers.h"

typedef struct Connection Connection;

/* NULL if nobody is waiting, or only a stranger. `listener` must not block. */
Connection *connection_accept(int listener, Peers *peers, int64_t timeout_ms);
void connection_close(Connection *connection);

/*
 * Holds the next reply back until the close, so that both travel in one TCP segment. Otherwise
 * nginx could send another request in between, and it never repeats a POST that it has sent.
 */
void connection_reply_with_close(Connection *connection);

/* -1 once libfcgi has closed it. */
int connection_socket(const Connection *connection);

/* Reads the head of a request: its "NAME=value" parameters, up to a NULL. NULL if the peer left. */
char *const *connection_begin(Connection *connection);

/* Reads to the end, but keeps only a little more than `size_max`. False if cut short. */
bool connection_read_body(Connection *connection, Buffer *body, size_t size_max);

/* False once the peer has gone. */
bool connection_write(Connection *connection, Str bytes);

/* Sends the reply, and ends the parameters' life. */
void connection_finish(Connection *connection);

/* Drops a reply that was begun, in a way that nginx reports to the client as broken. */
void connection_abort(Connection *connection);
