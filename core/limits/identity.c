#include "limits/identity.h"

#include <stdio.h>

static bool is_proxy(const Limits *limits, Address address)
{
    return address_in_ranges(address, BUFFER_ITEMS(&limits->proxies, AddressRange),
                             BUFFER_COUNT(&limits->proxies, AddressRange));
}

/* The value of the next parameter that begins with `start`, or NULL. Moves `params` past it. */
static const char *next_value(char *const **params, Str start)
{
    while (start.len && *params && **params) {
        const char *param = *(*params)++;
        if (strncmp(param, start.ptr, start.len) == 0)
            return param + start.len;
    }
    return NULL;
}

static bool comes_from_proxy(const Limits *limits, char *const *params)
{
    Address peer;
    return limits->proxies.len &&
           address_parse(str_of(next_value(&params, STR("PROXY_ADDR="))), &peer) &&
           is_proxy(limits, peer);
}

/*
 * Each proxy appends its peer to the list. The client is the last entry that is not a trusted
 * proxy: whatever stands before that one, the client wrote itself.
 */
static void take_forwarded_address(Identity *identity, const Limits *limits, char *const *params)
{
    bool is_first = true;
    for (const char *value; (value = next_value(&params, limits->address_param));) {
        for (Str list = str_of(value); list.len; is_first = false) {
            Address entry;
            if (address_parse(str_cut(&list, ','), &entry) &&
                (is_first || !is_proxy(limits, entry)))
                identity->address = entry;
        }
    }
}

static void take_forwarded_client(Identity *identity, const Limits *limits, char *const *params)
{
    Str values = str_of(next_value(&params, limits->client_param));
    const Str first = str_cut(&values, ',');
    if (!first.len)
        return;
    snprintf(identity->storage, sizeof identity->storage, "%.*s", (int)first.len, first.ptr);
    identity->client_id = identity->storage;
    identity->is_stranger = identity->is_account = false;
}

/* Without printf, which would take a third of the time that a buy spends in this library. */
static const char *write_id(char storage[CLIENT_ID_SIZE_MAX], uint64_t id)
{
    char *start = storage + CLIENT_ID_SIZE_MAX - 1;
    for (*start = '\0'; id; id /= 10)
        *--start = (char)('0' + id % 10);
    return start;
}

void identity_find(Identity *identity, const Limits *limits, const Caller *caller)
{
    if (!address_parse(str_of(caller->address), &identity->address))
        identity->address = (Address){ 0 }; /* All who come through a Unix socket are one. */
    identity->is_stranger = caller->account_id == 0;
    identity->is_account = !identity->is_stranger;
    identity->client_id = identity->is_stranger
                              ? str_of(caller->address).ptr
                              : write_id(identity->storage, (uint64_t)caller->account_id);
    if (comes_from_proxy(limits, caller->params)) {
        take_forwarded_address(identity, limits, caller->params);
        take_forwarded_client(identity, limits, caller->params);
    }
}
