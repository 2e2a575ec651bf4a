#include "route.h"

#include "handlers_list.h"

#define AS_DECLARATION(resource) extern const Route resource##_routes[];
HANDLERS_LIST(AS_DECLARATION)

/* Each resource's rows stand beside its handlers, and end with an empty one. */
#define AS_ROWS(resource) resource##_routes,
static const Route *const resources[] = { HANDLERS_LIST(AS_ROWS) };

const char *const method_names[METHOD_COUNT] = { "GET", "POST", "PUT", "PATCH", "DELETE" };
const char *const pool_names[POOL_COUNT] = { "rush", "shop", "auth" };

static bool matches(const char *pattern, Str path, PathValues *values)
{
    *values = (PathValues){ .name = STR("") };
    if (path.len && path.ptr[path.len - 1] == '/')
        return false;
    Str rest = str_of(pattern);
    while (rest.len && path.len) {
        const Str wanted = str_cut(&rest, '/'), given = str_cut(&path, '/');
        bool fits;
        if (str_equal(wanted, STR(":id"))) /* One spelling for each id, and so one counter. */
            fits = str_to_int(given, &values->id) && given.ptr[0] != '0';
        else if (str_equal(wanted, STR(":name")))
            fits = (values->name = given).len > 0;
        else
            fits = str_equal(wanted, given);
        if (!fits)
            return false;
    }
    return rest.len == 0 && path.len == 0;
}

const Route *route_find(Pool pool, const char *method, Str path, PathValues *values)
{
    Method wanted = GET;
    while (wanted < METHOD_COUNT && strcmp(method, method_names[wanted]) != 0)
        wanted++;
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        for (const Route *route = resources[i]; route->path; route++) {
            if (route->pool == pool && route->method == wanted &&
                matches(route->path, path, values))
                return route;
        }
    }
    return NULL;
}

const Route *route_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        for (const Route *route = resources[i]; route->path; route++) {
            if (index-- == 0)
                return route;
        }
    }
    return NULL;
}
