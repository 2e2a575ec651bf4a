/*
 * The rush pool's event loop. One round is in flight to Redis at a time, and meanwhile the next
 * collects. So a lone request leaves at once, and a crowd shares each call and each fsync, with no
 * timer to tune: the slower Redis answers, the larger the batches grow.
 */
#include "dispatch.h"
#include "round.h"

#include "base/clock.h"
#include "base/stop.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    EVENTS_A_TURN = 512,
    PEER_TIMEOUT_MS = 500,
    PROMPT_REPLY_MS = 10,
    MIRROR_EVERY_MS = 500,
    MIRROR_RETRY_MS = 50,
    /* Longer than nginx keeps an idle connection. */
    LEAVE_WAIT_MS = 3000,
    /* A call that Redis starts this close to the time-out might not be answered within it. */
    REPLY_MARGIN_MS = 300,
};

typedef struct {
    Connection *connection;
    bool waits; /* Its request is in a round. */
} Peer;

typedef struct {
    Server *server;
    int poller;
    Buffer peers; /* Indexed by socket. */
    Round rounds[2];
    Round *collecting, *in_flight;
    bool in_flight_reads_mirror;
    bool is_leaving;
    int64_t give_up_at_ms, mirror_due_ms; /* On the steady clock. */
} Loop;

static Peer *peer_at(Loop *loop, int socket)
{
    while (BUFFER_COUNT(&loop->peers, Peer) <= (size_t)socket)
        *BUFFER_PUSH(&loop->peers, Peer) = (Peer){ 0 };
    return &BUFFER_ITEMS(&loop->peers, Peer)[socket];
}

static void watch(const Loop *loop, int operation, int socket)
{
    epoll_ctl(loop->poller, operation, socket, &(struct epoll_event){ EPOLLIN, { .fd = socket } });
}

/* A request is read whole, so the kernel need not look at its socket again on the next turn. */
static void watch_arrivals(const Loop *loop, int socket)
{
    epoll_ctl(loop->poller, EPOLL_CTL_ADD, socket,
              &(struct epoll_event){ EPOLLIN | EPOLLET, { .fd = socket } });
}

/* Every waiting connection at once: one a turn would leave the rest behind whole rounds. */
static void accept_all(Loop *loop)
{
    for (Connection *connection;
         (connection =
              connection_accept(loop->server->listener, &loop->server->peers, PEER_TIMEOUT_MS));) {
        const int socket = connection_socket(connection);
        *peer_at(loop, socket) = (Peer){ connection, false };
        watch_arrivals(loop, socket);
    }
}

static void drop(Peer *peer)
{
    connection_close(peer->connection);
    *peer = (Peer){ 0 };
}

static void reply(Loop *loop, Request *request, Error error)
{
    Peer *peer = peer_at(loop, connection_socket(request->connection));
    if (loop->is_leaving)
        connection_reply_with_close(peer->connection);
    dispatch_reply(request, error);
    const bool has_hung_up = request->wait && !peer->waits;
    if (loop->is_leaving || has_hung_up || connection_socket(peer->connection) < 0)
        drop(peer);
    peer->waits = false;
}

static void serve(Loop *loop, int socket)
{
    Peer *peer = peer_at(loop, socket);
    if (!peer->connection)
        return;
    if (peer->waits) { /* nginx sends nothing while it waits, so this is a hang-up. */
        watch(loop, EPOLL_CTL_DEL, socket);
        peer->waits = false;
        return;
    }

    Arena *arena = loop->server->store.arena = &loop->collecting->arena;
    const ArenaMark mark = arena_mark(arena);
    Request *request = dispatch_read(loop->server, peer->connection);
    if (request) {
        request->round = loop->collecting;
        const Error error = dispatch_handle(request);
        peer->waits = request->wait != NULL;
        if (peer->waits)
            return;
        reply(loop, request, error);
    } else {
        drop(peer);
    }
    arena_rewind(arena, mark);
}

static void finish_round(Loop *loop, Round *round, bool reads_mirror)
{
    meter_take_reply(&loop->server->meter, &round->calls);
    if (reads_mirror) {
        Mirror *mirror = &loop->server->mirror;
        revocations_take_reply(
            mirror, &BUFFER_ITEMS(&round->calls, Call)[BUFFER_COUNT(&round->calls, Call) - 1]);
        loop->mirror_due_ms =
            clock_steady_ms() + (mirror->is_current ? MIRROR_EVERY_MS : MIRROR_RETRY_MS);
    }
    for (const Wait *wait = round->first; wait; wait = wait->next)
        reply(loop, wait->request, wait->finish(wait->request));
    round_reset(round);
}

static void launch_round(Loop *loop)
{
    Server *server = loop->server;
    Round *round = loop->collecting;
    const bool reads_mirror = clock_steady_ms() >= loop->mirror_due_ms;
    if (reads_mirror) {
        meter_add_call(&server->meter, server->pool, &round->calls);
        *BUFFER_PUSH(&round->calls, Call) = revocations_read_call(&round->arena, &server->mirror);
    }
    if (!round->calls.len)
        return;

    const int64_t redis_now_ms = clock_now_ms() + server->mirror.clock_offset_ms;
    round_seal(round, server->store.settings.queue_backlog_max,
               redis_now_ms + REDIS_TIMEOUT_MS - REPLY_MARGIN_MS);
    loop->give_up_at_ms = clock_steady_ms() + REDIS_TIMEOUT_MS;
    if (redis_send(server->store.redis, BUFFER_ITEMS(&round->calls, Call),
                   BUFFER_COUNT(&round->calls, Call))
            .code) {
        finish_round(loop, round, reads_mirror);
        return;
    }
    loop->in_flight = round;
    loop->in_flight_reads_mirror = reads_mirror;
    loop->collecting = &loop->rounds[round == &loop->rounds[0]];
}

