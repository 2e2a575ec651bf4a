/* Hands one mail to the operator's mail server, over verified TLS or not at all. */
#pragma once

#include "outbox/delivery.h"
#include "outbox/mail/letters.h"

/* NULL, or what is wrong with the mail settings. */
MUST_CHECK const char *smtp_check(const Settings *settings, Arena *arena);

/* The two steps of an OutboxKind. `to` is from email_parse. */
Ruling smtp_prepare(Store *store, Delivery *delivery, const char *to, Letter letter);
Ruling smtp_conclude(Store *store, Delivery *delivery);
