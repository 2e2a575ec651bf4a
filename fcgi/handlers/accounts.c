/* What an admin does to other people's accounts, and the log of who did what. */
#include "access.h"
#include "page.h"
#include "views.h"

#include "store/account_lists.h"
#include "store/accounts.h"
#include "store/actions.h"

static Error list_accounts(Request *request)
{
    Cursor cursor;
    const char *search;
    AccountList list;
    TRY(page_cursor(request, &cursor));
    TRY(request_query(request, "q", SUBJECT_LENGTH_MAX, &search));
    TRY(account_lists_page(request->store, search, cursor.parts[0], PAGE_ROWS, &list));

    Buffer *json = page_begin(request);
    for (size_t i = 0; i < list.count && i < PAGE_SIZE; i++) {
        emit_object(json, NULL);
        views_account(json, &list.accounts[i]);
        emit_object_end(json);
    }
    /* The cursor is the next page's first account: the admin may anonymise any that is shown. */
    page_end(request, list.count > PAGE_SIZE ? &(Cursor){ { list.accounts[PAGE_SIZE].id } } : NULL);
    return OK;
}

/* So a shop never loses its last admin, even to two who demote each other at once. */
static Error load_another(Request *request, Account *account)
{
    TRY(access_confirm(request));
    TRY(account_load(request->store, request->in_path.id, account));
    if (account->id == request->account.id)
        return fail(ERR_FORBIDDEN, "only another admin may do that to your account");
    return OK;
}

static Error change(Request *request)
{
    Account account;
    TRY(load_another(request, &account));
    const Role role =
        (Role)fields_choice(request->fields, "role", role_names, ROLE_COUNT, (int)account.role);
    const bool banned = fields_bool_or(request->fields, "banned", account.banned);
    TRY(request_check_fields(request));
    if (account.subject && role != ROLE_BUYER)
        return fail(ERR_WRONG_STATE,
                    "another site's user stays a buyer, since any API key can sign them in");

    request->action_detail =
        arena_printf(request->arena, "%s%s", role_names[role], banned ? ", banned" : "");
    if (role != account.role || banned != account.banned) {
        account.role = role;
        account.banned = banned;
        account_save(request->store, &account);
    }
    return OK;
}

static Error anonymise(Request *request)
{
    Account account;
    TRY(load_another(request, &account));
    account_anonymise(request->store, &account);
    return OK;
}

static Error save_password(Request *request, const char *hash)
{
    Account account;
    TRY(load_another(request, &account));
    if (!account.signs_in_by_name)
        return fail(ERR_WRONG_STATE, "nobody signs in to this account by name and password");
    account.password_hash = hash;
    account_save(request->store, &account);
    return OK;
}

static Error reset_password(Request *request)
{
    const char *wanted = fields_text(request->fields, "password", PASSWORD_SIZE_MAX, TEXT_VERBATIM);
    TRY(request_check_fields(request));
    const char *hash = NULL;
    TRY(password_hash(request->arena, wanted, &hash));
    return REQUEST_WRITE(request, save_password(request, hash));
}

static void emit_action(Request *request, Buffer *json, Row row)
{
    (void)request;
    emit_time(json, "at", row_int(row, "at"));
    emit_text(json, "actor", row_text(row, "actor"));
    emit_text(json, "action", row_text(row, "action"));
    emit_text(json, "target", row_text(row, "target"));
    emit_text(json, "detail", row_text(row, "detail"));
}

static Error list_actions(Request *request)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    page_of_rows(request, actions_page(request->store, cursor.parts[0], PAGE_ROWS), emit_action);
    return OK;
}

const Route accounts_routes[] = {
    { GET, "/api/admin/accounts", SHOP, ADMIN, NO_BODY, list_accounts },
    { PATCH, "/api/accounts/:id", SHOP, ADMIN, JSON, change, .action = "account.change" },
    { DELETE, "/api/accounts/:id", SHOP, ADMIN, NO_BODY, anonymise, .action = "account.anonymise" },
    { PUT, "/api/accounts/:id/password", AUTH, ADMIN, JSON, reset_password,
      .action = "account.password" },
    { GET, "/api/admin/log", SHOP, ADMIN, NO_BODY, list_actions },
    { 0 },
};
