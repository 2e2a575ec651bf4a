#pragma once

#include "shop/error.h"

typedef struct {
    const char *recipient, *phone, *country, *address;
    const char *region, *city, *postcode; /* Each may be NULL. */
} Address;

/* Two letters in any case become an upper-case code; anything else, NULL. */
const char *address_country_code(Arena *arena, const char *typed);

/* `countries` is as in a Sale. */
MUST_CHECK Error address_check_served(Arena *arena, const Address *address, const char *countries);

/* Equal for the same phone or place, whatever its spacing, punctuation, width or case. */
const char *address_phone_key(Arena *arena, const Address *address);
const char *address_place_key(Arena *arena, const Address *address);
