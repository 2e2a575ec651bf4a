#include "access.h"

#include "server.h"
#include "store/accounts.h"
#include "store/api_keys.h"

#include <strings.h>

Str access_cookie(const Request *request, const char *name)
{
    for (Str cookies = str_of(request_param(request, "HTTP_COOKIE")); cookies.len;) {
        Str value = str_cut(&cookies, ';');
        if (str_starts_with(value, STR(" ")))
            str_cut(&value, ' ');
        if (str_is(str_cut(&value, '='), name))
            return value;
    }
    return STR("");
}

Str access_presented_token(const Request *request, bool *in_cookie)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_param(request, "HTTP_AUTHORIZATION");
    *in_cookie = !header || strncasecmp(header, scheme, sizeof scheme - 1) != 0;
    return *in_cookie ? access_cookie(request, SESSION_COOKIE) : str_of(header + sizeof scheme - 1);
}

bool access_is_same_origin(const Request *request)
{
    const char *origin = request_param(request, "HTTP_ORIGIN");
    const char *host = request_param(request, "HTTP_HOST");
    const char *after_scheme = origin ? strstr(origin, "://") : NULL;
    if (!after_scheme)
        return false;
    return (host && strcasecmp(after_scheme + strlen("://"), host) == 0) ||
           strcmp(origin, settings_public_url(&request->store->settings, request->arena)) == 0;
}

static Error check_not_revoked(Request *request, const Token *token)
{
    const Error revoked = fail(ERR_UNAUTHENTICATED, "this session has ended; sign in again");
    if (request->server->pool == RUSH) {
        const Mirror *mirror = &request->server->mirror;
        if (!mirror->is_current)
            return fail(ERR_UNAVAILABLE, "sessions cannot be checked in Redis just now; try again");
        request->account = (Account){ .id = token->account_id, .role = token->role };
        return revoked_has(&mirror->revoked, token) ? revoked : OK;
    }
    const bool is_good = !account_load(request->store, token->account_id, &request->account).code &&
                         !request->account.banned &&
                         !revocations_cover(request->store, token, &request->account);
    return db_take_failure(request->store->db, is_good ? OK : revoked);
}

Error access_identify(Request *request)
{
    bool in_cookie;
    const Str presented = access_presented_token(request, &in_cookie);
    if (!presented.len)
        return fail(ERR_UNAUTHENTICATED, "sign in first: there is no bearer token or cookie");
    if (in_cookie && request->route->method != GET && !access_is_same_origin(request))
        return fail(ERR_FORBIDDEN, "a request with the cookie must come from the shop's own pages");

    Token token;
    TRY(token_verify(&request->store->token_key, presented, request->store->now_ms, &token));
    const Error error = check_not_revoked(request, &token);
    if (error.code)
        request->account = (Account){ 0 };
    else
        request->token = token;
    return error;
}

Error access_confirm(Request *request)
{
    return check_not_revoked(request, &request->token);
}

static Error check_api_key(Request *request)
{
    if (request->account.id)
        return fail(ERR_FORBIDDEN, "this takes an API key, not an account's token");
    bool in_cookie;
    const Str presented = access_presented_token(request, &in_cookie);
    if (in_cookie || !api_key_is_in_force(request->store, presented))
        return fail(ERR_UNAUTHENTICATED, "the bearer token must be an API key that is in force");
    return OK;
}

Error access_check(Request *request, Error identified)
{
    const Access access = request->route->access;
    if (access == ANYONE)
        return OK;
    if (access == API_KEY)
        return check_api_key(request);
    TRY(identified);

    const Role role = request->account.role;
    if (access == BUYER && role != ROLE_BUYER)
        return fail(ERR_FORBIDDEN, "only a buyer's account may do that");
    if (access == MERCHANT && role != ROLE_MERCHANT && role != ROLE_ADMIN)
        return fail(ERR_FORBIDDEN, "only a merchant may do that");
    if (access == ADMIN && role != ROLE_ADMIN)
        return fail(ERR_FORBIDDEN, "only an admin may do that");
    return OK;
}
