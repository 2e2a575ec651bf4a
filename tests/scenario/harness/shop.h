/* A whole shop, under `seckill run`. */
#pragma once

#include "program.h"
#include "store/store.h"

enum { SHOP_SETTINGS_MAX = 16 };

typedef struct {
    /* "section.key=value". Unless one says otherwise, nginx does not limit the rate. */
    const char *settings[SHOP_SETTINGS_MAX];
    const char *rules; /* The content of a file for `limits.rules`. NO_LIMITS counts nothing. */
    bool demo;
    bool needs_sqlite; /* For a story about the folder's own files; see postgres.h. */
    bool may_fail;     /* Its processes may exit with an error, as when a server or disk is gone. */
    const char *bin;   /* Where the programs are, if not beside the tests. */
    uid_t user;        /* As in Launch. */
} ShopOptions;

#define NO_LIMITS "{ \"ClientRateLimiting\": { \"GeneralRules\": [] } }"

typedef struct {
    const char *id, *name, *token;
} Person;

typedef struct {
    ShopOptions options; /* May be changed before shop_run. */
    const char *dir, *url;
    int port;
    Program *supervisor;
    Person merchant; /* See shop_merchant. */
    Store *store;    /* See shop_store. */
} Shop;

/* Returns once the shop is ready. It is shop_new and shop_run. */
Shop *shop_start(ShopOptions options);

/* Chooses a folder and a port, and starts nothing. */
Shop *shop_new(ShopOptions options);

/* Starts a new shop, or one that was stopped or killed. */
void shop_run(Shop *shop);

/* For a start that must fail: what `seckill run` said. */
Outcome shop_run_refused(Shop *shop);

/* Stops it in good order, and fails the scenario if any process has gone wrong. */
void shop_stop(Shop *shop);

/* kill -9 of the supervisor and of every process that `status` lists. */
void shop_kill_all(Shop *shop);

/* `seckill WORDS... --dir DIR`, with `input`, or NULL, as its standard input. */
#define shop_command(shop, input, ...) shop_command_from(shop, input, ARGUMENTS(__VA_ARGS__))
Outcome shop_command_from(Shop *shop, const char *input, const char *const *words);

/* The processes of a role; of all roles for NULL. */
Pids shop_pids(Shop *shop, const char *role);

/* Signals every process of a role. With SIGSTOP it may hold a lock; see shop_pause_worker. */
void shop_signal(Shop *shop, const char *role, int signal_number);

/* kill -9 of a role's first process. Returns when the supervisor has started another. */
void shop_kill(Shop *shop, const char *role);

/* Freezes the worker at a moment when it is in no transaction. */
void shop_pause_worker(Shop *shop);
void shop_resume_worker(Shop *shop);

/* The next process to pass this fault_point dies there, after which shop_has_crashed_at holds. */
void shop_crash_at(Shop *shop, const char *point);
bool shop_has_crashed_at(Shop *shop, const char *point);

/* The next worker to pass this fault_point freezes there. shop_frozen_worker waits for it. */
void shop_freeze_at(Shop *shop, const char *point);
pid_t shop_frozen_worker(Shop *shop);

/* Switches off one of the product's guards; see fault_breaks. */
void shop_break(Shop *shop, const char *guard);

/* The path of a file in the shop's folder. */
const char *shop_path(const Shop *shop, const char *name);

/* All that a role has logged so far. */
const char *shop_log(const Shop *shop, const char *role);

#define ASSERT_AUDIT(shop)                                                  \
    do {                                                                    \
        const Outcome audit = shop_command(shop, NULL, "audit");            \
        cr_assert_eq(audit.status, 0, "audit: %s%s", audit.out, audit.err); \
    } while (0)
