#include "shop/ids.h"

#include <endian.h>

enum { TIME_DIGITS = 9, SALE_DIGITS = 8, NUMBER_DIGITS = 6, HASH_DIGITS = 7, DIGIT_BITS = 5 };
_Static_assert(TIME_DIGITS + SALE_DIGITS + NUMBER_DIGITS + HASH_DIGITS == ORDER_ID_LENGTH, "");

/* In ASCII order, so that ids sort by time; without i, l, o and u, which people misread. */
static const char digits[1 << DIGIT_BITS] = "0123456789abcdefghjkmnpqrstvwxyz";

static char *put_digits(char *at, uint64_t value, int count)
{
    for (int i = count - 1; i >= 0; i--, value >>= DIGIT_BITS)
        at[i] = digits[value % sizeof digits];
    return at + count;
}

OrderId id_format_order(const Key *key, ClaimStamp stamp, int64_t buyer_id)
{
    const uint64_t hashed[] = { htole64((uint64_t)stamp.at_ms),
                                htole64((uint64_t)id_order_ref(stamp.sale_id, stamp.number)),
                                htole64((uint64_t)buyer_id) };
    OrderId id = { 0 };
    char *at = put_digits(id.text, (uint64_t)stamp.at_ms, TIME_DIGITS);
    at = put_digits(at, (uint64_t)stamp.sale_id, SALE_DIGITS);
    at = put_digits(at, (uint64_t)stamp.number, NUMBER_DIGITS);
    put_digits(at, secret_hash(key, (Str){ (const char *)hashed, sizeof hashed }), HASH_DIGITS);
    return id;
}

static bool take_digits(const char **at, int count, int64_t *value)
{
    *value = 0;
    for (int i = 0; i < count; i++) {
        const char *digit = memchr(digits, *(*at)++, sizeof digits);
        if (!digit)
            return false;
        *value = *value << DIGIT_BITS | (digit - digits);
    }
    return true;
}

bool id_parse_order(Str text, ClaimStamp *stamp)
{
    const char *at = text.ptr;
    int64_t hash;
    return text.len == ORDER_ID_LENGTH && take_digits(&at, TIME_DIGITS, &stamp->at_ms) &&
           take_digits(&at, SALE_DIGITS, &stamp->sale_id) &&
           take_digits(&at, NUMBER_DIGITS, &stamp->number) &&
           take_digits(&at, HASH_DIGITS, &hash) && stamp->sale_id <= SALE_ID_MAX &&
           stamp->number < CLAIMS_PER_SALE;
}