static void land_round(Loop *loop)
{
    Redis *redis = loop->server->store.redis;
    Round *round = loop->in_flight;
    /* Each request finds the error, if any, in its own call. */
    if (redis_receive(redis, BUFFER_ITEMS(&round->calls, Call), BUFFER_COUNT(&round->calls, Call))
            .code)
        loop->mirror_due_ms = 0;
    loop->in_flight = NULL;
    finish_round(loop, round, loop->in_flight_reads_mirror);
}

/* The collecting round fails too: behind a frozen Redis it would only wait as long again. */
static void abandon_rounds(Loop *loop)
{
    Round *rounds[] = { loop->in_flight, loop->collecting };
    round_seal(loop->collecting, 0, 0);
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        redis_abandon(loop->server->store.redis, BUFFER_ITEMS(&rounds[i]->calls, Call),
                      BUFFER_COUNT(&rounds[i]->calls, Call));
        finish_round(loop, rounds[i], i == 0 && loop->in_flight_reads_mirror);
    }
    loop->in_flight = NULL;
}

/* Requests that gather in their sockets meanwhile cost no wake-up each, and are read in one go. */
static bool redis_answers_soon(const Loop *loop)
{
    struct pollfd redis = { redis_socket(loop->server->store.redis), POLLIN, 0 };
    return poll(&redis, 1, PROMPT_REPLY_MS) > 0;
}

static void turn(Loop *loop)
{
    const int64_t wait_ms =
        (loop->in_flight ? loop->give_up_at_ms : loop->mirror_due_ms) - clock_steady_ms();
    struct epoll_event events[EVENTS_A_TURN];
    const int count =
        epoll_wait(loop->poller, events, EVENTS_A_TURN, wait_ms > 0 ? (int)wait_ms : 0);
    loop->server->store.now_ms = clock_now_ms();
    /* Also while idle, so that the log speaks of a bad rule file as soon as it is saved. */
    frequency_refresh(&loop->server->frequency, &loop->server->store);

    bool redis_answered = false;
    for (int i = 0; i < count; i++) {
        const int socket = events[i].data.fd;
        if (socket == loop->server->listener)
            accept_all(loop);
        else if (loop->in_flight && socket == redis_socket(loop->server->store.redis))
            redis_answered = true;
        else
            serve(loop, socket);
    }
    if (redis_answered) {
        watch(loop, EPOLL_CTL_DEL, redis_socket(loop->server->store.redis));
        land_round(loop);
    } else if (loop->in_flight && wait_ms <= 0 && count >= 0 && count < EVENTS_A_TURN) {
        abandon_rounds(loop);
    }
    if (!loop->in_flight) {
        launch_round(loop);
        if (loop->in_flight && redis_answers_soon(loop))
            land_round(loop);
        else if (loop->in_flight)
            watch(loop, EPOLL_CTL_ADD, redis_socket(loop->server->store.redis));
    }
}

/* Before the first request, so that a restarted process refuses nobody while Redis is well. */
static void read_mirror(Server *server)
{
    int64_t last_id;
    do {
        last_id = server->mirror.last_id;
        store_next_round(&server->store);
        Call call = revocations_read_call(server->store.arena, &server->mirror);
        if (!redis_run(server->store.redis, &call, 1).code)
            revocations_take_reply(&server->mirror, &call);
    } while (!server->mirror.is_current && server->mirror.last_id != last_id);
}

static bool has_peers(Loop *loop)
{
    for (size_t socket = 0; socket < BUFFER_COUNT(&loop->peers, Peer); socket++) {
        if (peer_at(loop, (int)socket)->connection)
            return true;
    }
    return false;
}

/* A request may be on its way on any idle connection. So each ends with a reply, or by nginx. */
static void leave(Loop *loop)
{
    const int64_t deadline_ms = clock_steady_ms() + LEAVE_WAIT_MS;
    watch(loop, EPOLL_CTL_DEL, loop->server->listener);
    loop->is_leaving = true;
    while ((loop->in_flight && loop->in_flight->first) || loop->collecting->first ||
           (has_peers(loop) && clock_steady_ms() < deadline_ms))
        turn(loop);

    for (size_t socket = 0; socket < BUFFER_COUNT(&loop->peers, Peer); socket++) {
        if (peer_at(loop, (int)socket)->connection)
            drop(peer_at(loop, (int)socket));
    }
}

void server_run_rush(Server *server)
{
    Arena lasting = { 0 };
    Loop loop = { server, epoll_create1(EPOLL_CLOEXEC), .peers.arena = &lasting };
    INVARIANT(loop.poller >= 0 && fcntl(server->listener, F_SETFL, O_NONBLOCK) == 0);
    loop.collecting = &loop.rounds[0];
    round_reset(&loop.rounds[0]);
    round_reset(&loop.rounds[1]);
    read_mirror(server);

    watch(&loop, EPOLL_CTL_ADD, server->listener);
    while (!stop_requested())
        turn(&loop);
    leave(&loop);

    close(loop.poller);
    arena_close(&loop.rounds[0].arena);
    arena_close(&loop.rounds[1].arena);
    arena_close(&lasting);
    server->store.arena = &server->store.round;
}
