#include "creation.h"

#include "shop/digest.h"
#include "store/request_keys.h"

#include <inttypes.h>

static const char *scope_of(const Request *request)
{
    return arena_printf(request->arena, "%" PRId64 " makes %s", request->account.id, request->path);
}

Error creation_recall(const Request *request, int64_t *id)
{
    *id = 0;
    int64_t key_hash = 0;
    TRY(request_key_hash(request, &key_hash));
    if (!key_hash)
        return OK;
    Hashing body = digest_begin();
    digest_add(&body, request->body);
    bool seen;
    TRY(request_keys_use(request->store, scope_of(request), key_hash, digest_end(body).text,
                         &seen));
    *id = seen ? request_keys_made_id(request->store, scope_of(request), key_hash) : 0;
    return OK;
}

Error creation_reply(Request *request, int64_t id)
{
    int64_t key_hash = 0;
    TRY(request_key_hash(request, &key_hash));
    if (key_hash)
        request_keys_set_made_id(request->store, scope_of(request), key_hash, id);
    request->action_target = str_from_int(request->arena, id).ptr;
    response_created(&request->response, id);
    return OK;
}
