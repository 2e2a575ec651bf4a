#pragma once

#include "shop/email.h"
#include "shop/error.h"

#include <stdint.h>

enum {
    NAME_LENGTH_MAX = 64,
    SUBJECT_LENGTH_MAX = 200,
    PASSWORD_SIZE_MIN = 8,
    PASSWORD_SIZE_MAX = 256
};

typedef enum { ROLE_BUYER, ROLE_MERCHANT, ROLE_ADMIN, ROLE_COUNT } Role;

extern const char *const role_names[ROLE_COUNT];

typedef struct {
    int64_t id;
    const char *name;
    const char *password_hash; /* NULL for an account that has no password. */
    const char *subject;       /* Its id on the site that it came from, or NULL. */
    bool signs_in_by_name;     /* False for external, load-test and anonymised accounts. */
    Role role;
    bool banned;
    int64_t balance_minor;
    int64_t generation; /* Tokens of an earlier generation are void. */
    int64_t created_at_ms;
    Email email;
} Account;

/* ROLE_COUNT for a name that is no role. */
Role role_parse(const char *name);

/* The form in which names that differ only in case or Unicode form are equal. "" unless UTF-8. */
const char *account_name_key(Arena *arena, const char *name);

MUST_CHECK Error account_check_name(Arena *arena, const char *name);

/* Argon2id: tens of milliseconds, so only the auth pool and the command line call these. */
MUST_CHECK Error password_hash(Arena *arena, const char *password, const char **hash);

/* Takes as long for a NULL hash, so that the time does not tell which names exist. */
bool password_matches(const char *hash, const char *password);
