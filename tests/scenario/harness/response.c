#include "http.h"

#include "scenario.h"

#include <json.h>

static void release(void *document)
{
    json_object_put(document);
}

Response response_of_json(const char *body)
{
    Response response = { .head = "", .body = body, .code = "", .json = json_tokener_parse(body) };
    if (response.json)
        scenario_defer(release, response.json);
    return response;
}

static json_object *find(Response response, const char *path)
{
    json_object *value = response.json;
    for (Str rest = str_of(path); value && rest.len;) {
        const Str step = str_cut(&rest, '.');
        int64_t index = 0;
        if (json_object_is_type(value, json_type_array) && str_to_int(step, &index))
            value = json_object_array_get_idx(value, (size_t)index);
        else
            value = json_object_object_get(value, arena_copy(scenario_arena(), step.ptr, step.len));
    }
    return value;
}

static json_object *require(Response response, const char *path, json_type type)
{
    json_object *value = find(response, path);
    if (!json_object_is_type(value, type))
        cr_assert_fail("no %s at \"%s\" in: %d %.2000s", json_type_to_name(type), path,
                       response.status, response.body);
    return value;
}

const char *response_text(Response response, const char *path)
{
    return json_object_get_string(require(response, path, json_type_string));
}

int64_t response_int(Response response, const char *path)
{
    return json_object_get_int64(require(response, path, json_type_int));
}

bool response_bool(Response response, const char *path)
{
    return json_object_get_boolean(require(response, path, json_type_boolean));
}

size_t response_count(Response response, const char *path)
{
    return json_object_array_length(require(response, path, json_type_array));
}

bool response_has(Response response, const char *path)
{
    return find(response, path) != NULL;
}

bool response_is(Response response, const char *path, const char *expected)
{
    const char *found = json_object_get_string(find(response, path));
    return found && strcmp(found, expected) == 0;
}

const char *response_header(Response response, const char *name)
{
    const char *start = text("\n%s: ", name);
    const char *line = strcasestr(response.head, start);
    if (!line)
        return NULL;
    const char *value = line + strlen(start);
    return arena_copy(scenario_arena(), value, strcspn(value, "\r"));
}

Response response_assert(Response response, int status, const char *code, const char *file,
                         int line)
{
    const bool status_fits = status ? response.status == status : response.status / 100 == 2;
    cr_assert(status_fits && (!code || strcmp(response.code, code) == 0),
              "%s:%d: expected %s %s, got %d %.2000s", file, line,
              status ? text("%d", status) : "2xx", code ? code : "", response.status,
              response.body);
    if (code && *code) {
        const Str type = str_of(response_header(response, "Content-Type"));
        cr_assert(str_is(type, "application/problem+json") && response_has(response, "detail"),
                  "%s:%d: not a whole problem: %s%s", file, line, response.head, response.body);
    }
    return response;
}
