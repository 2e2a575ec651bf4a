#include "store/emails.h"

#include "base/clock.h"
#include "store/accounts.h"
#include "store/counters.h"
#include "store/outbox.h"
#include "store/revocations.h"

#include <inttypes.h>

enum { LINKS_AN_HOUR = 3, LINKS_A_DAY = 10 };

int64_t emails_key(Store *store, const char *address)
{
    return email_mailbox_key(store->arena, &store->secret, address);
}

static Check allowance(Store *store, const char *kind, int64_t whose, int64_t period_ms,
                       int64_t limit)
{
    const Key key = secret_derive(&store->secret, "mail requests");
    const uint64_t owner =
        secret_hash(&key, str_of(arena_printf(store->arena, "%s %" PRId64, kind, whose))) >> 1;
    return (Check){ owner ^ (uint64_t)period_ms, owner, period_ms, limit };
}

Error emails_count_request(Store *store, LinkPurpose purpose, const char *address,
                           int64_t account_id, int64_t *retry_after_s)
{
    /* Apart, so that a stranger's confirmations do not use up the owner's resets. */
    const char *kind = purpose == LINK_CONFIRM ? MAIL_CONFIRM : MAIL_RESET;
    const int64_t mailbox = emails_key(store, address);
    const Check checks[] = {
        allowance(store, "account", account_id, DAY_MS, LINKS_A_DAY),
        allowance(store, kind, mailbox, HOUR_MS, LINKS_AN_HOUR),
        allowance(store, kind, mailbox, DAY_MS, LINKS_A_DAY),
    };
    const size_t first = account_id ? 0 : 1;
    Verdict verdict;
    TRY(counters_pass(store, checks + first, COUNT_OF(checks) - first, &verdict));
    if (!verdict.refused)
        return OK;
    *retry_after_s = limits_wait_s(&verdict);
    return fail(ERR_RATE_LIMITED, "too many mails were asked for; use the last one, or wait");
}

static void send_link(Store *store, const char *kind, const char *address, int64_t account_id)
{
    const char *mailbox = str_from_int(store->arena, emails_key(store, address)).ptr;
    outbox_add(store, (OutboxRow){ CHANNEL_MAIL, kind, mailbox, .subject = account_id });
}

void emails_ask_confirmation(Store *store, const Account *account, const char *address)
{
    /* Asking again leaves the earlier links good: people open whichever mail they see first. */
    db_query(store->db,
             "UPDATE accounts SET pending_email = $2, pending_since = $3"
             " WHERE id = $1 AND COALESCE(pending_email, '') <> $2",
             sql_int(account->id), sql_text(address), sql_int(store->now_ms));
    send_link(store, MAIL_CONFIRM, address, account->id);
}

void emails_ask_reset(Store *store, const char *address)
{
    send_link(store, MAIL_RESET, address, 0);
}

Error emails_open_link(Store *store, LinkPurpose purpose, const char *link, Account *account)
{
    if (account_load(store, link_account_id(link), account).code ||
        !link_is_good(store->arena, &store->secret, purpose, account, link, store->now_ms))
        return db_take_failure(store->db,
                               fail(ERR_NOT_FOUND, "this link is wrong, used or expired"));
    return OK;
}

static void store_address(Store *store, Account *account, const char *address)
{
    db_query(store->db,
             "UPDATE accounts SET email = $2, email_key = $3, pending_email = NULL WHERE id = $1",
             sql_int(account->id), sql_text(address),
             sql_maybe(address ? emails_key(store, address) : 0));
    account->email.address = address;
    account->email.pending = NULL;
}

Error emails_confirm(Store *store, Account *account)
{
    Account holder;
    if (emails_find_account(store, emails_key(store, account->email.pending), &holder) &&
        holder.id != account->id)
        return fail(ERR_NAME_TAKEN, "another account has this address");
    store_address(store, account, account->email.pending);
    return OK;
}

void emails_remove(Store *store, Account *account)
{
    if (account->email.address)
        revocations_add_account(store, account);
    store_address(store, account, NULL);
}

void emails_save_preferences(Store *store, const Account *account)
{
    db_query(store->db, "UPDATE accounts SET language = $2, utc_offset_min = $3 WHERE id = $1",
             sql_int(account->id), sql_text(language_names[account->email.language]),
             sql_int(account->email.utc_offset_min));
}

bool emails_find_account(Store *store, int64_t mailbox_key, Account *account)
{
    const Rows found =
        db_query(store->db, "SELECT * FROM accounts WHERE email_key = $1", sql_int(mailbox_key));
    if (found.count)
        *account = account_from_row(rows_first(&found));
    return found.count;
}

void emails_tell_buyer(Store *store, const Order *order, const char *kind, int64_t amount_minor)
{
    if (emails_are_on(&store->settings) &&
        db_query_int(store->db, "SELECT 1 FROM accounts WHERE id = $1 AND email IS NOT NULL",
                     sql_int(order->buyer_id)))
        outbox_add(store,
                   (OutboxRow){ CHANNEL_MAIL, kind, str_from_int(store->arena, amount_minor).ptr,
                                .order_ref = order->ref });
}
