/* Balances and refunds. */
#include "idempotency.h"
#include "lookup.h"
#include "page.h"
#include "views.h"

#include "store/accounts.h"
#include "store/ledger.h"
#include "store/payments.h"

static Error credit(Request *request)
{
    Account account;
    TRY(account_load(request->store, request->in_path.id, &account));
    const int64_t amount_minor = fields_int(request->fields, "amount", 1, PRICE_MAX_MINOR);
    TRY(request_check_fields(request));

    bool seen;
    request->action_detail = str_from_int(request->arena, amount_minor).ptr;
    TRY(idempotency_use_key(request, request->action_detail, &seen));
    if (!seen) {
        TRY(ledger_add(request->store, (Movement){ LEDGER_CREDIT, METHOD_BALANCE, account.id,
                                                   .amount_minor = amount_minor }));
        account.balance_minor += amount_minor;
    }
    emit_int(response_json(&request->response, 200), "balance", account.balance_minor);
    return OK;
}

static void emit_movement(Request *request, Buffer *json, Row row)
{
    (void)request;
    emit_time(json, "at", row_int(row, "at"));
    emit_text(json, "kind", row_text(row, "kind"));
    emit_int(json, "amount", row_int(row, "change"));
    emit_text(json, "order_id", row_text(row, "order_id"));
}

static Error list_movements(Request *request)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    page_of_rows(request,
                 ledger_page(request->store, request->account.id, cursor.parts[0], PAGE_ROWS),
                 emit_movement);
    return OK;
}

static Error refund(Request *request)
{
    Order order;
    TRY(lookup_order(request, request->in_path.name, AS_MERCHANT, &order));
    const int64_t amount_minor =
        fields_int_or(request->fields, "amount", 1, BALANCE_MAX_MINOR * 2, 0);
    const bool restock = fields_bool_or(request->fields, "restock", false);
    TRY(request_check_fields(request));

    bool seen;
    request->action_detail =
        arena_printf(request->arena, "%s%s",
                     amount_minor ? str_from_int(request->arena, amount_minor).ptr : "all",
                     restock ? ", restocked" : "");
    TRY(idempotency_use_key(request, request->action_detail, &seen));
    if (!seen)
        TRY(payment_refund(request->store, &order, amount_minor, restock));
    views_reply_with_state(request, 200, order.id, order.state);
    return OK;
}

const Route money_routes[] = {
    { POST, "/api/accounts/:id/credits", SHOP, ADMIN, JSON, credit, .action = "account.credit" },
    { GET, "/api/me/ledger", SHOP, SIGNED_IN, NO_BODY, list_movements },
    { POST, "/api/orders/:name/refund", SHOP, MERCHANT, JSON, refund, .action = "order.refund" },
    { 0 },
};
