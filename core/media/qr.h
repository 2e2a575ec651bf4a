#pragma once

#include "base/buffer.h"

/* Appends a QR code of `text` as an SVG document. False if the text is too long for one. */
MUST_CHECK bool qr_draw(Buffer *svg, const char *text);
