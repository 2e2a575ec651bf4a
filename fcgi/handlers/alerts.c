/* What needs a person: calls to the outside that fail, and what providers report. */
#include "lookup.h"
#include "page.h"

#include "store/alerts.h"

static void emit_alert(Request *request, Buffer *json, Row row)
{
    (void)request;
    const AlertActions actions = alert_actions(row_text(row, "kind"));
    emit_id(json, "id", row_int(row, "id"));
    emit_time(json, "at", row_int(row, "created_at"));
    emit_text(json, "channel", row_text(row, "channel"));
    emit_text(json, "kind", row_text(row, "kind"));
    emit_text(json, "problem", row_text(row, "problem"));
    emit_text(json, "order_id", row_text(row, "order_id"));
    emit_time(json, "next_try_at", row_int(row, "due_at"));
    emit_bool(json, "can_retry", actions.retry);
    emit_bool(json, "can_dismiss", actions.dismiss);
}

static Error list_alerts(Request *request)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    page_of_rows(
        request,
        alerts_page(request->store, lookup_merchant_id(request), cursor.parts[0], PAGE_ROWS),
        emit_alert);
    return OK;
}

static Error retry(Request *request)
{
    return alerts_retry(request->store, lookup_merchant_id(request), request->in_path.id);
}

static Error dismiss(Request *request)
{
    return alert_dismiss(request->store, lookup_merchant_id(request), request->in_path.id);
}

const Route alerts_routes[] = {
    { GET, "/api/merchant/alerts", SHOP, MERCHANT, NO_BODY, list_alerts },
    { POST, "/api/merchant/alerts/retry", SHOP, MERCHANT, NO_BODY, retry, .action = "alert.retry" },
    { POST, "/api/merchant/alerts/:id/retry", SHOP, MERCHANT, NO_BODY, retry,
      .action = "alert.retry" },
    { DELETE, "/api/merchant/alerts/:id", SHOP, MERCHANT, NO_BODY, dismiss,
      .action = "alert.dismiss" },
    { 0 },
};
