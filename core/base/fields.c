#include "base/fields.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <json-c/json.h>

enum { DEPTH_MAX = 16, KEY_SHOWN_MAX = 40 };

struct FieldsDocument {
    Arena *arena;
    json_object *root;
    const char *problem;
    Buffer asked; /* The json_object of each member that a read has found. */
};

static const char *parse(FieldsDocument *document, Str json)
{
    if (memchr(json.ptr, '\0', json.len))
        return "the body holds a NUL byte";
    if (text_length(json) < 0)
        return "the body is not valid UTF-8";

    /* json-c cuts a key short at an escaped NUL, so that two keys would become one. */
    for (size_t i = 0; i < json.len; i += json.ptr[i] == '\\' ? 2 : 1) {
        if (str_starts_with((Str){ json.ptr + i, json.len - i }, STR("\\u0000")))
            return "the body holds a NUL character (\\u0000)";
    }

    json_tokener *tokener = json_tokener_new_ex(DEPTH_MAX);
    INVARIANT(tokener != NULL);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    document->root = json_tokener_parse_ex(tokener, json.ptr, (int)json.len);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);

    if (error == json_tokener_continue)
        return "the body is not a complete JSON object";
    if (error != json_tokener_success)
        return arena_printf(document->arena, "the body is not valid JSON: %s at byte %zu",
                            json_tokener_error_desc(error), end);
    return json_object_is_type(document->root, json_type_object) ? NULL
                                                                 : "the body must be a JSON object";
}

Fields fields_open(Arena *arena, Str json)
{
    FieldsDocument *document = ARENA_NEW(arena, FieldsDocument, 1);
    *document = (FieldsDocument){ .arena = arena, .asked = { .arena = arena } };
    document->problem = json.len ? parse(document, json) : NULL;
    return (Fields){ document, document->problem ? NULL : document->root, "" };
}

void fields_close(Fields fields)
{
    json_object_put(fields.document->root);
    fields.document->root = NULL;
}

Fields fields_open_again(Arena *arena, Str json, FieldsMemo *memo)
{
    const bool is_known = str_equal(json, (Str){ memo->bytes, memo->size });
    Fields fields = fields_open(arena, is_known ? STR("") : json);
    if (is_known) {
        fields.value = fields.document->root = json_object_get(memo->root);
    } else if (fields.value && json.len <= sizeof memo->bytes) {
        fields_forget(memo);
        *memo = (FieldsMemo){ .size = json.len, .root = json_object_get(fields.value) };
        memcpy(memo->bytes, json.ptr, json.len);
    }
    return fields;
}

void fields_forget(FieldsMemo *memo)
{
    json_object_put(memo->root);
    *memo = (FieldsMemo){ 0 };
}

const char *fields_problem(Fields fields)
{
    return fields.document->problem;
}

static const char *name_of(Fields fields, const char *key)
{
    if (!key || !*fields.path)
        return key ? key : fields.path;
    return arena_printf(fields.document->arena, "%s.%s", fields.path, key);
}

void fields_refuse(Fields fields, const char *key, const char *reason)
{
    FieldsDocument *document = fields.document;
    if (!document->problem)
        document->problem = arena_printf(document->arena, "%s %s", name_of(fields, key), reason);
}

static bool was_asked(const FieldsDocument *document, const json_object *value)
{
    for (size_t i = 0; i < BUFFER_COUNT(&document->asked, void *); i++) {
        if (BUFFER_ITEMS(&document->asked, void *)[i] == value)
            return true;
    }
    return false;
}

void fields_refuse_unknown(Fields fields)
{
    if (!json_object_is_type(fields.value, json_type_object))
        return;
    json_object_object_foreach (fields.value, key, value) {
        if (value && !was_asked(fields.document, value)) {
            const int64_t length = text_length(str_of(key));
            fields_refuse(fields, length > 0 && length <= KEY_SHOWN_MAX ? key : "one name",
                          "is not a field that this request takes");
            return;
        }
    }
}

static json_object *member(Fields fields, const char *key)
{
    if (!key)
        return fields.value;
    json_object *value = NULL;
    if (fields.value && !json_object_is_type(fields.value, json_type_object))
        fields_refuse(fields, NULL, "must be an object");
    else if (json_object_object_get_ex(fields.value, key, &value) && !*fields.path)
        *BUFFER_PUSH(&fields.document->asked, void *) = value;
    return value;
}

/* The member if it has this type. NULL if it is absent, or refused for its type. */
static json_object *typed_member(Fields fields, const char *key, json_type type, const char *reason)
{
    json_object *value = member(fields, key);
    if (!value || json_object_is_type(value, type))
        return value;
    fields_refuse(fields, key, reason);
    return NULL;
}

