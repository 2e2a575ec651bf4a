#include "request.h"

#include "base/text.h"
#include "store/actions.h"

#include <inttypes.h>

enum { ID_LENGTH_MAX = 19, CHARSET_LENGTH_MAX = 40 };

const char *request_param(const Request *request, const char *name)
{
    const size_t length = strlen(name);
    for (char *const *param = request->params; *param; param++) {
        if (**param == *name && strncmp(*param, name, length) == 0 && (*param)[length] == '=')
            return *param + length + 1;
    }
    return NULL;
}

const char *request_address(const Request *request)
{
    return str_of(request_param(request, "REMOTE_ADDR")).ptr;
}

Error request_query(const Request *request, const char *name, int64_t length_max,
                    const char **value)
{
    *value = NULL;
    for (Str rest = str_of(request_param(request, "QUERY_STRING")); rest.len;) {
        Str pair = str_cut(&rest, '&');
        if (!str_is(str_cut(&pair, '='), name))
            continue;
        const Str decoded = str_url_decode(request->arena, pair);
        const int64_t length = text_length(decoded);
        if (length < 0 || length > length_max)
            return failf(request->arena, ERR_BAD_INPUT,
                         "%s must be at most %" PRId64 " characters of UTF-8, without NUL", name,
                         length_max);
        const char *trimmed = text_trim(request->arena, decoded.ptr);
        *value = *trimmed ? trimmed : NULL;
        break;
    }
    return OK;
}

Error request_query_id(const Request *request, const char *name, int64_t *id)
{
    const char *digits;
    TRY(request_query(request, name, ID_LENGTH_MAX, &digits));
    *id = 0;
    if (digits && (!str_to_int(str_of(digits), id) || *id == 0))
        return failf(request->arena, ERR_BAD_INPUT, "%s must be an id", name);
    return OK;
}

Error request_charset(const Request *request, const char **charset)
{
    TRY(request_query(request, "charset", CHARSET_LENGTH_MAX, charset));
    *charset = *charset ? *charset : "utf-8";
    return OK;
}

Error request_check_fields(const Request *request)
{
    fields_refuse_unknown(request->fields);
    return fail_if(fields_problem(request->fields), ERR_BAD_INPUT);
}

Error request_log_action(Request *request, Error outcome)
{
    if (outcome.code || !request->route->action || request->account.role == ROLE_BUYER)
        return outcome;
    const PathValues values = request->in_path;
    const char *target = values.id ? str_from_int(request->arena, values.id).ptr
                                   : arena_copy(request->arena, values.name.ptr, values.name.len);
    actions_add(request->store, request->account.id, request->route->action,
                request->action_target ? request->action_target : target, request->action_detail);
    return OK;
}
