#include "idempotency.h"

#include "shop/digest.h"
#include "store/request_keys.h"

#include <inttypes.h>

enum { KEY_LENGTH_MAX = 255 };

static const char *scope_of(const Request *request)
{
    return arena_printf(request->arena, "%" PRId64 " %s", request->account.id, request->path);
}

Error idempotency_key_hash(const Request *request, int64_t *hash)
{
    const Str key = str_of(request_param(request, "HTTP_IDEMPOTENCY_KEY"));
    if (key.len > KEY_LENGTH_MAX)
        return failf(request->arena, ERR_BAD_INPUT, "Idempotency-Key must be at most %d bytes",
                     KEY_LENGTH_MAX);
    *hash = key.len ? (int64_t)(secret_hash(&request->store->order_key, key) | 1) : 0;
    return OK;
}

Error idempotency_use_key(const Request *request, const char *meaning, bool *seen)
{
    int64_t key_hash = 0;
    *seen = false;
    TRY(idempotency_key_hash(request, &key_hash));
    if (!key_hash)
        return OK;
    return request_keys_use(request->store, scope_of(request), key_hash, meaning, seen);
}

Error idempotency_recall_made(const Request *request, int64_t *id)
{
    int64_t key_hash = 0;
    *id = 0;
    TRY(idempotency_key_hash(request, &key_hash));
    if (!key_hash)
        return OK;
    const char *scope = scope_of(request);
    bool seen;
    TRY(request_keys_use(request->store, scope, key_hash, digest_of(request->body).text, &seen));
    *id = seen ? request_keys_made_id(request->store, scope, key_hash) : 0;
    return OK;
}

Error idempotency_reply_made(Request *request, int64_t id)
{
    int64_t key_hash = 0;
    TRY(idempotency_key_hash(request, &key_hash));
    if (key_hash)
        request_keys_set_made_id(request->store, scope_of(request), key_hash, id);
    request->action_target = str_from_int(request->arena, id).ptr;
    response_created(&request->response, id);
    return OK;
}
