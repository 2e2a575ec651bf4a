/* The Redis Cluster and the PostgreSQL of deploy/example/data. */
#pragma once

#define EXAMPLE_FOLDER SECKILL_SOURCE_DIR "/deploy/example"

/*
 * A loopback address that is this scenario's alone, so that fixed ports on it are free. It also
 * opens the scenario's folder to PostgreSQL's user.
 */
const char *servers_address(void);

/* Starts them there, until the scenario ends. Returns the lines of seckill.ini that name them. */
const char *servers_start(void);
