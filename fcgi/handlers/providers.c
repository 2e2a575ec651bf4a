/* The routes that payment providers call. */
#include "request.h"

#include "base/fault.h"
#include "base/file.h"
#include "providers/provider.h"
#include "store/reports.h"

#include <ctype.h>

enum { VERIFY_FILE_SIZE_MAX = 4096 };

static const char *find_header(void *source, const char *name)
{
    const Request *request = source;
    char *param = arena_printf(request->arena, "HTTP_%s", name);
    for (char *letter = param; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    return request_param(request, param);
}

static Error take_reports(Store *store, const char *provider, const Buffer *reports)
{
    for (size_t i = 0; i < BUFFER_COUNT(reports, Report); i++)
        TRY(report_take(store, provider, &BUFFER_ITEMS(reports, Report)[i]));
    fault_point("in-notification");
    return OK;
}

/* Anyone may call, so nothing is locked before the signature is checked. */
static Error take_notification(Request *request)
{
    Store *store = request->store;
    const Provider *provider = provider_find(&store->settings, request->in_path.name);
    if (!provider || provider->settles_at_once)
        return fail(ERR_NOT_FOUND, "no such provider is set up");

    const Exchange exchange = { request->arena, &store->settings, store->now_ms };
    const HttpMessage message = { .body = request->body, find_header, request };
    Buffer reports = { .arena = request->arena };
    TRY(provider->read_notification(&exchange, &message, &reports));
    if (reports.len)
        TRY(REQUEST_WRITE(request, take_reports(store, provider->name, &reports)));
    response_json(&request->response, 200);
    return OK;
}

/* nginx sends /MP_verify_*.txt here, by which WeChat checks who owns the domain. */
static Error show_verify_file(Request *request)
{
    const char *path = request->store->settings.wechat_verify_file;
    if (!str_is(request->in_path.name, basename(path)))
        return fail(ERR_NOT_FOUND, "that is not the name of wechat.verify_file");
    Str content;
    if (file_read(request->arena, path, VERIFY_FILE_SIZE_MAX, &content))
        return fail(ERR_UNAVAILABLE, "wechat.verify_file cannot be read");
    buffer_add(response_body(&request->response, 200, "text/plain"), content);
    return OK;
}

const Route providers_routes[] = {
    { POST, "/api/payments/:name/notifications", SHOP, ANYONE, NO_BODY, take_notification,
      .own_transaction = true },
    { GET, "/api/payments/wechat/files/:name", SHOP, ANYONE, NO_BODY, show_verify_file },
    { 0 },
};
