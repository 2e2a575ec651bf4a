/* Signing up, in and out. */
#include "access.h"
#include "views.h"

#include "store/accounts.h"
#include "store/addresses.h"
#include "store/revocations.h"

#include <inttypes.h>

static Error read_credentials(Request *request, const char **name, const char **password)
{
    *name = fields_text(request->fields, "name", NAME_LENGTH_MAX, 0);
    *password = fields_text(request->fields, "password", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    return request_check_fields(request);
}

static void set_cookie(Request *request, const char *token, int64_t lifetime_s)
{
    const bool secure =
        str_is(str_of(request_param(request, "REQUEST_SCHEME")), "https") ||
        str_starts_with(str_of(request->store->settings.shop_public_url), STR("https:"));
    response_header(&request->response, "Set-Cookie",
                    arena_printf(request->arena,
                                 SESSION_COOKIE "=%s; Path=/api; Max-Age=%" PRId64
                                                "; HttpOnly; SameSite=Lax%s",
                                 token, lifetime_s, secure ? "; Secure" : ""));
}

static Error sign_up(Request *request)
{
    Account account = { .role = ROLE_BUYER };
    const char *password;
    TRY(read_credentials(request, &account.name, &password));
    TRY(password_hash(request->arena, password, &account.password_hash));
    TRY(REQUEST_WRITE(request, account_create(request->store, &account)));
    response_created(&request->response, account.id);
    return OK;
}

static Error sign_in(Request *request)
{
    const char *name, *password;
    TRY(read_credentials(request, &name, &password));
    Account account = { 0 };
    const bool exists = !account_load_by_name(request->store, name, &account).code;
    if (!password_matches(account.password_hash, password) || !exists)
        return fail(ERR_UNAUTHENTICATED, "the name or the password is wrong");
    if (account.banned)
        return fail(ERR_FORBIDDEN, "this account is banned");

    const char *token = account_token(request->store, &account);
    /* Another site's form must not sign the browser in to an account of that site's choosing. */
    if (!request_param(request, "HTTP_ORIGIN") || access_is_same_origin(request))
        set_cookie(request, token, request->store->settings.shop_session_s);
    emit_text(response_json(&request->response, 201), "token", token);
    return OK;
}

static Error sign_out(Request *request)
{
    revocations_add_token(request->store, &request->token);
    set_cookie(request, "", 0);
    return OK;
}

static Error show_me(Request *request)
{
    Buffer *json = response_json(&request->response, 200);
    views_account(json, &request->account);
    Address address;
    views_address(json, address_of_account(request->store, request->account.id, &address) ? &address
                                                                                          : NULL);
    return OK;
}

const Route sessions_routes[] = {
    { POST, "/api/accounts", AUTH, ANYONE, JSON, sign_up },
    { POST, "/api/sessions", AUTH, ANYONE, JSON, sign_in },
    { DELETE, "/api/sessions/current", SHOP, SIGNED_IN, NO_BODY, sign_out },
    { GET, "/api/me", SHOP, SIGNED_IN, NO_BODY, show_me },
    { 0 },
};
