#include "harness/harness.h"

Scenario(settings_page, is_current)
{
    const Outcome page = program_run((Launch){ ARGUMENTS(program_path("seckill"), "settings") });
    ASSERT_CONTAINS(page.out, "| `nginx.port` | `8080` | 1 to 65535 |");
    cr_assert(strcmp(page.out, file_text(SECKILL_SOURCE_DIR "/docs/settings.md")) == 0,
              "run: seckill settings > docs/settings.md");
}
