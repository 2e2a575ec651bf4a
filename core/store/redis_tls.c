#include "store/redis_tls.h"

#ifdef SECKILL_REDIS_TLS
#include <hiredis_ssl.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

const char *redis_tls_open(RedisAccess *access, const char *ca_file, const char *host)
{
    if (access->tls)
        return NULL;
    SSL_CTX *context = access->tls = SSL_CTX_new(TLS_client_method());
    INVARIANT(context != NULL);
    access->tls_host = host;
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    const int loaded = *ca_file ? SSL_CTX_load_verify_locations(context, ca_file, NULL)
                                : SSL_CTX_set_default_verify_paths(context);
    return loaded ? NULL : "redis.ca_file must be a readable file of PEM certificates";
}

void redis_tls_close(RedisAccess *access)
{
    SSL_CTX_free(access->tls);
}

static bool names(X509 *certificate, const char *host)
{
    return X509_check_host(certificate, host, 0, 0, NULL) == 1 ||
           X509_check_ip_asc(certificate, host, 0) == 1;
}

/* hiredis checks no name. A Cluster may call its nodes by address, so the URL's host counts too. */
const char *redis_tls_start(const RedisNode *node, const RedisAccess *access)
{
    SSL *session = SSL_new(access->tls);
    INVARIANT(session != NULL);
    SSL_set_tlsext_host_name(session, access->tls_host);
    if (redisInitiateSSL(node->context, session) != REDIS_OK) {
        SSL_free(session);
        return node->context->errstr;
    }
    X509 *certificate = SSL_get0_peer_certificate(session);
    return certificate && (names(certificate, node->host) || names(certificate, access->tls_host))
               ? NULL
               : "its certificate is for another host name";
}
#else
#define NO_TLS \
    "rediss: needs a build with hiredis 1.0 or later; else use a private network, or stunnel"

const char *redis_tls_open(RedisAccess *access, const char *ca_file, const char *host)
{
    (void)access, (void)ca_file, (void)host;
    return NO_TLS;
}

void redis_tls_close(RedisAccess *access)
{
    (void)access;
}

const char *redis_tls_start(const RedisNode *node, const RedisAccess *access)
{
    (void)node, (void)access;
    return NO_TLS;
}
#endif
