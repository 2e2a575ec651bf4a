/* WeChat Pay's signatures and encryption. */
#pragma once

#include "base/http.h"
#include "base/settings.h"

enum { WECHAT_API_KEY_SIZE = 32 };

/* NULL, or which key file cannot be used. The next two need keys that have passed. */
const char *wechat_keys_check(const Settings *settings);

/* In base64, with the merchant's key. */
const char *wechat_sign(Arena *arena, const Settings *settings, Str message);

/* Whether a reply or a notification is WeChat Pay's own, and fresh. */
bool wechat_verify(Arena *arena, const Settings *settings, const HttpMessage *message,
                   int64_t now_ms);

/* AES-256-GCM, with the tag at the end of the base64 `sealed`. False if it does not open. */
bool wechat_decrypt(Arena *arena, const char *key, Str nonce, Str associated, Str sealed,
                    Str *plain);
