/*
 * A browser keeps its connection between requests, and opens a second while the first is busy.
 * Where there are more people than open files, those who found room keep theirs and the others
 * connect for each request: with everybody polling in turn, evicting the oldest would keep none.
 */
#include "rehearse/browsers.h"

#include "base/file.h"
#include "rehearse/agenda.h"
#include "rehearse/script.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define FIRST_ADDRESS UINT32_C(0x7f010001) /* 127.1.0.1 */
#define REPLY_WAIT_US (10 * SECOND_US)     /* As in html/js/lib/api.js. */
#define SOON_US (100 * MILLISECOND_US)

enum {
    LINKS_MAX = 1 << 20,
    FILES_SPARED = 32,
    STARTS_PER_TURN = 128,
    EVENTS_PER_TURN = 512,
    TURN_MS_MAX = 50,
    READ_SIZE = 128 * 1024,
};

struct Link {
    TAILQ_ENTRY(Link) neighbours;
    struct Links *list;
    int socket;
    Browser *browser;
    Fetch *fetch; /* NULL while it is idle. */
    int64_t deadline_us;
    bool is_connecting, has_served;
    char *held; /* The request while it connects, and then a reply that comes in parts. */
    size_t held_size;
};

TAILQ_HEAD(Links, Link);

struct Browsers {
    Arena *arena;
    FetchHandler handler;
    int port, poller;
    int64_t steady_zero_us, wall_zero_us;
    Agenda foreground, background;
    struct Links busy, idle, spare; /* The oldest first. */
    int64_t open_count;
    LinkCounts counts;
    Arena request_arena;
    const char *problem;
    char input[READ_SIZE];
};

static int64_t microseconds_of(struct timespec time)
{
    return time.tv_sec * SECOND_US + time.tv_nsec / 1000;
}

static int64_t read_clock_us(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return microseconds_of(now);
}

int64_t browsers_now_us(const Browsers *browsers)
{
    return read_clock_us(CLOCK_MONOTONIC) - browsers->steady_zero_us;
}

static void move_to(struct Links *list, Link *link)
{
    if (link->list)
        TAILQ_REMOVE(link->list, link, neighbours);
    TAILQ_INSERT_TAIL(list, link, neighbours);
    link->list = list;
}

static void hold(Link *link, Str bytes)
{
    char *longer = realloc(link->held, link->held_size + bytes.len);
    INVARIANT(longer);
    memcpy(longer + link->held_size, bytes.ptr, bytes.len);
    link->held = longer;
    link->held_size += bytes.len;
}

static void drop_held(Link *link)
{
    free(link->held);
    link->held = NULL;
    link->held_size = 0;
}

static void close_link(Browsers *browsers, Link *link)
{
    if (link->browser->kept == link)
        link->browser->kept = NULL;
    close(link->socket);
    drop_held(link);
    move_to(&browsers->spare, link);
    browsers->open_count--;
}

static bool watch(Browsers *browsers, Link *link, int operation, uint32_t events)
{
    return epoll_ctl(browsers->poller, operation, link->socket,
                     &(struct epoll_event){ events, { .ptr = link } }) == 0;
}

static bool prepare_socket(int socket, const Browser *browser)
{
    static const int on = 1;
    static const struct linger reset = { 1, 0 }; /* Leaves the machine no sockets in TIME_WAIT. */
    const struct sockaddr_in own = { AF_INET, 0, { htonl(FIRST_ADDRESS + browser->number) } };
    return setsockopt(socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset) == 0 &&
           setsockopt(socket, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) == 0 &&
           setsockopt(socket, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &on, sizeof on) == 0 &&
           bind(socket, (const struct sockaddr *)&own, sizeof own) == 0;
}

static Link *open_link(Browsers *browsers, Browser *browser)
{
    if (browsers->open_count == browsers->counts.limit) {
        close_link(browsers, TAILQ_FIRST(&browsers->idle));
        browsers->counts.closed_for_room++;
    }
    Link *link = TAILQ_FIRST(&browsers->spare);
    if (!link)
        link = ARENA_NEW(browsers->arena, Link, 1);
    link->browser = browser;
    link->has_served = false;
    link->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    browsers->open_count++;
    browsers->counts.opened++;
    browsers->counts.most_open = MAX(browsers->counts.most_open, browsers->open_count);

    const struct sockaddr_in shop = { AF_INET, htons(browsers->port), { htonl(INADDR_LOOPBACK) } };
    if (link->socket < 0 || !prepare_socket(link->socket, browser) ||
        (connect(link->socket, (const struct sockaddr *)&shop, sizeof shop) != 0 &&
         errno != EINPROGRESS) ||
        !watch(browsers, link, EPOLL_CTL_ADD, EPOLLIN))
        browsers->problem = file_problem(browsers->arena, "open", "a connection on loopback");
    return link;
}

