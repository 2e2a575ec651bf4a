#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>

/* Criterion passes a test that leaks, unless the sanitizer aborts. */
const char *__asan_default_options(void)
{
    return "abort_on_error=1";
}

/* Criterion's runner itself leaks when time-outs differ. Only a test has this variable. */
int __lsan_is_turned_off(void)
{
    return getenv("BXFI_MAP") == NULL;
}
