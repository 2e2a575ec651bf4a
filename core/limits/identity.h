/* Who a caller is. Private to this library. */
#pragma once

#include "limits/rules.h"

enum { CLIENT_ID_SIZE_MAX = 256 };

typedef struct {
    Address address;
    bool is_stranger; /* Neither signed in nor named by a trusted proxy. */
    bool is_account;  /* Signed in, and not named otherwise. */
    /* What policies and whitelists call the client. A stranger's is the address. */
    const char *client_id;
    char storage[CLIENT_ID_SIZE_MAX];
} Identity;

void identity_find(Identity *identity, const Limits *limits, const Caller *caller);
