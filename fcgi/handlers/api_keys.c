/* The keys with which another site signs its users in. */
#include "page.h"

#include "store/api_keys.h"

enum { KEY_NAME_LENGTH_MAX = 100 };

static void emit_key(Request *request, Buffer *json, Row row)
{
    (void)request;
    emit_id(json, "id", row_int(row, "id"));
    emit_text(json, "name", row_text(row, "name"));
    emit_time(json, "created_at", row_int(row, "created_at"));
}

static Error list_keys(Request *request)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    page_of_rows(request, api_keys_page(request->store, cursor.parts[0], PAGE_ROWS), emit_key);
    return OK;
}

static Error create_key(Request *request)
{
    const char *name = fields_text(request->fields, "name", KEY_NAME_LENGTH_MAX, 0);
    TRY(request_check_fields(request));
    const ApiKey key = api_key_create(request->store, name);

    request->action_target = str_from_int(request->arena, key.id).ptr;
    request->action_detail = name;
    response_created(&request->response, key.id);
    emit_text(&request->response.body, "key", key.secret);
    return OK;
}

static Error revoke_key(Request *request)
{
    return api_key_revoke(request->store, request->in_path.id);
}

const Route api_keys_routes[] = {
    { GET, "/api/admin/keys", SHOP, ADMIN, NO_BODY, list_keys },
    { POST, "/api/admin/keys", SHOP, ADMIN, JSON, create_key, .action = "key.create" },
    { DELETE, "/api/admin/keys/:id", SHOP, ADMIN, NO_BODY, revoke_key, .action = "key.revoke" },
    { 0 },
};
