#include "lookup.h"

enum { PRODUCT_NAME_LENGTH_MAX = 200, DESCRIPTION_LENGTH_MAX = 50000 };

static Error create_product(Request *request)
{
    const Fields fields = request->fields;
    Product product = { .merchant_id = request->account.id };
    product.name = fields_text(fields, "name", PRODUCT_NAME_LENGTH_MAX, 0);
    product.description = str_of(fields_text(fields, "description", DESCRIPTION_LENGTH_MAX,
                                             TEXT_OPTIONAL | TEXT_LINES))
                              .ptr;
    product.listed = fields_bool_or(fields, "listed", true);
    TRY(request_check_fields(request));

    TRY(product_create(request->store, &product));
    request->action_target = str_from_int(request->arena, product.id).ptr;
    request->action_detail = product.name;
    response_created(&request->response, product.id);
    return OK;
}

const Route products_routes[] = {
    { POST, "/api/products", SHOP, MERCHANT, JSON, create_product, .action = "product.create" },
    { 0 },
};
