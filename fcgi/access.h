/* Who the caller is, and whether the route lets them in. */
#pragma once

#include "request.h"

#define SESSION_COOKIE "session"

/* Fills in the token and the account. The error matters only if the route needs a sign-in. */
Error access_identify(Request *request);

MUST_CHECK Error access_check(Request *request, Error identified);

/* Inside a transaction: fails if the caller's session has ended since the request was let in. */
MUST_CHECK Error access_confirm(Request *request);

/* Empty if there is no such cookie. */
Str access_cookie(const Request *request, const char *name);

/* The token as it was presented, in the header or else the cookie. Empty if there is none. */
Str access_presented_token(const Request *request, bool *in_cookie);

/* False for a request that a page of another site has made, and for one with no Origin at all. */
bool access_is_same_origin(const Request *request);
