/* IP addresses and ranges. An IPv4-mapped address is IPv4, and the families never cross-match. */
#pragma once

#include "base/str.h"

enum { ADDRESS_SIZE = 16 };

/* In network order; IPv4 in its mapped form. */
typedef struct {
    unsigned char bytes[ADDRESS_SIZE];
} Address;

typedef struct {
    Address low, high;
} AddressRange;

/* One address. Spaces around it, brackets, a zone and a port are dropped. */
bool address_parse(Str text, Address *address);

/* What counts as one caller: an IPv4 address, or an IPv6 address's /64. */
Address address_network(Address address);

/* One address, CIDR, address/netmask or low-high. */
bool address_parse_range(Str text, AddressRange *range);

bool address_in_ranges(Address address, const AddressRange *ranges, size_t count);
