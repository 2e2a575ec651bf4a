#include "shop/address.h"

#include "base/text.h"

#include <ctype.h>

/* Enough to tell subscribers apart, and short enough to drop a country code or a trunk zero. */
enum { PHONE_DIGITS_COMPARED = 9 };

const char *address_country_code(Arena *arena, const char *typed)
{
    if (strlen(typed) != 2 || !isalpha((unsigned char)typed[0]) ||
        !isalpha((unsigned char)typed[1]))
        return NULL;
    return arena_printf(arena, "%c%c", toupper(typed[0]), toupper(typed[1]));
}

Error address_check_served(Arena *arena, const Address *address, const char *countries)
{
    if (!countries || strstr(countries, address->country))
        return OK;
    return failf(arena, ERR_BAD_INPUT, "country %s is not served: this sale ships to %s",
                 address->country, countries);
}

const char *address_phone_key(Arena *arena, const Address *address)
{
    const Str key = str_of(text_letters_and_digits(arena, address->phone));
    const size_t digits = strspn(key.ptr, "0123456789");
    return digits == key.len && digits > PHONE_DIGITS_COMPARED
               ? key.ptr + digits - PHONE_DIGITS_COMPARED
               : key.ptr;
}

const char *address_place_key(Arena *arena, const Address *address)
{
    return text_letters_and_digits(arena, arena_printf(arena, "%s%s%s", address->country,
                                                       address->city ? address->city : "",
                                                       address->address));
}
