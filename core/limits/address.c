#include "limits/address.h"

#include <arpa/inet.h>
#include <ctype.h>

enum { IPV4_START = 12, NETWORK_SIZE = 8, ADDRESS_BITS = 8 * ADDRESS_SIZE };

static const Address ipv4_zero = { { [10] = 0xff, [11] = 0xff } };

static bool is_ipv4(Address address)
{
    return memcmp(address.bytes, ipv4_zero.bytes, IPV4_START) == 0;
}

static int compare(Address a, Address b)
{
    return memcmp(a.bytes, b.bytes, ADDRESS_SIZE);
}

static bool holds(Str text, char character)
{
    return memchr(text.ptr, character, text.len) != NULL;
}

static Str trim(Str text)
{
    while (text.len && isspace((unsigned char)text.ptr[0]))
        text = (Str){ text.ptr + 1, text.len - 1 };
    while (text.len && isspace((unsigned char)text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static bool parse_bare(Str text, Address *address)
{
    text = trim(text);
    char copy[INET6_ADDRSTRLEN] = "";
    if (text.len >= sizeof copy)
        return false;
    memcpy(copy, text.ptr, text.len);
    *address = ipv4_zero;
    return holds(text, ':') ? inet_pton(AF_INET6, copy, address->bytes) == 1
                            : inet_pton(AF_INET, copy, address->bytes + IPV4_START) == 1;
}

bool address_parse(Str text, Address *address)
{
    Str rest = text = trim(text);
    if (str_starts_with(text, STR("["))) {
        str_cut(&rest, '[');
        text = str_cut(&rest, ']');
    } else {
        const Str before_port = str_cut(&rest, ':');
        if (!holds(rest, ':'))
            text = before_port;
    }
    return parse_bare(str_cut(&text, '%'), address);
}

Address address_network(Address address)
{
    if (!is_ipv4(address))
        memset(address.bytes + NETWORK_SIZE, 0, ADDRESS_SIZE - NETWORK_SIZE);
    return address;
}

static unsigned char bit_at(int64_t position)
{
    return (unsigned char)(0x80 >> position % 8);
}

/* A prefix length or a netmask, as the count of leading bits that are fixed. */
static bool parse_prefix(Str text, int64_t start, int64_t *fixed)
{
    if (str_to_int(trim(text), fixed)) {
        *fixed += start;
        return *fixed <= ADDRESS_BITS;
    }
    Address mask;
    if (!parse_bare(text, &mask) || is_ipv4(mask) != (start > 0))
        return false;
    *fixed = start;
    for (int64_t bit = start; bit < ADDRESS_BITS; bit++) {
        if ((mask.bytes[bit / 8] & bit_at(bit)) && (*fixed)++ != bit)
            return false; /* A mask with a hole. */
    }
    return true;
}

static bool parse_network(Str text, AddressRange *range)
{
    const Str base = str_cut(&text, '/');
    int64_t fixed;
    if (!parse_bare(base, &range->low) ||
        !parse_prefix(text, holds(base, ':') ? 0 : 8 * IPV4_START, &fixed))
        return false;
    range->high = range->low;
    for (int64_t bit = fixed; bit < ADDRESS_BITS; bit++) {
        range->low.bytes[bit / 8] &= (unsigned char)~bit_at(bit);
        range->high.bytes[bit / 8] |= bit_at(bit);
    }
    return true;
}

bool address_parse_range(Str text, AddressRange *range)
{
    if (holds(text, '/'))
        return parse_network(text, range);
    const bool has_two_ends = holds(text, '-');
    const Str low = str_cut(&text, '-');
    return parse_bare(low, &range->low) && parse_bare(has_two_ends ? text : low, &range->high) &&
           is_ipv4(range->low) == is_ipv4(range->high) && compare(range->low, range->high) <= 0;
}

bool address_in_ranges(Address address, const AddressRange *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_ipv4(address) == is_ipv4(ranges[i].low) && compare(ranges[i].low, address) <= 0 &&
            compare(address, ranges[i].high) <= 0)
            return true;
    }
    return false;
}
