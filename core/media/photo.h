/* Turns an upload into a picture that is fit to publish. Only its pixels carry over. */
#pragma once

#include "shop/error.h"

enum { PHOTO_SIDE_MAX = 1600 };

/*
 * From JPEG, PNG or WebP, known by its content, to WebP: upright, at most PHOTO_SIDE_MAX on a side,
 * with its transparency and no metadata. It can take seconds, so never call it in a transaction.
 */
MUST_CHECK Error photo_prepare(Arena *arena, Str upload, Str *webp);
