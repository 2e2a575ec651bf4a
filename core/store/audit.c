/* What SQL must say of itself. Each query gives one sentence for each difference that it finds. */
#include "store/audit.h"

#include "base/embedded.h"

extern const EmbeddedFile audit_files[];

void audit_report(Store *store, Audit *audit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    audit->report(arena_vprintf(store->arena, format, arguments));
    va_end(arguments);
    audit->differences++;
}

static Error audit_sql(Store *store, Audit *audit)
{
    for (const EmbeddedFile *file = audit_files; file->name; file++) {
        const Rows found = db_query(store->db, file->text);
        EACH_ROW (row, found) {
            const char *difference = row_text(row, "difference");
            audit_report(store, audit, "%s", difference ? difference : file->name);
        }
    }
    return OK;
}

Error audit_run(Store *store, Audit *audit)
{
    db_expect_bulk(store->db);
    TRY(DB_SNAPSHOT(store->db, audit_sql(store, audit)));
    return audit_redis(store, audit);
}
