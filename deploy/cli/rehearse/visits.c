#include "rehearse/visits.h"

#include "base/buffer.h"
#include "base/file.h"
#include "run/nginx.h"
#include "shop/ids.h"

#include <inttypes.h>
#include <regex.h>

enum { FILE_SIZE_MAX = 1024 * 1024 };

/* The ways in which a file makes the browser fetch another. The last group names it. */
static const struct {
    const char *in, *pattern, *before, *after;
} references[] = {
    { ".html", "<(link|script|img) [^>]*(href|src)=\"(/[^\"]+)\"", "", "" },
    { ".html", "data-part=\"([a-z-]+)\"", "/parts/", ".html" },
    { ".js", "^(import|export|\\})[^\"]* \"([./][^\"]+)\";", "", "" },
    { ".js", "(open[A-Za-z]*Page|loadTexts)\\(\\[\"([a-z-]+)\"", "/text/en/", ".json" },
    { ".js", "open[A-Za-z]*Page\\(\\[\"[a-z-]+\", \"([a-z-]+)\"", "/text/en/", ".json" },
};

static const char *resolve(Arena *arena, const char *from, const char *name)
{
    if (*name == '/')
        return name;
    const char *end = strrchr(from, '/');
    for (; strncmp(name, "../", 3) == 0 && end > from; name += 3)
        end = memrchr(from, '/', (size_t)(end - from));
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    return arena_printf(arena, "%.*s/%s", (int)(end - from), from, name);
}

static bool is_among(Visit visit, const char *path)
{
    for (size_t i = 0; i < visit.count; i++) {
        if (strcmp(visit.paths[i], path) == 0)
            return true;
    }
    return false;
}

static Visit visit_of(const Buffer *paths)
{
    return (Visit){ BUFFER_ITEMS(paths, const char *), BUFFER_COUNT(paths, const char *) };
}

static void add_references(Buffer *paths, Visit cached, const char *from, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        if (!str_is(str_of(strrchr(from, '.')), references[i].in))
            continue;
        regex_t form;
        regmatch_t groups[4];
        INVARIANT(regcomp(&form, references[i].pattern, REG_EXTENDED | REG_NEWLINE) == 0);
        for (const char *rest = text; regexec(&form, rest, COUNT_OF(groups), groups, 0) == 0;
             rest += groups[0].rm_eo) {
            const regmatch_t group = groups[form.re_nsub];
            const char *name =
                arena_printf(paths->arena, "%s%.*s%s", references[i].before,
                             group.rm_eo - group.rm_so, rest + group.rm_so, references[i].after);
            const char *path = resolve(paths->arena, from, name);
            if (!is_among(cached, path) && !is_among(visit_of(paths), path))
                *BUFFER_PUSH(paths, const char *) = path;
        }
        regfree(&form);
    }
}

static const char *add_files(Buffer *paths, Visit cached, const char *page)
{
    *BUFFER_PUSH(paths, const char *) = page;
    for (size_t i = 0; i < visit_of(paths).count; i++) {
        const char *path = visit_of(paths).paths[i];
        Str content;
        const char *problem =
            file_read(paths->arena, arena_printf(paths->arena, NGINX_FOLDER "/html%s", path),
                      FILE_SIZE_MAX, &content);
        if (problem)
            return problem;
        add_references(paths, cached, path, content.ptr);
    }
    return NULL;
}

const char *visits_read(Arena *arena, int64_t sale_id, Visit visits[VISIT_COUNT])
{
    const char *sale = arena_printf(arena, "/api/sales/%" PRId64, sale_id);
    const char *product =
        arena_printf(arena, "/api/products/%" PRId64, id_product_of_sale(sale_id));
    const char *const pages[VISIT_COUNT][7] = {
        [VISIT_SALE] = { "/sale.html", "/api/shop", "/api/me", sale, product, "/api/time" },
        [VISIT_SIGN_IN] = { "/sign-in.html", "/api/shop", "/api/me" },
        [VISIT_ORDER] = { "/order.html", "/api/shop", "/api/me", "/api/time" },
    };
    for (VisitKind kind = 0; kind < VISIT_COUNT; kind++) {
        Buffer paths = { .arena = arena };
        const char *problem = add_files(
            &paths, kind == VISIT_SALE ? (Visit){ 0 } : visits[VISIT_SALE], pages[kind][0]);
        if (problem)
            return problem;
        for (const char *const *call = pages[kind] + 1; *call; call++)
            *BUFFER_PUSH(&paths, const char *) = *call;
        visits[kind] = visit_of(&paths);
    }
    return NULL;
}
