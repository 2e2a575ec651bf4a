/* Accounts' mail addresses, and the mails asked for. Calls that write need a transaction. */
#pragma once

#include "shop/link.h"
#include "shop/order.h"
#include "store/store.h"

#define CHANNEL_MAIL "mail"

/* The kinds of that channel's rows. None holds an address: it is looked up for each mail. */
#define MAIL_CONFIRM "mail_confirm" /* `subject` is the account, `payload` the mailbox's key. */
#define MAIL_RESET "mail_reset"     /* `payload` is the mailbox's key. */
#define MAIL_WON "mail_won"         /* These have an `order_ref`, and an amount as `payload`. */
#define MAIL_WON_AND_PAID "mail_won_and_paid"
#define MAIL_SHIPPED "mail_shipped"
#define MAIL_REFUNDED "mail_refunded"
#define MAIL_PARTLY_REFUNDED "mail_partly_refunded"
#define MAIL_STRAY_REFUNDED "mail_stray_refunded"

static inline bool emails_are_on(const Settings *settings)
{
    return *settings->mail_smtp_url;
}

/* See email_mailbox_key. */
int64_t emails_key(Store *store, const char *address);

/*
 * Counts one request for a link against the mailbox, and against the account unless that is 0.
 * `rate_limited`, with the time to wait, once an allowance is used up. Outside a transaction.
 */
MUST_CHECK Error emails_count_request(Store *store, LinkPurpose purpose, const char *address,
                                      int64_t account_id, int64_t *retry_after_s);

/* Makes `address` the pending one, and mails it a link. A confirmed address stays meanwhile. */
void emails_ask_confirmation(Store *store, const Account *account, const char *address);

/* Does the same work whether or not the address is anybody's. */
void emails_ask_reset(Store *store, const char *address);

/* The account that a link is for. `not_found` if the link is wrong, used or expired. */
MUST_CHECK Error emails_open_link(Store *store, LinkPurpose purpose, const char *link,
                                  Account *account);

/* `name_taken` if another account has the same mailbox. */
MUST_CHECK Error emails_confirm(Store *store, Account *account);

/* Also ends the account's sessions, if their tokens vouch for an address. */
void emails_remove(Store *store, Account *account);

/* Stores the language and the offset. */
void emails_save_preferences(Store *store, const Account *account);

/* False if no account has confirmed that mailbox. */
bool emails_find_account(Store *store, int64_t mailbox_key, Account *account);

/* Does nothing unless mail is on and the buyer has a confirmed address. */
void emails_tell_buyer(Store *store, const Order *order, const char *kind, int64_t amount_minor);
