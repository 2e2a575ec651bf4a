#include "shop/account.h"

#include "base/names.h"
#include "base/text.h"

#include <sodium.h>

enum { HASH_PASSES = 2, HASH_MEMORY_SIZE = 19 * 1024 * 1024 };

const char *const role_names[ROLE_COUNT] = { "buyer", "merchant", "admin" };

Role role_parse(const char *name)
{
    return (Role)names_find(role_names, ROLE_COUNT, name, ROLE_COUNT);
}

const char *account_name_key(Arena *arena, const char *name)
{
    return text_length(str_of(name)) < 0 ? "" : text_trim(arena, text_fold(arena, name));
}

Error account_check_name(Arena *arena, const char *name)
{
    const int64_t length = text_length(str_of(name));
    if (length < 1 || length > NAME_LENGTH_MAX || text_has_controls(name, false) ||
        !*account_name_key(arena, name))
        return failf(arena, ERR_BAD_INPUT, "name must be 1 to %d visible characters",
                     NAME_LENGTH_MAX);
    return OK;
}

static bool hash_into(char hash[crypto_pwhash_STRBYTES], const char *password)
{
    return crypto_pwhash_str_alg(hash, password, strlen(password), HASH_PASSES, HASH_MEMORY_SIZE,
                                 crypto_pwhash_ALG_ARGON2ID13) == 0;
}

Error password_hash(Arena *arena, const char *password, const char **hash)
{
    if (strlen(password) < PASSWORD_SIZE_MIN || strlen(password) > PASSWORD_SIZE_MAX)
        return failf(arena, ERR_BAD_INPUT, "password must be %d to %d bytes long",
                     PASSWORD_SIZE_MIN, PASSWORD_SIZE_MAX);
    char *made = arena_alloc(arena, crypto_pwhash_STRBYTES);
    *hash = made;
    return hash_into(made, password) ? OK : fail(ERR_UNAVAILABLE, "no memory to hash the password");
}

bool password_matches(const char *hash, const char *password)
{
    if (hash)
        return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    char discarded[crypto_pwhash_STRBYTES];
    hash_into(discarded, password);
    return false;
}
