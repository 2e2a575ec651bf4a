/* The shop's look, abilities and legal texts. */
#include "request.h"

#include "media/markdown.h"
#include "providers/provider.h"
#include "shop/currency.h"
#include "store/emails.h"
#include "store/pictures.h"
#include "store/storefront.h"

enum { SHOP_NAME_LENGTH_MAX = 100, FOOTER_LENGTH_MAX = 1000, COLOUR_DIGITS = 6 };

static Buffer *reply_with_look(Request *request, const Storefront *front)
{
    Buffer *json = response_json(&request->response, 200);
    emit_text(json, "name", front->name);
    emit_text(json, "logo", picture_url(request->arena, front->logo));
    emit_text(json, "colour", front->colour);
    emit_text(json, "footer", front->footer);
    return json;
}

static Error show_shop(Request *request)
{
    const Settings *settings = &request->store->settings;
    const Storefront front = storefront_load(request->store);
    Buffer *json = reply_with_look(request, &front);
    emit_text(json, "currency", settings->shop_currency);
    emit_int(json, "currency_digits", currency_digits(settings->shop_currency));
    emit_bool(json, "sign_up", settings->shop_sign_up);
    emit_int_or_null(json, "sign_up_work_bits", settings->limits_sign_up_work_bits);
    emit_bool(json, "mail", emails_are_on(settings));
    providers_emit(json, "payment_methods", settings, -1);
    return OK;
}

static Error show_legal(Request *request)
{
    const Storefront front = storefront_load(request->store);
    Buffer *json = response_json(&request->response, 200);
    emit_text(json, "terms_html", markdown_to_html(request->arena, front.terms));
    emit_text(json, "privacy_html", markdown_to_html(request->arena, front.privacy));
    return OK;
}

static Error show_as_typed(Request *request)
{
    const Storefront front = storefront_load(request->store);
    Buffer *json = reply_with_look(request, &front);
    emit_text(json, "terms", front.terms);
    emit_text(json, "privacy", front.privacy);
    return OK;
}

static const char *read_colour(Fields fields)
{
    const Str colour = str_of(fields_text(fields, "colour", SHOP_NAME_LENGTH_MAX, 0));
    if (colour.len != 1 + COLOUR_DIGITS || colour.ptr[0] != '#' ||
        strspn(colour.ptr + 1, "0123456789abcdefABCDEF") != COLOUR_DIGITS)
        fields_refuse(fields, "colour", "must be # and six hexadecimal digits, like #d92d20");
    return colour.ptr;
}

static Error change_shop(Request *request)
{
    const Fields fields = request->fields;
    Storefront changes = { .terms = markdown_field(fields, "terms"),
                           .privacy = markdown_field(fields, "privacy") };
    if (fields_has(fields, "name"))
        changes.name = fields_text(fields, "name", SHOP_NAME_LENGTH_MAX, 0);
    if (fields_has(fields, "colour"))
        changes.colour = read_colour(fields);
    if (fields_mentions(fields, "footer"))
        changes.footer =
            str_of(fields_text(fields, "footer", FOOTER_LENGTH_MAX, TEXT_OPTIONAL | TEXT_LINES))
                .ptr;
    TRY(request_check_fields(request));

    request->action_detail = changes.name;
    return REQUEST_WRITE(request, storefront_change(request->store, &changes));
}

const Route storefront_routes[] = {
    { GET, "/api/shop", SHOP, ANYONE, NO_BODY, show_shop, .cached = true },
    { GET, "/api/shop/legal", SHOP, ANYONE, NO_BODY, .handler = show_legal },
    { GET, "/api/admin/shop", SHOP, ADMIN, NO_BODY, .handler = show_as_typed },
    { PATCH, "/api/shop", SHOP, ADMIN, LARGE_JSON, change_shop, .action = "shop.change",
      .own_transaction = true },
    { 0 },
};
