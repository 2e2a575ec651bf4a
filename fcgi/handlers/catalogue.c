/* Browsing, searching and sharing products. */
#include "lookup.h"
#include "page.h"
#include "views.h"

#include "media/markdown.h"
#include "media/qr.h"
#include "store/catalogue.h"
#include "store/pictures.h"
#include "store/sales.h"

#include <inttypes.h>

enum { SEARCH_LENGTH_MAX = 200, SALES_SHOWN_EACH = 50 };

static void emit_card(Request *request, Buffer *json, Row product)
{
    emit_id(json, "id", row_int(product, "id"));
    emit_text(json, "name", row_text(product, "name"));
    emit_bool(json, "listed", row_int(product, "listed"));
    emit_text(json, "picture", picture_url(request->arena, row_text(product, "picture")));

    const Rows lead = catalogue_lead_sale(request->store, row_int(product, "id"));
    if (!lead.count) {
        emit_null(json, "sale");
        return;
    }
    const Row sale = rows_first(&lead);
    emit_object(json, "sale");
    emit_id(json, "id", row_int(sale, "id"));
    emit_int(json, "price", row_int(sale, "price"));
    emit_int_or_null(json, "list_price", row_int(sale, "list_price"));
    emit_time(json, "opens_at", row_int(sale, "opens_at"));
    emit_time(json, "closes_at", row_int(sale, "closes_at"));
    emit_object_end(json);
}

static Error list(Request *request, CatalogueFilter filter)
{
    Cursor cursor;
    TRY(page_cursor(request, &cursor));
    TRY(request_query(request, "q", SEARCH_LENGTH_MAX, &filter.search));
    page_of_rows(request, catalogue_page(request->store, filter, cursor.parts[0], PAGE_ROWS),
                 emit_card);
    return OK;
}

static Error list_catalogue(Request *request)
{
    return list(request, (CatalogueFilter){ 0 });
}

static Error list_own(Request *request)
{
    return list(request, (CatalogueFilter){ .merchant_id = lookup_merchant_id(request),
                                            .with_unlisted = true });
}

static Error emit_sale(Request *request, Buffer *json, int64_t sale_id)
{
    Sale sale;
    TRY(sale_load(request->store, sale_id, &sale));
    emit_object(json, NULL);
    views_sale(json, &sale);
    emit_object_end(json);
    return OK;
}

/* `?sale=` reaches a sale that is neither among the newest nor about to open. */
static Error emit_sales(Request *request, Buffer *json, int64_t product_id)
{
    int64_t wanted;
    TRY(request_query_id(request, "sale", &wanted));
    if (wanted && id_product_of_sale(wanted) != product_id)
        return sale_refusal(ERR_NOT_FOUND);

    emit_array(json, "sales");
    if (wanted) {
        TRY(emit_sale(request, json, wanted));
    } else {
        const Rows shown = catalogue_shown_sales(request->store, product_id, SALES_SHOWN_EACH);
        EACH_ROW (row, shown)
            TRY(emit_sale(request, json, row_int(row, "id")));
    }
    emit_array_end(json);
    return OK;
}

static Error reply_with_product(Request *request, const Product *product)
{
    Buffer *json = response_json(&request->response, 200);
    emit_id(json, "id", product->id);
    emit_text(json, "name", product->name);
    emit_bool(json, "listed", product->listed);
    emit_text(json, "description", product->description);
    emit_text(json, "description_html", markdown_to_html(request->arena, product->description));

    const Rows pictures = pictures_of_product(request->store, product->id);
    emit_array(json, "pictures");
    EACH_ROW (row, pictures)
        emit_text(json, NULL, picture_url(request->arena, row_text(row, "name")));
    emit_array_end(json);
    return emit_sales(request, json, product->id);
}

static Error show_product(Request *request)
{
    Product product;
    TRY(product_load(request->store, request->in_path.id, &product));
    return reply_with_product(request, &product);
}

static Error show_own(Request *request)
{
    Product product;
    TRY(lookup_product(request, &product));
    return reply_with_product(request, &product);
}

static Error show_qr(Request *request)
{
    Sale sale;
    TRY(sale_load(request->store, request->in_path.id, &sale));
    const char *link =
        arena_printf(request->arena, "%s/sale?id=%" PRId64,
                     settings_public_url(&request->store->settings, request->arena), sale.id);
    if (!qr_draw(response_body(&request->response, 200, "image/svg+xml"), link))
        return fail(ERR_UNAVAILABLE, "shop.public_url is too long for a QR code");
    return OK;
}

const Route catalogue_routes[] = {
    { GET, "/api/products", SHOP, ANYONE, NO_BODY, list_catalogue, .cached = true },
    { GET, "/api/products/:id", SHOP, ANYONE, NO_BODY, show_product, .cached = true },
    { GET, "/api/merchant/products", SHOP, MERCHANT, NO_BODY, .handler = list_own },
    { GET, "/api/merchant/products/:id", SHOP, MERCHANT, NO_BODY, .handler = show_own },
    { GET, "/api/sales/:id/qr", SHOP, ANYONE, NO_BODY, .handler = show_qr },
    { 0 },
};
