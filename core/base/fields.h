/*
 * Reads a JSON object, strictly typed. The first problem sticks, and later reads give harmless
 * values, so a caller reads every field and checks once. A member that is null counts as absent.
 */
#pragma once

#include "base/str.h"

typedef struct FieldsDocument FieldsDocument;

/* An object or an array inside a document. */
typedef struct {
    FieldsDocument *document;
    struct json_object *value;
    const char *path; /* How problems name it: "" or "options[2]". */
} Fields;

typedef enum {
    TEXT_OPTIONAL = 1, /* Absent or blank gives NULL. */
    TEXT_LINES = 2,    /* May hold tabs and line ends. */
    TEXT_VERBATIM = 4, /* Not trimmed, and any character but NUL: for secrets. */
} TextRules;

/* Empty bytes count as {}. Texts that were read live in `arena`, also after the close. */
Fields fields_open(Arena *arena, Str json);
void fields_close(Fields fields);

/* The last short document that was sound. A zeroed one is empty. */
typedef struct {
    char bytes[64];
    size_t size;
    struct json_object *root;
} FieldsMemo;

/* As fields_open, but without parsing again what the memo holds: a crowd sends the same body. */
Fields fields_open_again(Arena *arena, Str json, FieldsMemo *memo);
void fields_forget(FieldsMemo *memo);

/* NULL, or a sentence that names the first field at fault. */
const char *fields_problem(Fields fields);

/* Records a problem that only the caller can see: `reason` follows the field's name. */
void fields_refuse(Fields fields, const char *key, const char *reason);

/* Refuses a top-level member that no read has asked for: a misspelt cap must not mean "no cap". */
void fields_refuse_unknown(Fields fields);

bool fields_has(Fields fields, const char *key);

/* True for a member that is there, even as null: how a change says "none". */
bool fields_mentions(Fields fields, const char *key);

int64_t fields_int(Fields fields, const char *key, int64_t min, int64_t max);
int64_t fields_int_or(Fields fields, const char *key, int64_t min, int64_t max, int64_t absent);
bool fields_bool_or(Fields fields, const char *key, bool absent);
const char *fields_text(Fields fields, const char *key, int64_t length_max, TextRules rules);

/* These give 0 for an absent member. */
int64_t fields_id(Fields fields, const char *key);
int64_t fields_time(Fields fields, const char *key);

/* The position of the text in `choices`. An `absent` of -1 makes the member required. */
int fields_choice(Fields fields, const char *key, const char *const *choices, int count,
                  int absent);

/* These give an empty one for an absent member. */
Fields fields_object(Fields fields, const char *key);
Fields fields_array(Fields fields, const char *key, size_t count_max);

size_t fields_count(Fields array);

/* One item of an array. Read an item that is not an object with a NULL key. */
Fields fields_item(Fields array, size_t index);
