/*
 * Who may speak FastCGI to this host. The protocol has no authentication, and a pool believes what
 * it is told of the caller's address, so over TCP only the hosts of `backend.peers` are heard.
 */
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer ranges;        /* AddressRange */
    int64_t logged_at_ms; /* Of the last refusal in the log, on the steady clock. */
} Peers;

/* NULL, or the problem. The ranges live in `arena`. */
MUST_CHECK const char *peers_parse(Peers *peers, Arena *arena, const char *list);

/* Whether the other end of a connected socket may be heard. Logs some of those that may not. */
bool peers_admit(Peers *peers, int socket);
