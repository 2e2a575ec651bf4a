/* Products' pictures and the shop's logo. */
#include "lookup.h"

#include "media/photo.h"
#include "store/pictures.h"

typedef Error (*Place)(Request *request, const Picture *picture);

static Error upload(Request *request, Place place, int status)
{
    Str webp;
    TRY(photo_prepare(request->arena, request->body, &webp));
    const Picture picture = picture_of(request->arena, webp);
    request->action_detail = picture.name;
    TRY(REQUEST_WRITE(request, place(request, &picture)));
    picture_cache(request->store, &picture);
    emit_text(response_json(&request->response, status), "url",
              picture_url(request->arena, picture.name));
    return OK;
}

static Error place_on_product(Request *request, const Picture *picture)
{
    Product product;
    TRY(lookup_product(request, &product));
    return picture_attach(request->store, product.id, picture);
}

static Error add_picture(Request *request)
{
    Product product;
    TRY(lookup_product(request, &product)); /* Spares the decoding; the transaction asks again. */
    return upload(request, place_on_product, 201);
}

static Error remove_picture(Request *request)
{
    Product product;
    TRY(lookup_product(request, &product));
    const Str name = request->in_path.name;
    request->action_detail = arena_copy(request->arena, name.ptr, name.len);
    return picture_detach(request->store, product.id, name);
}

static Error place_as_logo(Request *request, const Picture *picture)
{
    return picture_set_logo(request->store, picture);
}

static Error set_logo(Request *request)
{
    return upload(request, place_as_logo, 200);
}

static Error remove_logo(Request *request)
{
    return place_as_logo(request, NULL);
}

/* nginx asks for a file that it lacks: after a restore, or on another host than the upload's. */
static Error show_picture(Request *request)
{
    Picture picture;
    TRY(picture_load(request->store, request->in_path.name, &picture));
    picture_cache(request->store, &picture);
    response_header(&request->response, "Cache-Control", "max-age=86400");
    buffer_add(response_body(&request->response, 200, "image/webp"), picture.webp);
    return OK;
}

const Route pictures_routes[] = {
    { POST, "/api/products/:id/pictures", SHOP, MERCHANT, UPLOAD, add_picture,
      .action = "picture.add", .own_transaction = true },
    { DELETE, "/api/products/:id/pictures/:name", SHOP, MERCHANT, NO_BODY, remove_picture,
      .action = "picture.remove" },
    { PUT, "/api/shop/logo", SHOP, ADMIN, UPLOAD, set_logo, .action = "logo.set",
      .own_transaction = true },
    { DELETE, "/api/shop/logo", SHOP, ADMIN, NO_BODY, remove_logo, .action = "logo.remove" },
    { GET, "/api/pictures/:name", SHOP, ANYONE, NO_BODY, .handler = show_picture },
    { 0 },
};
