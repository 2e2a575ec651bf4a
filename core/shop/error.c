#include "shop/error.h"

#define AS_ROW(id, name, status, detail) [id] = { name, status, detail },
const ErrorRow error_rows[ERROR_COUNT] = { ERROR_LIST(AS_ROW) };

ErrorCode error_parse(Str name)
{
    ErrorCode code = ERROR_COUNT - 1;
    while (code && !str_is(name, error_rows[code].name))
        code--;
    return code;
}
