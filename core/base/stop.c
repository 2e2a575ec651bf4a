#include "base/stop.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t stopping;

static void request_stop(int signal_number)
{
    (void)signal_number;
    stopping = 1;
}

void stop_on_signals(void)
{
    const struct sigaction action = { .sa_handler = request_stop, .sa_flags = SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool stop_requested(void)
{
    return stopping;
}
