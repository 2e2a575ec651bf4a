/* Winners who may be one person with several accounts. */
#include "lookup.h"
#include "views.h"

#include "store/duplicates.h"

static Error reply_with_groups(Request *request)
{
    Sale sale;
    TRY(lookup_sale(request, &sale));
    const Duplicates found = duplicates_of_sale(request->store, sale.id);

    Buffer *json = response_json(&request->response, 200);
    emit_array(json, "items");
    for (size_t i = 0; i < found.count; i++) {
        const DuplicateGroup *group = &found.groups[i];
        emit_object(json, NULL);
        emit_text(json, "kind", group->kind);
        emit_text(json, "value", group->value);
        emit_array(json, "orders");
        for (size_t k = 0; k < group->orders.count; k++) {
            emit_object(json, NULL);
            order_view(json, &group->orders.orders[k], true);
            emit_object_end(json);
        }
        emit_array_end(json);
        emit_object_end(json);
    }
    emit_array_end(json);
    return OK;
}

static Error list_duplicates(Request *request)
{
    return DB_SNAPSHOT(request->store->db, reply_with_groups(request));
}

const Route duplicates_routes[] = {
    { GET, "/api/merchant/sales/:id/duplicates", SHOP, MERCHANT, NO_BODY, list_duplicates },
    { 0 },
};
