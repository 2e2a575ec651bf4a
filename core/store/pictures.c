#include "store/pictures.h"

#include "base/base64.h"
#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "store/storefront.h"

#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_SIZE = 16 };

Picture picture_of(Arena *arena, Str webp)
{
    char hash[HASH_SIZE];
    crypto_generichash((unsigned char *)hash, sizeof hash, (const unsigned char *)webp.ptr,
                       webp.len, NULL, 0);
    const char *hex = str_to_hex(arena, (Str){ hash, sizeof hash });
    return (Picture){ arena_printf(arena, "%s.webp", hex), webp };
}

const char *picture_url(Arena *arena, const char *name)
{
    return name ? arena_printf(arena, "/pictures/%s", name) : NULL;
}

static const char *path_of(Arena *arena, const char *name)
{
    return arena_printf(arena, PICTURES_FOLDER "/%s", name);
}

/* A name from a path may be any bytes, and SQL takes only text. NULL matches no picture. */
static const char *picture_name(Arena *arena, Str name)
{
    return text_length(name) < 0 ? NULL : arena_copy(arena, name.ptr, name.len);
}

Error picture_load(Store *store, Str name, Picture *picture)
{
    const char *wanted = picture_name(store->arena, name);
    const Rows found =
        db_query(store->db, "SELECT base64 FROM pictures WHERE name = $1", sql_text(wanted));
    if (!found.count)
        return fail(ERR_NOT_FOUND, "there is no such picture");

    *picture = (Picture){ wanted, base64_decode(store->arena,
                                                str_of(row_text(rows_first(&found), "base64"))) };
    return picture->webp.len ? OK : fail(ERR_UNAVAILABLE, "the stored picture is damaged");
}

static void keep(Store *store, const Picture *picture)
{
    db_query(store->db,
             "INSERT INTO pictures (name, base64) VALUES ($1, $2) ON CONFLICT DO NOTHING",
             sql_text(picture->name), sql_text(base64_encode(store->arena, picture->webp)));
}

/* The copy goes before the commit: a missing one is made again, but a stray one would stay. */
static Error forget_if_unused(Store *store, const char *name)
{
    if (db_query_int(store->db,
                     "SELECT 1 FROM product_pictures WHERE name = $1"
                     " UNION ALL SELECT 1 FROM storefront WHERE logo = $1 LIMIT 1",
                     sql_text(name)))
        return OK;
    db_query(store->db, "DELETE FROM pictures WHERE name = $1", sql_text(name));
    unlink(path_of(store->arena, name));
    return OK;
}

Rows pictures_of_product(Store *store, int64_t product_id)
{
    return db_query(store->db,
                    "SELECT name FROM product_pictures WHERE product_id = $1 ORDER BY id",
                    sql_int(product_id));
}

Error picture_attach(Store *store, int64_t product_id, const Picture *picture)
{
    keep(store, picture);
    db_query(store->db,
             "INSERT INTO product_pictures (product_id, name) VALUES ($1, $2)"
             " ON CONFLICT DO NOTHING",
             sql_int(product_id), sql_text(picture->name));
    if (pictures_of_product(store, product_id).count > PICTURES_PER_PRODUCT)
        return failf(store->arena, ERR_LIMIT_REACHED, "a product can have %d pictures",
                     PICTURES_PER_PRODUCT);
    return OK;
}

Error picture_detach(Store *store, int64_t product_id, Str name)
{
    const char *wanted = picture_name(store->arena, name);
    if (!db_query(store->db, "DELETE FROM product_pictures WHERE product_id = $1 AND name = $2",
                  sql_int(product_id), sql_text(wanted))
             .changed)
        return fail(ERR_NOT_FOUND, "the product has no such picture");
    return forget_if_unused(store, wanted);
}

Error picture_set_logo(Store *store, const Picture *picture)
{
    const char *earlier = storefront_load(store).logo;
    if (picture)
        keep(store, picture);
    db_query(store->db, "UPDATE storefront SET logo = $1",
             sql_text(picture ? picture->name : NULL));
    return earlier ? forget_if_unused(store, earlier) : OK;
}

Error picture_sweep(Store *store, const char *file_name)
{
    const size_t digits = strspn(file_name, "0123456789abcdef");
    if (digits != 2 * (size_t)HASH_SIZE || strcmp(file_name + digits, ".webp") != 0)
        return OK;
    if (db_query_int(store->db, "SELECT 1 FROM pictures WHERE name = $1", sql_text(file_name)))
        return OK;
    TRY(db_take_failure(store->db, OK));
    unlink(path_of(store->arena, file_name));
    return OK;
}

void picture_cache(Store *store, const Picture *picture)
{
    const char *path = path_of(store->arena, picture->name);
    if (access(path, F_OK) == 0)
        return;
    const char *problem = file_write(store->arena, path, picture->webp, S_IRUSR | S_IWUSR);
    /* Somebody may have removed the picture while its copy was being written. */
    if (!problem)
        problem = DB_WRITE(store->db, forget_if_unused(store, picture->name)).detail;
    if (problem)
        log_error("%s", problem);
}