static void finish(Browsers *browsers, Link *link, const HttpReply *reply)
{
    Fetch *fetch = link->fetch;
    link->fetch = NULL;
    fetch->is_pending = false;
    browsers->handler.finish(browsers->handler.context, fetch, reply);

    const bool is_wanted = !reply->closes && !link->browser->kept;
    const bool has_room = browsers->open_count < browsers->counts.limit * 9 / 10;
    const bool goes_on = fetch->is_pending && fetch->due_us < browsers_now_us(browsers) + SOON_US;
    if (is_wanted && (has_room || goes_on || link->has_served)) {
        drop_held(link);
        link->has_served = true;
        link->browser->kept = link;
        move_to(&browsers->idle, link);
    } else {
        browsers->counts.closed_for_room += is_wanted;
        close_link(browsers, link);
    }
}

static void give_up(Browsers *browsers, Link *link)
{
    INVARIANT(link->fetch);
    link->fetch->arrived_us = browsers_now_us(browsers);
    finish(browsers, link, &(HttpReply){ .closes = true, .body = STR("") });
}

/* If nginx closed a kept connection just as it was used, a browser tries again and says nothing. */
static void lose(Browsers *browsers, Link *link)
{
    Fetch *fetch = link->fetch;
    if (fetch && (!link->has_served || fetch->received_size)) {
        give_up(browsers, link);
        return;
    }
    close_link(browsers, link);
    if (fetch) {
        fetch->is_pending = false;
        browsers_schedule(browsers, fetch, fetch->due_us);
    }
}

/* A request is far smaller than a socket's buffer, so it goes whole or not at all. */
static void transmit(Browsers *browsers, Link *link, Str request)
{
    const ssize_t sent = send(link->socket, request.ptr, request.len, MSG_NOSIGNAL);
    const bool must_wait = sent < 0 && errno == EAGAIN;
    if (!must_wait && sent != (ssize_t)request.len) {
        lose(browsers, link);
    } else if (must_wait != link->is_connecting) {
        link->is_connecting = must_wait;
        watch(browsers, link, EPOLL_CTL_MOD, must_wait ? EPOLLOUT : EPOLLIN);
        if (must_wait)
            hold(link, request);
        else
            drop_held(link);
    }
}

static void start(Browsers *browsers, Fetch *fetch)
{
    arena_reset(&browsers->request_arena);
    Buffer request = { .arena = &browsers->request_arena };
    fetch->is_pending = browsers->handler.compose(browsers->handler.context, fetch, &request);
    if (!fetch->is_pending) {
        if (fetch->browser->kept)
            close_link(browsers, fetch->browser->kept);
        return;
    }
    Link *link = fetch->browser->kept ? fetch->browser->kept : open_link(browsers, fetch->browser);
    fetch->browser->kept = NULL;
    fetch->sent_us = browsers_now_us(browsers);
    fetch->sent_size = request.len;
    fetch->received_size = 0;
    link->fetch = fetch;
    link->deadline_us = fetch->sent_us + REPLY_WAIT_US;
    link->is_connecting = false;
    move_to(&browsers->busy, link);
    transmit(browsers, link, buffer_str(&request));
}

static int64_t arrival_us(const Browsers *browsers, struct msghdr *message, const Fetch *fetch)
{
    const int64_t now_us = browsers_now_us(browsers);
    const struct cmsghdr *header = CMSG_FIRSTHDR(message);
    if (!header)
        return now_us;
    struct timespec stamp;
    memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
    return MIN(MAX(microseconds_of(stamp) - browsers->wall_zero_us, fetch->sent_us), now_us);
}

static void receive(Browsers *browsers, Link *link)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message = { .msg_iov = &(struct iovec){ browsers->input, READ_SIZE },
                              .msg_iovlen = 1,
                              .msg_control = control,
                              .msg_controllen = sizeof control };
    const ssize_t size = recvmsg(link->socket, &message, 0);
    if (size < 0 && errno == EAGAIN)
        return;
    if (size <= 0 || !link->fetch) {
        lose(browsers, link);
        return;
    }
    link->fetch->received_size += (size_t)size;
    link->fetch->arrived_us = arrival_us(browsers, &message, link->fetch);

    const Str part = { browsers->input, (size_t)size };
    if (link->held)
        hold(link, part);
    HttpReply reply;
    const HttpReplyState state = http_reply_parse(link->held ? link->held : browsers->input,
                                                  link->fetch->received_size, &reply);
    if (state == HTTP_REPLY_WHOLE)
        finish(browsers, link, &reply);
    else if (state == HTTP_REPLY_MALFORMED)
        give_up(browsers, link);
    else if (!link->held)
        hold(link, part);
}

