/* A merchant publishes, edits and deletes products. */
#include "idempotency.h"
#include "lookup.h"

#include "media/markdown.h"

enum { PRODUCT_NAME_LENGTH_MAX = 200 };

static Error store_new(Request *request, Product *product)
{
    request->action_detail = product->name;
    TRY(idempotency_recall_made(request, &product->id));
    if (!product->id)
        TRY(product_create(request->store, product));
    return idempotency_reply_made(request, product->id);
}

static Error create_product(Request *request)
{
    const Fields fields = request->fields;
    Product product = { .merchant_id = request->account.id };
    product.name = fields_text(fields, "name", PRODUCT_NAME_LENGTH_MAX, 0);
    product.description = str_of(markdown_field(fields, "description")).ptr;
    product.listed = fields_bool_or(fields, "listed", true);
    TRY(request_check_fields(request));
    return REQUEST_WRITE(request, store_new(request, &product));
}

static Error store_changes(Request *request, const char *description)
{
    Product product;
    TRY(lookup_product(request, &product));
    const Fields fields = request->fields;
    if (fields_has(fields, "name"))
        product.name = fields_text(fields, "name", PRODUCT_NAME_LENGTH_MAX, 0);
    if (description)
        product.description = description;
    product.listed = fields_bool_or(fields, "listed", product.listed);
    TRY(request_check_fields(request));

    product_update(request->store, &product);
    request->action_detail =
        arena_printf(request->arena, "%s%s", product.name, product.listed ? "" : ", unlisted");
    return OK;
}

static Error change_product(Request *request)
{
    const char *description = markdown_field(request->fields, "description");
    return REQUEST_WRITE(request, store_changes(request, description));
}

static Error store_deletion(Request *request)
{
    Product product;
    TRY(lookup_product(request, &product));
    request->action_detail = product.name;
    return product_delete(request->store, product.id);
}

static Error delete_product(Request *request)
{
    TRY(REQUEST_WRITE(request, store_deletion(request)));
    if (request->store->changed_sale_id &&
        product_announce(request->store, request->in_path.id).code)
        return fail(ERR_UNAVAILABLE,
                    "the product is deleted, and its sales will close once Redis is back");
    return OK;
}

/* Checking Markdown and telling Redis are slow work, so each of these has its own transaction. */
const Route products_routes[] = {
    { POST, "/api/products", SHOP, MERCHANT, JSON, create_product, .action = "product.create",
      .own_transaction = true },
    { PATCH, "/api/products/:id", SHOP, MERCHANT, JSON, change_product, .action = "product.change",
      .own_transaction = true },
    { DELETE, "/api/products/:id", SHOP, MERCHANT, NO_BODY, delete_product,
      .action = "product.delete", .in_force = true, .own_transaction = true },
    { 0 },
};
