#include "providers/wechat_keys.h"

#include "base/base64.h"
#include "providers/wire.h"

#include <openssl/pem.h>

enum { NONCE_SIZE = 12, TAG_SIZE = 16 };

typedef enum { MERCHANT_KEY, WECHAT_KEY } Owner;

/* Reading a key costs more than using it, and settings never change: so each is read once. */
static EVP_PKEY *key_of(const Settings *settings, Owner owner)
{
    static EVP_PKEY *keys[2];
    if (keys[owner])
        return keys[owner];
    BIO *file = BIO_new_file(
        owner == MERCHANT_KEY ? settings->wechat_private_key : settings->wechat_public_key, "r");
    if (!file)
        return NULL;
    EVP_PKEY *key = owner == MERCHANT_KEY ? PEM_read_bio_PrivateKey(file, NULL, NULL, "")
                                          : PEM_read_bio_PUBKEY(file, NULL, NULL, "");
    BIO_free(file);
    if (key && EVP_PKEY_is_a(key, "RSA"))
        keys[owner] = key;
    else
        EVP_PKEY_free(key);
    return keys[owner];
}

const char *wechat_keys_check(const Settings *settings)
{
    if (!key_of(settings, MERCHANT_KEY))
        return "wechat.private_key must be a readable PEM file with an RSA private key";
    if (!key_of(settings, WECHAT_KEY))
        return "wechat.public_key must be a readable PEM file with an RSA public key";
    return NULL;
}

const char *wechat_sign(Arena *arena, const Settings *settings, Str message)
{
    EVP_PKEY *key = key_of(settings, MERCHANT_KEY);
    size_t size = (size_t)EVP_PKEY_get_size(key);
    unsigned char *signature = arena_alloc(arena, size);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    INVARIANT(EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) == 1);
    INVARIANT(EVP_DigestSign(context, signature, &size, (const void *)message.ptr, message.len) ==
              1);
    EVP_MD_CTX_free(context);

    return base64_encode(arena, (Str){ (const char *)signature, size });
}

bool wechat_verify(Arena *arena, const Settings *settings, const HttpMessage *message,
                   int64_t now_ms)
{
    const Str seconds = str_of(http_header(message, "Wechatpay-Timestamp"));
    if (!wire_is_fresh(seconds, now_ms) ||
        !str_is(str_of(http_header(message, "Wechatpay-Serial")), settings->wechat_public_key_id))
        return false;

    Buffer text = { .arena = arena };
    buffer_printf(&text, "%s\n%s\n", seconds.ptr,
                  str_of(http_header(message, "Wechatpay-Nonce")).ptr);
    buffer_add(&text, message->body);
    buffer_add_text(&text, "\n");
    const Str signature = base64_decode(arena, str_of(http_header(message, "Wechatpay-Signature")));

    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool is_good = EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL,
                                              key_of(settings, WECHAT_KEY)) == 1 &&
                         EVP_DigestVerify(context, (const void *)signature.ptr, signature.len,
                                          (const void *)text.ptr, text.len) == 1;
    EVP_MD_CTX_free(context);
    return is_good;
}

bool wechat_decrypt(Arena *arena, const char *key, Str nonce, Str associated, Str sealed,
                    Str *plain)
{
    const Str bytes = base64_decode(arena, sealed);
    if (nonce.len != NONCE_SIZE || bytes.len < TAG_SIZE)
        return false;
    const size_t size = bytes.len - TAG_SIZE;
    unsigned char *opened = arena_alloc(arena, size + 1);
    *plain = (Str){ (char *)opened, size };

    int length;
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    const bool opens =
        EVP_DecryptInit(context, EVP_aes_256_gcm(), (const void *)key, (const void *)nonce.ptr) &&
        EVP_DecryptUpdate(context, NULL, &length, (const void *)associated.ptr,
                          (int)associated.len) &&
        EVP_DecryptUpdate(context, opened, &length, (const void *)bytes.ptr, (int)size) &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, TAG_SIZE, (void *)(bytes.ptr + size)) &&
        EVP_DecryptFinal(context, opened + size, &length) > 0;
    EVP_CIPHER_CTX_free(context);
    return opens;
}
