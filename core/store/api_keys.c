#include "store/api_keys.h"

#include <sodium.h>

/* A key is random, so a fast hash protects it as well as a slow one. */
static Value hash_of(Store *store, Str secret)
{
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret.ptr, secret.len, NULL, 0);
    return sql_text(str_to_hex(store->arena, (Str){ (const char *)hash, sizeof hash }));
}

ApiKey api_key_create(Store *store, const char *name)
{
    char random[KEY_SIZE];
    randombytes_buf(random, sizeof random);
    const char *secret = arena_printf(store->arena, "seckill_%s",
                                      str_to_hex(store->arena, (Str){ random, sizeof random }));
    const int64_t id = db_query_int(
        store->db, "INSERT INTO api_keys (name, hash, created_at) VALUES ($1, $2, $3) RETURNING id",
        sql_text(name), hash_of(store, str_of(secret)), sql_int(store->now_ms));
    return (ApiKey){ id, secret };
}

Error api_key_revoke(Store *store, int64_t id)
{
    return db_query(store->db, "DELETE FROM api_keys WHERE id = $1", sql_int(id)).changed
               ? OK
               : fail(ERR_NOT_FOUND, "there is no such key");
}

bool api_key_is_in_force(Store *store, Str secret)
{
    return db_query_int(store->db, "SELECT id FROM api_keys WHERE hash = $1",
                        hash_of(store, secret));
}

Rows api_keys_page(Store *store, int64_t before_id, int64_t limit)
{
    return db_query(
        store->db,
        "SELECT id, name, created_at FROM api_keys WHERE id < $1 ORDER BY id DESC LIMIT $2",
        sql_int(before_id), sql_int(limit));
}
