/*
 * The secret in a mailed link. Nothing is stored: the signature covers the very facts that using
 * the link changes, and so it works once.
 */
#pragma once

#include "shop/account.h"

typedef enum { LINK_CONFIRM, LINK_RESET } LinkPurpose;

enum { LINK_LENGTH_MAX = 200 };

int64_t link_lifetime_ms(LinkPurpose purpose);

/* Safe in a URL. */
const char *link_issue(Arena *arena, const Key *secret, LinkPurpose purpose, const Account *account,
                       int64_t expires_at_ms);

/* Whose the link claims to be; 0 if it is malformed. */
int64_t link_account_id(const char *link);

bool link_is_good(Arena *arena, const Key *secret, LinkPurpose purpose, const Account *account,
                  const char *link, int64_t now_ms);
