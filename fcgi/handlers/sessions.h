/* What sessions.c lends to the other routes of one's own account. */
#pragma once

#include "request.h"

/* Replies with a new token, and sets the cookies. */
void sessions_start(Request *request, int status, const Account *account);

/* The caller's token, saying what `request->account` says now. A page gets it in its cookie. */
void sessions_renew(Request *request, Buffer *json);

/* Of a caller who is signed in. It counts as a guess. */
MUST_CHECK Error sessions_check_own_password(Request *request, const char *password);
