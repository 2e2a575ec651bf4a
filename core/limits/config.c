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

/* The key that the tokener has just read, if its object has that key already. */
static const char *repeated_key(const json_tokener *tokener)
{
    const struct json_tokener_srec *level = &tokener->stack[tokener->depth];
    const bool is_repeated = level->saved_state == json_tokener_state_object_value &&
                             json_object_object_get_ex(level->current, level->obj_field_name, NULL);
    return is_repeated ? level->obj_field_name : NULL;
}

/*
 * NULL, or why the parse stopped at `end`. The text goes in up to one colon at a time, because
 * json-c would silently let a second GeneralRules replace the first.
 */
static const char *parse(Config *config, json_tokener *tokener, const char *json, size_t *end)
{
    while (json[*end]) {
        const char *colon = strchrnul(json + *end, ':');
        const int len = (int)(colon - json - (ptrdiff_t)*end) + (*colon == ':');
        config->root = json_tokener_parse_ex(tokener, json + *end, len);
        *end += json_tokener_get_parse_end(tokener);
        const enum json_tokener_error error = json_tokener_get_error(tokener);
        if (error == json_tokener_success)
            return json[*end] ? "text follows the closing brace" : NULL;
        if (error != json_tokener_continue)
            return json_tokener_error_desc(error);
        if (repeated_key(tokener))
            return arena_printf(config->arena, "%s is given twice", repeated_key(tokener));
    }
    return "the file ends too early";
}

/* The line end before `after` ends a comment on the last line. */
static void parse_between(Config *config, const char *before, Str content, const char *after)
{
    const char *json =
        arena_printf(config->arena, "%s%.*s\n%s", before, (int)content.len, content.ptr, after);
    json_tokener *tokener = json_tokener_new();
    INVARIANT(tokener != NULL);
    json_object_put(config->root);
    size_t end = 0;
    const char *cause = parse(config, tokener, json, &end);
    json_tokener_free(tokener);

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

const char *config_word(Node node, const char *absent)
{
    const char *text = config_text(node, absent);
    return text_length(str_of(text)) < 0 ? text : text_trim(node.config->arena, text);
}

bool config_flag(Node node)
{
    const char *text = config_word(node, "");
    const bool is_true = strcasecmp(text, "true") == 0;
    if (node.value && !is_true && strcasecmp(text, "false") != 0)
        config_refuse(node, "must be true or false, not \"%s\"", text);
    return is_true;
}

double config_number(Node node, double absent)
{
    if (!node.value)
        return absent;
    const char *text = config_word(node, "");
    char *end;
    const double number = strtod(text, &end);
    if (*text && !*end && isfinite(number))
        return number;
    config_refuse(node, "must be a number, not \"%s\"", text);
    return absent;
}
