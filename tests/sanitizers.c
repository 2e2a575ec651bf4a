/* Criterion passes a test that leaks, unless the sanitizer aborts. */
#include <sanitizer/asan_interface.h>

const char *__asan_default_options(void)
{
    return "abort_on_error=1";
}
