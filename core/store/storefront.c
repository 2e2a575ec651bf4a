#include "store/storefront.h"

Storefront storefront_load(Store *store)
{
    const Rows found = db_query(store->db, "SELECT * FROM storefront");
    const Row row = rows_first(&found);
    return (Storefront){
        .name = row_text(row, "name"),
        .colour = row_text(row, "colour"),
        .footer = row_text(row, "footer"),
        .logo = row_text(row, "logo"),
        .terms = row_text(row, "terms"),
        .privacy = row_text(row, "privacy"),
    };
}

Error storefront_change(Store *store, const Storefront *changes)
{
    db_query(store->db,
             "UPDATE storefront SET name = COALESCE($1, name), colour = COALESCE($2, colour),"
             " footer = COALESCE($3, footer), terms = COALESCE($4, terms),"
             " privacy = COALESCE($5, privacy)",
             sql_text(changes->name), sql_text(changes->colour), sql_text(changes->footer),
             sql_text(changes->terms), sql_text(changes->privacy));
    return OK;
}
