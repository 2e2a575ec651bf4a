/* One's own mail address: giving, confirming and removing it, and a new password by mail. */
#include "access.h"
#include "handlers/sessions.h"

#include "store/accounts.h"
#include "store/emails.h"

static Error check_mail_is_on(const Request *request)
{
    return emails_are_on(&request->store->settings)
               ? OK
               : fail(ERR_WRONG_STATE, "this shop sends no mail");
}

static const char *read_address(Request *request)
{
    const char *address =
        email_parse(request->arena, fields_text(request->fields, "address", EMAIL_LENGTH_MAX, 0));
    if (!address)
        fields_refuse(request->fields, "address", "must be a mail address, like name@example.com");
    return address;
}

static void read_preferences(Fields fields, Email *email)
{
    email->language = (Language)fields_choice(fields, "language", language_names, LANGUAGE_COUNT,
                                              (int)email->language);
    email->utc_offset_min = fields_int_or(fields, "utc_offset_min", -UTC_OFFSET_MAX_MIN,
                                          UTC_OFFSET_MAX_MIN, email->utc_offset_min);
}

static Error save_pending(Request *request, const Account *account, const char *address)
{
    TRY(access_confirm(request));
    emails_save_preferences(request->store, account);
    emails_ask_confirmation(request->store, account, address);
    return OK;
}

/* An address can reset the password, so a borrowed session is not enough to give one. */
static Error give_address(Request *request)
{
    TRY(check_mail_is_on(request));
    Account account = request->account;
    const char *address = read_address(request);
    read_preferences(request->fields, &account.email);
    const char *password = fields_text(request->fields, "password", PASSWORD_SIZE_MAX,
                                       TEXT_VERBATIM | (account.password_hash ? 0 : TEXT_OPTIONAL));
    TRY(request_check_fields(request));
    if (account.password_hash)
        TRY(sessions_check_own_password(request, password));
    TRY(emails_count_request(request->store, LINK_CONFIRM, address, account.id,
                             &request->response.retry_after_s));
    return REQUEST_WRITE(request, save_pending(request, &account, address));
}

static Error save_preferences(Request *request)
{
    TRY(access_confirm(request));
    read_preferences(request->fields, &request->account.email);
    TRY(request_check_fields(request));
    emails_save_preferences(request->store, &request->account);
    return OK;
}

static Error change_preferences(Request *request)
{
    return REQUEST_WRITE(request, save_preferences(request));
}

static Error forget_address(Request *request)
{
    TRY(access_confirm(request));
    emails_remove(request->store, &request->account);
    return OK;
}

static Error remove_address(Request *request)
{
    TRY(REQUEST_WRITE(request, forget_address(request)));
    sessions_renew(request, response_json(&request->response, 200));
    return OK;
}

/* Mail is often opened in another browser, so this needs no session. Nor does it start one. */
static Error confirm_address(Request *request)
{
    const char *link = fields_text(request->fields, "token", LINK_LENGTH_MAX, 0);
    TRY(request_check_fields(request));
    Account account;
    TRY(emails_open_link(request->store, LINK_CONFIRM, link, &account));
    TRY(emails_confirm(request->store, &account));

    Buffer *json = response_json(&request->response, 200);
    emit_text(json, "address", account.email.address);
    if (account.id == request->account.id && account.generation == request->token.generation) {
        request->account = account;
        sessions_renew(request, json);
    }
    return OK;
}

static Error queue_reset(Request *request, const char *address)
{
    emails_ask_reset(request->store, address);
    return OK;
}

static Error ask_reset(Request *request)
{
    TRY(check_mail_is_on(request));
    const char *address = read_address(request);
    TRY(request_check_fields(request));
    TRY(emails_count_request(request->store, LINK_RESET, address, 0,
                             &request->response.retry_after_s));
    return REQUEST_WRITE(request, queue_reset(request, address));
}

static Error save_password(Request *request, const char *link, const char *hash, Account *account)
{
    TRY(emails_open_link(request->store, LINK_RESET, link, account));
    account->password_hash = hash;
    account_save(request->store, account);
    return OK;
}

static Error reset_password(Request *request)
{
    const char *link = fields_text(request->fields, "token", LINK_LENGTH_MAX, 0);
    const char *wanted = fields_text(request->fields, "password", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    TRY(request_check_fields(request));
    Account account;
    /* Checked before the hash, which is the costly part, and again in the transaction. */
    TRY(emails_open_link(request->store, LINK_RESET, link, &account));
    const char *hash = NULL;
    TRY(password_hash(request->arena, wanted, &hash));
    TRY(REQUEST_WRITE(request, save_password(request, link, hash, &account)));
    sessions_start(request, 200, &account);
    return OK;
}

const Route email_routes[] = {
    { PUT, "/api/me/email", AUTH, SIGNED_IN, JSON, give_address },
    { PATCH, "/api/me/email", AUTH, SIGNED_IN, JSON, change_preferences },
    { DELETE, "/api/me/email", AUTH, SIGNED_IN, NO_BODY, remove_address },
    { POST, "/api/email/confirmations", SHOP, ANYONE, JSON, confirm_address },
    { POST, "/api/email/resets", SHOP, ANYONE, JSON, ask_reset, .own_transaction = true },
    { PUT, "/api/email/password", AUTH, ANYONE, JSON, reset_password },
    { 0 },
};
