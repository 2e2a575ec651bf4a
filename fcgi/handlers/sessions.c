/* One's own account: signing up, in and out, and the password. */
#include "handlers/sessions.h"

#include "access.h"
#include "views.h"

#include "base/clock.h"
#include "base/text.h"
#include "shop/work.h"
#include "store/accounts.h"
#include "store/addresses.h"
#include "store/guesses.h"
#include "store/request_keys.h"
#include "store/revocations.h"

#include <inttypes.h>

#define DEVICE_COOKIE "device"
#define DEVICE_LIFETIME_S (365 * DAY_MS / SECOND_MS)

static Error read_credentials(Request *request, const char **name, const char **password)
{
    *name = fields_text(request->fields, "name", NAME_LENGTH_MAX, 0);
    *password = fields_text(request->fields, "password", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    return request_check_fields(request);
}

/* Another site's form must not sign the browser in to an account of that site's choosing. */
static void set_cookie(Request *request, const char *name, Str value, int64_t lifetime_s)
{
    if (request_param(request, "HTTP_ORIGIN") && !access_is_same_origin(request))
        return;
    const bool secure =
        str_is(str_of(request_param(request, "REQUEST_SCHEME")), "https") ||
        str_starts_with(str_of(request->store->settings.shop_public_url), STR("https:"));
    response_header(
        &request->response, "Set-Cookie",
        arena_printf(request->arena,
                     "%s=%.*s; Path=/api; Max-Age=%" PRId64 "; HttpOnly; SameSite=Lax%s", name,
                     (int)value.len, value.ptr, lifetime_s, secure ? "; Secure" : ""));
}

/*
 * The token carries the generation that was read together with the password's hash. So if the
 * password has changed since, the token is void from the start.
 */
void sessions_start(Request *request, int status, const Account *account)
{
    const char *token = account_token(request->store, account);
    set_cookie(request, SESSION_COOKIE, str_of(token), request->store->settings.shop_session_s);
    set_cookie(request, DEVICE_COOKIE, str_of(guesses_device_mark(request->store, account)),
               DEVICE_LIFETIME_S);
    emit_text(response_json(&request->response, status), "token", token);
}

void sessions_renew(Request *request, Buffer *json)
{
    const Store *store = request->store;
    const Token *token = &request->token;
    const char *renewed = token_renew(request->arena, &store->token_key, &request->account, token);
    bool in_cookie;
    access_presented_token(request, &in_cookie);
    if (in_cookie)
        set_cookie(request, SESSION_COOKIE, str_of(renewed),
                   (token->expires_at_ms - store->now_ms) / SECOND_MS);
    else
        emit_text(json, "token", renewed);
}

static Error check_password(Request *request, Guess guess, const char *password, Error if_wrong)
{
    guess.address = request_address(request);
    guess.device_mark = access_cookie(request, DEVICE_COOKIE);
    TRY(guess_count(request->store, &guess, &request->response.retry_after_s));
    if (!password_matches(guess.account->password_hash, password))
        return if_wrong;
    return guess_confirm(request->store, &guess);
}

Error sessions_check_own_password(Request *request, const char *password)
{
    const Account *account = &request->account;
    const Guess guess = { account->name, account, .session_nonce = request->token.nonce };
    return check_password(request, guess, password,
                          fail(ERR_FORBIDDEN, "the current password is wrong"));
}

static Error check_not_banned(const Account *account)
{
    return account->banned ? fail(ERR_FORBIDDEN, "this account is banned") : OK;
}

static Error create_buyer(Request *request, Account *account)
{
    TRY(account_create(request->store, account));
    return guesses_trust_address(request->store, account->id, request_address(request));
}

/* A proof fits one name, and is spent with it: a name can become free again. */
static Error create_proven_buyer(Request *request, Account *account, const char *proof)
{
    Store *store = request->store;
    bool spent = false;
    if (store->settings.limits_sign_up_work_bits) {
        const Str work = str_of(arena_printf(request->arena, "%s:%s", account->name, proof));
        TRY(request_keys_use(store, "sign-up", (int64_t)secret_hash(&store->token_key, work), "",
                             &spent));
    }
    return spent ? fail(ERR_FORBIDDEN, "this proof of work has been used")
                 : create_buyer(request, account);
}

static Error sign_up(Request *request)
{
    if (!request->store->settings.shop_sign_up)
        return fail(ERR_FORBIDDEN, "this shop takes no sign-ups");
    Account account = { .role = ROLE_BUYER }, holder;
    const char *password;
    const char *proof = fields_text(request->fields, "proof", PROOF_LENGTH_MAX, TEXT_OPTIONAL);
    TRY(read_credentials(request, &account.name, &password));
    TRY(account_check_name(request->arena, account.name));
    if (work_bits_for_sign_up(account.name, proof) <
        request->store->settings.limits_sign_up_work_bits)
        return fail(ERR_FORBIDDEN, "signing up needs a proof of work, made for this name");
    if (!account_load_by_name(request->store, account.name, &holder).code)
        return fail(ERR_NAME_TAKEN, NULL); /* Said before the hash, which is the costly part. */

    TRY(password_hash(request->arena, password, &account.password_hash));
    TRY(REQUEST_WRITE(request, create_proven_buyer(request, &account, proof)));
    response_created(&request->response, account.id);
    return OK;
}

static Error sign_in(Request *request)
{
    const char *name, *password;
    TRY(read_credentials(request, &name, &password));
    Account account;
    if (account_load_by_name(request->store, name, &account).code)
        account = (Account){ 0 };
    TRY(check_password(request, (Guess){ .name = name, .account = &account }, password,
                       fail(ERR_UNAUTHENTICATED, "the name or the password is wrong")));
    TRY(check_not_banned(&account));
    sessions_start(request, 201, &account);
    return OK;
}

static Error sign_in_external(Request *request)
{
    const char *subject =
        fields_text(request->fields, "subject", SUBJECT_LENGTH_MAX, TEXT_VERBATIM);
    if (!*text_trim(request->arena, subject) || text_has_controls(subject, false))
        fields_refuse(request->fields, "subject", "must be visible text on one line");
    TRY(request_check_fields(request));
    Account account;
    TRY(account_of_subject(request->store, subject, &account));
    TRY(check_not_banned(&account));

    const char *token = account_token(request->store, &account);
    Buffer *json = response_json(&request->response, 201);
    emit_text(json, "token", token);
    emit_text(json, "sign_in_url",
              arena_printf(request->arena, "%s/sign-in#token=%s",
                           settings_public_url(&request->store->settings, request->arena), token));
    return OK;
}

static Error adopt_token(Request *request)
{
    bool in_cookie;
    set_cookie(request, SESSION_COOKIE, access_presented_token(request, &in_cookie),
               (request->token.expires_at_ms - request->store->now_ms) / SECOND_MS);
    return OK;
}

static Error sign_out(Request *request)
{
    revocations_add_token(request->store, &request->token);
    set_cookie(request, SESSION_COOKIE, STR(""), 0);
    return OK;
}

static Error show_me(Request *request)
{
    Buffer *json = response_json(&request->response, 200);
    views_account(json, &request->account);
    const Email *email = &request->account.email;
    emit_text(json, "email", email->address);
    emit_text(json, "pending_email", email->pending);
    emit_text(json, "language", language_names[email->language]);
    if (email->address && !request->token.has_email) /* It was confirmed on another device. */
        sessions_renew(request, json);
    Address address;
    order_view_address(
        json, address_of_account(request->store, request->account.id, &address) ? &address : NULL);
    return OK;
}

static Error save_own_password(Request *request, const char *hash)
{
    TRY(access_confirm(request)); /* A reset or a ban may have come during the hashing. */
    request->account.password_hash = hash;
    account_save(request->store, &request->account);
    return OK;
}

static Error change_password(Request *request)
{
    const char *current = fields_text(request->fields, "current", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    const char *wanted = fields_text(request->fields, "password", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    TRY(request_check_fields(request));
    const Account *account = &request->account;
    if (!account->password_hash)
        return fail(ERR_FORBIDDEN, "this account has no password");
    TRY(sessions_check_own_password(request, current));

    const char *hash = NULL;
    TRY(password_hash(request->arena, wanted, &hash));
    TRY(REQUEST_WRITE(request, save_own_password(request, hash)));
    sessions_start(request, 200, account);
    return OK;
}

const Route sessions_routes[] = {
    { POST, "/api/accounts", AUTH, ANYONE, JSON, sign_up },
    { POST, "/api/sessions", AUTH, ANYONE, JSON, sign_in },
    { POST, "/api/sessions/external", SHOP, API_KEY, JSON, sign_in_external,
      .own_transaction = true },
    { PUT, "/api/sessions/current", SHOP, SIGNED_IN, NO_BODY, adopt_token,
      .own_transaction = true },
    { DELETE, "/api/sessions/current", SHOP, SIGNED_IN, NO_BODY, sign_out },
    { GET, "/api/me", SHOP, SIGNED_IN, NO_BODY, show_me },
    { PUT, "/api/me/password", AUTH, SIGNED_IN, JSON, change_password },
    { 0 },
};