/* Returns how long the turn may wait for replies. */
static int start_those_due(Browsers *browsers)
{
    const int64_t now_us = browsers_now_us(browsers);
    for (int started = 0; started < STARTS_PER_TURN && !browsers->problem; started++) {
        if (browsers->open_count == browsers->counts.limit && TAILQ_EMPTY(&browsers->idle))
            return TURN_MS_MAX;
        const int64_t first_us = agenda_next_due(&browsers->foreground);
        const int64_t next_us = MIN(first_us, agenda_next_due(&browsers->background));
        if (next_us > now_us)
            return started ? 0 : (int)MIN((next_us - now_us) / MILLISECOND_US + 1, TURN_MS_MAX);
        start(browsers,
              agenda_take(first_us <= now_us ? &browsers->foreground : &browsers->background));
    }
    return 0;
}

const char *browsers_turn(Browsers *browsers)
{
    struct epoll_event events[EVENTS_PER_TURN];
    const int wait_ms = start_those_due(browsers);
    const int count = epoll_wait(browsers->poller, events, EVENTS_PER_TURN, wait_ms);
    for (int i = 0; i < count; i++) {
        Link *link = events[i].data.ptr;
        if (link->is_connecting)
            transmit(browsers, link, (Str){ link->held, link->held_size });
        else
            receive(browsers, link);
    }

    /* A reply that only waits to be read is not the shop's failure. */
    const int64_t now_us = browsers_now_us(browsers);
    for (Link *oldest; count < EVENTS_PER_TURN && (oldest = TAILQ_FIRST(&browsers->busy)) &&
                       oldest->deadline_us < now_us;)
        give_up(browsers, oldest);
    return browsers->problem;
}

void browsers_schedule(Browsers *browsers, Fetch *fetch, int64_t due_us)
{
    INVARIANT(!fetch->is_pending);
    fetch->is_pending = true;
    fetch->due_us = due_us;
    agenda_add(fetch->is_background ? &browsers->background : &browsers->foreground, due_us, fetch);
}

bool browsers_are_busy(const Browsers *browsers)
{
    return browsers->foreground.heap.len || browsers->background.heap.len ||
           !TAILQ_EMPTY(&browsers->busy);
}

Browsers *browsers_open(Arena *arena, int port, int64_t began_at_ms, FetchHandler handler)
{
    struct rlimit files;
    INVARIANT(getrlimit(RLIMIT_NOFILE, &files) == 0);
    files.rlim_cur = MIN(files.rlim_max, LINKS_MAX);
    INVARIANT(setrlimit(RLIMIT_NOFILE, &files) == 0);

    Browsers *browsers = ARENA_NEW(arena, Browsers, 1);
    browsers->arena = arena;
    browsers->foreground.heap.arena = browsers->background.heap.arena = arena;
    browsers->handler = handler;
    browsers->port = port;
    browsers->counts.limit = MAX((int64_t)files.rlim_cur - FILES_SPARED, 1);
    browsers->wall_zero_us = began_at_ms * MILLISECOND_US;
    browsers->steady_zero_us =
        read_clock_us(CLOCK_MONOTONIC) - (read_clock_us(CLOCK_REALTIME) - browsers->wall_zero_us);
    TAILQ_INIT(&browsers->busy);
    TAILQ_INIT(&browsers->idle);
    TAILQ_INIT(&browsers->spare);
    browsers->poller = epoll_create1(EPOLL_CLOEXEC);
    if (browsers->poller < 0)
        browsers->problem = file_problem(arena, "open", "an epoll instance");
    return browsers;
}

LinkCounts browsers_close(Browsers *browsers)
{
    while (!TAILQ_EMPTY(&browsers->busy))
        close_link(browsers, TAILQ_FIRST(&browsers->busy));
    while (!TAILQ_EMPTY(&browsers->idle))
        close_link(browsers, TAILQ_FIRST(&browsers->idle));
    close(browsers->poller);
    arena_close(&browsers->request_arena);
    return browsers->counts;
}
