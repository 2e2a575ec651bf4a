/* What every request goes through, in any pool. */
#pragma once

#include "request.h"
#include "server.h"

/* Monitors call these. They pass no frequency rule, and are in no metric and no log. */
bool dispatch_is_probe(const Route *route);

/* Reads one request into the store's arena. NULL if the peer has left instead. */
Request *dispatch_read(Server *server, Connection *connection);

/* Checks the request against its route, and runs the handler. */
MUST_CHECK Error dispatch_handle(Request *request);

/* Sends the response, or the error if there is one. */
void dispatch_reply(Request *request, Error error);
