#include "limits/config.h"

#include "base/text.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static size_t line_at(Str content, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset && i + 1 < content.len; i++)
        line += content.ptr[i] == '\n';
    return line;
}

/* The line end before `after` ends a comment on the last line. */
static void parse_between(Config *config, const char *before, Str content, const char *after)
{
    const char *json =
        arena_printf(config->arena, "%s%.*s\n%s", before, (int)content.len, content.ptr, after);
    const size_t len = strlen(json);
    json_tokener *tokener = json_tokener_new();
    INVARIANT(tokener != NULL);
    json_object_put(config->root);
    config->root = json_tokener_parse_ex(tokener, json, (int)len);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);

    const char *cause = NULL;
    if (error == json_tokener_continue)
        cause = "the file ends too early";
    else if (error != json_tokener_success)
        cause = json_tokener_error_desc(error);
    else if (end < len)
        cause = "text follows the closing brace";
    const size_t line = line_at(content, end - strlen(before));
    config->problem = cause ? arena_printf(config->arena, "line %zu: %s", line, cause) : NULL;
}

Node config_open(Config *config, Arena *arena, Str content)
{
    *config = (Config){ .arena = arena };
    if (str_starts_with(content, STR(BYTE_ORDER_MARK)))
        content =
            (Str){ content.ptr + strlen(BYTE_ORDER_MARK), content.len - strlen(BYTE_ORDER_MARK) };
    if (text_length(content) < 0)
        config->problem = "the file is not UTF-8 text";
    else
        parse_between(config, "", content, "");

    /* A section that was pasted without the outer braces starts with its name. */
    if (json_object_is_type(config->root, json_type_string))
        parse_between(config, "{", content, "}");
    return (Node){ config, config->problem ? NULL : config->root, "" };
}

void config_close(Config *config)
{
    json_object_put(config->root);
}

void config_refuse(Node node, const char *format, ...)
{
    Config *config = node.config;
    if (config->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(config->arena, format, arguments);
    va_end(arguments);
    config->problem =
        arena_printf(config->arena, "%s %s", *node.path ? node.path : "the file", reason);
}

static bool is_present_as(Node node, json_type type, const char *wanted)
{
    if (node.value && !json_object_is_type(node.value, type))
        config_refuse(node, "must be %s", wanted);
    return json_object_is_type(node.value, type);
}

Node config_member(Node object, const char *key)
{
    Node member = { object.config, NULL,
                    arena_printf(object.config->arena, "%s%s%s", object.path,
                                 *object.path ? "." : "", key) };
    if (!is_present_as(object, json_type_object, "an object: { ... }"))
        return member;
    json_object_iter entry;
    json_object_object_foreachC(object.value, entry)
    {
        if (strcasecmp(entry.key, key) != 0)
            continue;
        if (member.value)
            config_refuse(member, "is given twice");
        member.value = entry.val;
    }
    return member;
}

const char *config_unknown_key(Node object, const char *const *known)
{
    if (!json_object_is_type(object.value, json_type_object))
        return NULL;
    json_object_iter entry;
    json_object_object_foreachC(object.value, entry)
    {
        const char *const *name = known;
        while (*name && strcasecmp(*name, entry.key) != 0)
            name++;
        if (!*name)
            return arena_printf(object.config->arena, "%s", entry.key);
    }
    return NULL;
}

size_t config_count(Node array)
{
    return is_present_as(array, json_type_array, "a list: [ ... ]")
               ? json_object_array_length(array.value)
               : 0;
}

Node config_item(Node array, size_t index)
{
    return (Node){ array.config, json_object_array_get_idx(array.value, index),
                   arena_printf(array.config->arena, "%s[%zu]", array.path, index) };
}

const char *config_text(Node node, const char *absent)
{
    if (!node.value)
        return absent;
    if (json_object_is_type(node.value, json_type_object) ||
        json_object_is_type(node.value, json_type_array)) {
        config_refuse(node, "must be a single value");
        return absent;
    }
    return arena_printf(node.config->arena, "%s", json_object_get_string(node.value));
}

static const char *trimmed_text(Node node)
{
    const char *text = config_text(node, "");
    return text_length(str_of(text)) < 0 ? text : text_trim(node.config->arena, text);
}

bool config_flag(Node node)
{
    const char *text = trimmed_text(node);
    const bool is_true = strcasecmp(text, "true") == 0;
    if (node.value && !is_true && strcasecmp(text, "false") != 0)
        config_refuse(node, "must be true or false, not \"%s\"", text);
    return is_true;
}

double config_number(Node node, double absent)
{
    if (!node.value)
        return absent;
    const char *text = trimmed_text(node);
    char *end;
    const double number = strtod(text, &end);
    if (*text && !*end && isfinite(number))
        return number;
    config_refuse(node, "must be a number, not \"%s\"", text);
    return absent;
}