bool fields_has(Fields fields, const char *key)
{
    return member(fields, key) != NULL;
}

bool fields_mentions(Fields fields, const char *key)
{
    return json_object_object_get_ex(fields.value, key, NULL);
}

int64_t fields_int_or(Fields fields, const char *key, int64_t min, int64_t max, int64_t absent)
{
    json_object *value = member(fields, key);
    if (!value)
        return absent;
    const int64_t number = json_object_get_int64(value);
    if (json_object_is_type(value, json_type_int) && number >= min && number <= max)
        return number;
    fields_refuse(fields, key,
                  arena_printf(fields.document->arena,
                               "must be a whole number from %" PRId64 " to %" PRId64, min, max));
    return min;
}

int64_t fields_int(Fields fields, const char *key, int64_t min, int64_t max)
{
    const int64_t number = fields_int_or(fields, key, min, max, INT64_MIN);
    if (number != INT64_MIN)
        return number;
    fields_refuse(fields, key, "is required");
    return min;
}

bool fields_bool_or(Fields fields, const char *key, bool absent)
{
    json_object *value = typed_member(fields, key, json_type_boolean, "must be true or false");
    return value ? json_object_get_boolean(value) : absent;
}

const char *fields_text(Fields fields, const char *key, int64_t length_max, TextRules rules)
{
    Arena *arena = fields.document->arena;
    json_object *value = typed_member(fields, key, json_type_string, "must be a string");
    const Str given = str_of(json_object_get_string(value));
    const char *text = rules & TEXT_VERBATIM ? arena_copy(arena, given.ptr, given.len)
                                             : text_trim(arena, given.ptr);
    const int64_t length = text_length(str_of(text));

    const char *reason;
    if (length < 0)
        reason = "is not valid UTF-8";
    else if (length > length_max)
        reason = arena_printf(arena, "must be at most %" PRId64 " characters", length_max);
    else if (!(rules & TEXT_VERBATIM) && text_has_controls(text, rules & TEXT_LINES))
        reason = "must not hold control characters";
    else if (length == 0)
        reason = rules & TEXT_OPTIONAL ? NULL : "is required";
    else
        return text;

    if (reason)
        fields_refuse(fields, key, reason);
    return rules & TEXT_OPTIONAL ? NULL : "";
}

int64_t fields_id(Fields fields, const char *key)
{
    static const char reason[] = "must be an id: a string of digits";
    json_object *value = typed_member(fields, key, json_type_string, reason);
    int64_t id = 0;
    if (value && (!str_to_int(str_of(json_object_get_string(value)), &id) || id == 0))
        fields_refuse(fields, key, reason);
    return id;
}

int64_t fields_time(Fields fields, const char *key)
{
    static const char reason[] =
        "must be an RFC 3339 time with an offset, like 2030-06-01T10:00:00+08:00";
    json_object *value = typed_member(fields, key, json_type_string, reason);
    int64_t instant_ms = 0;
    if (value && !clock_parse(str_of(json_object_get_string(value)), &instant_ms))
        fields_refuse(fields, key, reason);
    return instant_ms;
}

int fields_choice(Fields fields, const char *key, const char *const *choices, int count, int absent)
{
    json_object *value = member(fields, key);
    if (!value && absent >= 0)
        return absent;

    Buffer reason = { .arena = fields.document->arena };
    for (int i = 0; i < count; i++) {
        if (value && strcmp(json_object_get_string(value), choices[i]) == 0)
            return i;
        buffer_printf(&reason, "%s%s", i ? ", " : "must be one of: ", choices[i]);
    }
    fields_refuse(fields, key, reason.ptr);
    return 0;
}

Fields fields_object(Fields fields, const char *key)
{
    json_object *value = typed_member(fields, key, json_type_object, "must be an object");
    return (Fields){ fields.document, value, name_of(fields, key) };
}

Fields fields_array(Fields fields, const char *key, size_t count_max)
{
    json_object *value = typed_member(fields, key, json_type_array, "must be an array");
    if (value && json_object_array_length(value) > count_max) {
        fields_refuse(
            fields, key,
            arena_printf(fields.document->arena, "must hold at most %zu items", count_max));
        value = NULL;
    }
    return (Fields){ fields.document, value, name_of(fields, key) };
}

size_t fields_count(Fields array)
{
    return array.value ? json_object_array_length(array.value) : 0;
}

Fields fields_item(Fields array, size_t index)
{
    return (Fields){ array.document, json_object_array_get_idx(array.value, index),
                     arena_printf(array.document->arena, "%s[%zu]", array.path, index) };
}
