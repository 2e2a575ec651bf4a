/* A merchant's list of those who may buy in a sale. */
#include "lookup.h"
#include "page.h"

#include "sheet/name_list.h"
#include "store/invites.h"

enum { UNKNOWN_SHOWN_MAX = 100 };

static Error store_list(Request *request, int64_t *account_ids, size_t count, bool invite_only)
{
    invites_replace(request->store, request->in_path.id, account_ids, count, invite_only);
    return OK;
}

/* Fills `account_ids`, writes the first names that are nobody's, and returns how many it found. */
static size_t find_accounts(Store *store, Sheet names, int64_t *account_ids, Buffer *json)
{
    size_t found = 0;
    emit_array(json, "unknown");
    for (size_t i = 0; i < names.count; i++) {
        const ArenaMark mark = arena_mark(store->arena);
        account_ids[found] = invites_find_account(store, names.rows[i].cells[0]);
        arena_rewind(store->arena, mark);
        if (account_ids[found])
            found++;
        else if (i - found < UNKNOWN_SHOWN_MAX)
            emit_text(json, NULL, names.rows[i].cells[0]);
    }
    emit_array_end(json);
    emit_int(json, "unknown_count", (int64_t)(names.count - found));
    return found;
}

/* An account may itself be called "name". The names above it must not pass for a title. */
static Error check_titles(Store *store, const Buffer *titles)
{
    for (size_t i = 0; i < BUFFER_COUNT(titles, const char *); i++) {
        const char *title = BUFFER_ITEMS(titles, const char *)[i];
        if (invites_find_account(store, title))
            return failf(store->arena, ERR_BAD_INPUT,
                         "the account \"%s\" stands above a line that reads as the heading:"
                         " move that line to the top",
                         title);
    }
    return OK;
}

static Error replace_invites(Request *request)
{
    Sale sale;
    Sheet names;
    const char *charset;
    TRY(lookup_sale(request, &sale));
    TRY(request_charset(request, &charset));
    TRY(name_list_read(request->arena, request->body, charset, &names));
    TRY(check_titles(request->store, &names.titles));

    Buffer *json = response_json(&request->response, 200);
    int64_t *account_ids = ARENA_NEW(request->arena, int64_t, names.count);
    const size_t found = find_accounts(request->store, names, account_ids, json);
    if (!found)
        return fail(ERR_BAD_INPUT, "no name in the list is an account's, so nothing was changed");
    request->action_detail = arena_printf(request->arena, "%zu accounts", found);
    TRY(REQUEST_WRITE(request, store_list(request, account_ids, found, true)));
    emit_int(json, "invited", invites_count(request->store, sale.id));
    return OK;
}

static Error open_to_all(Request *request)
{
    Sale sale;
    TRY(lookup_sale(request, &sale));
    return store_list(request, &(int64_t){ 0 }, 0, false);
}

static void emit_invited(Request *request, Buffer *json, Row row)
{
    (void)request;
    emit_id(json, "id", row_int(row, "id"));
    emit_text(json, "name", row_text(row, "name"));
}

static Error list_invites(Request *request)
{
    Sale sale;
    Cursor cursor;
    TRY(lookup_sale(request, &sale));
    TRY(page_cursor(request, &cursor));
    page_of_rows(request, invites_page(request->store, sale.id, cursor.parts[0], PAGE_ROWS),
                 emit_invited);
    emit_int(&request->response.body, "invited", invites_count(request->store, sale.id));
    return OK;
}

const Route invites_routes[] = {
    { GET, "/api/sales/:id/invites", SHOP, MERCHANT, NO_BODY, list_invites },
    { PUT, "/api/sales/:id/invites", SHOP, MERCHANT, UPLOAD, replace_invites,
      .action = "sale.invites", .in_force = true, .own_transaction = true },
    { DELETE, "/api/sales/:id/invites", SHOP, MERCHANT, NO_BODY, open_to_all,
      .action = "sale.open_to_all", .in_force = true },
    { 0 },
};
