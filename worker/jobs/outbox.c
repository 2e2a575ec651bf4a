/* Makes the outbox's calls: to payment providers, the mail server and the webhook. */
#include "worker.h"

#include "outbox/sender.h"

static Error step(Worker *worker, void *state, int64_t *again_in_ms)
{
    Sender **sender = state;
    if (!*sender)
        *sender = sender_open(&worker->store, worker->name);
    return sender_turn(*sender, again_in_ms);
}

static void close_sender(void *state)
{
    Sender **sender = state;
    if (*sender)
        sender_close(*sender);
}

const Job outbox_job = { "outbox", 200, sizeof(Sender *), step, .wakes = true, close_sender };
