#include "outbox/courier.h"

#include "base/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* A second's calls are spread over a little more, so that jitter does not trip a limit. */
    SECOND_WITH_MARGIN_US = 1020000,
    CATCH_UP_US = 4000, /* Sleeps are only so exact. */
    IDLE_MS = 60000,
};

typedef struct {
    Delivery *first, *last;
    _Atomic int64_t count;
} Line;

struct Courier {
    pthread_t thread;
    CURLM *multi;
    atomic_bool closing;
    pthread_mutex_t lock; /* Guards both lines. */
    Line waiting, ended;

    /* The thread's own. */
    int64_t interval_us, next_start_us, free_places;
    Delivery *under_way;
};

static void line_add(Courier *courier, Line *line, Delivery *delivery)
{
    pthread_mutex_lock(&courier->lock);
    delivery->next = NULL;
    *(line->first ? &line->last->next : &line->first) = delivery;
    line->last = delivery;
    line->count++;
    pthread_mutex_unlock(&courier->lock);
}

/* The first, if it was queued by `queued_by_ms`. */
static Delivery *line_take(Courier *courier, Line *line, int64_t queued_by_ms)
{
    pthread_mutex_lock(&courier->lock);
    Delivery *first = line->first && line->first->queued_ms <= queued_by_ms ? line->first : NULL;
    if (first) {
        line->first = first->next;
        line->count--;
    }
    pthread_mutex_unlock(&courier->lock);
    return first;
}

/* Returns how long there is nothing to start, unless a call ends or a new one comes. */
static int64_t start_calls(Courier *courier)
{
    const int64_t now_ms = clock_steady_ms(), now_us = now_ms * 1000;
    Delivery *delivery;
    while ((delivery = line_take(courier, &courier->waiting, now_ms - COURIER_WAIT_MAX_MS)))
        line_add(courier, &courier->ended, delivery);

    if (courier->next_start_us < now_us - CATCH_UP_US)
        courier->next_start_us = now_us - CATCH_UP_US;
    for (; courier->free_places; courier->free_places--) {
        if (courier->next_start_us > now_us)
            return (courier->next_start_us - now_us + 999) / 1000;
        if (!(delivery = line_take(courier, &courier->waiting, INT64_MAX)))
            return IDLE_MS;
        delivery->started = true;
        delivery->next = courier->under_way;
        courier->under_way = delivery;
        courier->next_start_us += courier->interval_us;
        INVARIANT(curl_multi_add_handle(courier->multi, delivery->curl) == CURLM_OK);
    }
    return SECOND_MS;
}

static void end_call(Courier *courier, CURL *curl, CURLcode result)
{
    Delivery **link = &courier->under_way;
    while (*link && (*link)->curl != curl)
        link = &(*link)->next;
    Delivery *delivery = *link;
    INVARIANT(delivery != NULL);
    *link = delivery->next;
    delivery->result = result;
    curl_multi_remove_handle(courier->multi, curl);
    courier->free_places++;
    line_add(courier, &courier->ended, delivery);
}

static void *run(void *context)
{
    Courier *courier = context;
    while (!courier->closing) {
        int count;
        curl_multi_perform(courier->multi, &count);
        for (const CURLMsg *message; (message = curl_multi_info_read(courier->multi, &count));)
            end_call(courier, message->easy_handle, message->data.result);
        curl_multi_poll(courier->multi, NULL, 0, (int)start_calls(courier), NULL);
    }
    while (courier->under_way)
        end_call(courier, courier->under_way->curl, CURLE_ABORTED_BY_CALLBACK);
    return NULL;
}

Courier *courier_open(int64_t calls_per_second, int64_t calls_at_once)
{
    Courier *courier = malloc(sizeof *courier);
    INVARIANT(courier != NULL);
    *courier = (Courier){ .multi = curl_multi_init(),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .interval_us = SECOND_WITH_MARGIN_US / calls_per_second,
                          .free_places = calls_at_once };
    INVARIANT(courier->multi != NULL);
    curl_multi_setopt(courier->multi, CURLMOPT_MAXCONNECTS, (long)calls_at_once);

    /* The thread inherits the mask, and so leaves signals to the worker's own. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    INVARIANT(pthread_create(&courier->thread, NULL, run, courier) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return courier;
}

void courier_close(Courier *courier)
{
    courier->closing = true;
    curl_multi_wakeup(courier->multi);
    pthread_join(courier->thread, NULL);
    for (Delivery *delivery; (delivery = line_take(courier, &courier->waiting, INT64_MAX)) ||
                             (delivery = courier_collect(courier));)
        delivery_close(delivery);
    curl_multi_cleanup(courier->multi);
    free(courier);
}

void courier_send(Courier *courier, Delivery *delivery)
{
    delivery->queued_ms = clock_steady_ms();
    line_add(courier, &courier->waiting, delivery);
    curl_multi_wakeup(courier->multi);
}

int64_t courier_waiting(const Courier *courier)
{
    return courier->waiting.count;
}

Delivery *courier_collect(Courier *courier)
{
    return line_take(courier, &courier->ended, INT64_MAX);
}
