/* CSV as Excel reads it, and as people save it. */
#include "sheet/cell.h"
#include "sheet/name_list.h"
#include "sheet/shipping_list.h"
#include "sheet/writer.h"
#include "suite.h"

#define HEADER "order,carrier,tracking\n"

Suite(sheet);

static ShippingList read_list(Str file, const char *charset)
{
    ShippingList list;
    const Error error = shipping_list_read(&arena, file, charset, 20, &list);
    cr_assert_eq(error.code, ERR_NONE, "%s: %s", file.ptr, error.detail);
    return list;
}

static void assert_error(Error error, const char *part)
{
    cr_assert(error.code && strstr(error.detail, part), "no \"%s\" in: %s", part,
              str_of(error.detail).ptr);
}

static Error refusal(Str file, const char *charset)
{
    ShippingList list;
    return shipping_list_read(&arena, file, charset, 20, &list);
}

Test(sheet, text_is_neither_run_nor_rounded_and_comes_back)
{
    static const char *const cases[][2] = {
        { "王小明", "王小明" },
        { "42", "42" },
        { "1 Main St", "1 Main St" },
        { "Eve", "Eve" },
        { "=1+1", "'=1+1" },
        { "@SUM(A1)", "'@SUM(A1)" },
        { "+86 138", "'+86 138" },
        { "＝1", "'＝1" },
        { "a;=1\n -2", "a;'=1\n' -2" },
        { "a;\"=1", "a;'\"=1" },
        { "13800138000", "13800138000\t" },
        { "02134", "02134\t" },
        { "12e34", "12e34\t" },
        { "3-4", "3-4\t" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_str_eq(cell_guard(&arena, cases[i][0]).ptr, cases[i][1]);
        cr_assert_str_eq(cell_unguard(&arena, cases[i][1]), cases[i][0]);
    }
}

Test(sheet, writes_quotes_amounts_and_times)
{
    Buffer csv = { .arena = &arena };
    sheet_begin(&csv);
    sheet_add_text(&csv, "a \"b\",\nc");
    sheet_add_text(&csv, NULL);
    sheet_add_number(&csv, 1205, 0);
    sheet_add_number(&csv, 1205, 2);
    sheet_add_number(&csv, 5, 3);
    sheet_add_time(&csv, 86401500);
    sheet_end_row(&csv);
    cr_assert_str_eq(csv.ptr,
                     "\uFEFF\"a \"\"b\"\",\nc\",,1205,12.05,0.005,1970-01-02 00:00:01\r\n");
}

Test(sheet, reads_one_list_however_it_was_saved)
{
    const struct {
        Str file;
        const char *charset;
        int64_t row;
    } cases[] = {
        { STR(HEADER "a1,顺丰,007"), "utf-8", 2 },
        { STR("\uFEFF\"Order ID\";CARRIER;Tracking No.\r\n\r\n;;\r\na1;顺丰;\"007\t\"\r\n"),
          "utf-8", 4 },
        { STR("5\" parcels, May\r\r运单号\t备注\t快递公司\t订单号\r'007\t\t 顺丰\u3000\ta1\r"),
          "UTF8", 4 },
        { STR("note|order|carrier|tracking\n\"x\ny\"|||\n|a1|顺丰|\"=\"\"007\"\"\""), "utf-8", 3 },
        { STR(HEADER HEADER "a1,\xcb\xb3\xb7\xe1,007,,\n"), "gb18030", 3 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ShippingList list = read_list(cases[i].file, cases[i].charset);
        cr_assert(list.count == 1 && !list.rows->error.code, "%s", cases[i].file.ptr);
        cr_assert_eq(list.rows->number, cases[i].row, "%s", cases[i].file.ptr);
        cr_assert_str_eq(list.rows->order, "a1");
        cr_assert_str_eq(list.rows->carrier, "顺丰");
        cr_assert_str_eq(list.rows->tracking, "007");
    }
}

Test(sheet, names_what_is_wrong_with_a_file)
{
    assert_error(refusal(STR(""), "utf-8"), "\"order\"");
    assert_error(refusal(STR("order;tracking\na;b"), "utf-8"), "\"carrier\"");
    assert_error(refusal(STR("order,carrier,tracking,运单号\n"), "utf-8"), "运单号");
    assert_error(refusal(STR(HEADER "a,b,c\nd,\"e,f\ng,h,i\n"), "utf-8"), "row 3");
    assert_error(refusal(STR(HEADER "a,\"b,c\nd,\"e\",f\n"), "utf-8"), "row 2");
    assert_error(refusal(STR(HEADER "a,\xcb\xb3\xb7\xe1,c"), "utf-8"), "not utf-8 text");
    assert_error(refusal(STR("PK\3\4\0"), "utf-8"), "save it as CSV");
    assert_error(refusal(STR(HEADER), "klingon"), "charset must");
    assert_error(refusal(STR(HEADER), "utf-8//IGNORE"), "charset must");

    Buffer file = { .arena = &arena };
    buffer_add_text(&file, HEADER);
    for (int i = 0; i < SHIPPING_ROWS_MAX; i++)
        buffer_add_text(&file, "a\n");
    cr_assert_eq(read_list(buffer_str(&file), "utf-8").count, SHIPPING_ROWS_MAX);
    buffer_add_text(&file, "a\n");
    cr_assert_eq(refusal(buffer_str(&file), "utf-8").code, ERR_TOO_LARGE);
}

Test(sheet, names_what_is_wrong_with_a_row)
{
    static const char *const cases[][2] = {
        { "a,SF,1.23E+11", "rounded to 1.23E+11" },
        { "b,SF,\"1,23457e+15\"", "rounded" },
        { "c,SF,", "tracking is empty" },
        { ",SF,1", "order is empty" },
        { "d,SF, Inc.,1", "more cells" },
        { "e,SF,#N/A", "formula" },
        { "f,\"S\nF\",1", "one line" },
        { "g,SF,123456789012345678901", "at most 20" },
        { "h,SF,1\nH,SF,2", "rows 2 and 3" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ShippingList list =
            read_list(str_of(arena_printf(&arena, HEADER "%s", cases[i][0])), "utf-8");
        cr_assert_gt(list.count, 0);
        for (size_t k = 0; k < list.count; k++)
            assert_error(list.rows[k].error, cases[i][1]);
    }

    const ShippingRow *rows = read_list(STR(HEADER "b,,\nb,SF,12E34\nb,SF,12E34"), "utf-8").rows;
    cr_assert(rows[0].skipped && !rows[1].skipped && !rows[1].error.code && rows[2].skipped);
}

/* The names with a bar after each, or the problem. */
static const char *names_in(const char *file, const char *charset)
{
    Sheet names;
    const Error error = name_list_read(&arena, str_of(file), charset, &names);
    Buffer all = { .arena = &arena };
    for (size_t i = 0; !error.code && i < names.count; i++)
        buffer_printf(&all, "%s|", names.rows[i].cells[0]);
    return error.code ? error.detail : all.ptr;
}

Test(sheet, an_invite_list_reads_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "ann\n张三\nBo Li",
        "\uFEFFann\r\n\r\n 张三 \r\n\"Bo Li\"\r\n",
        "ann;\n张三;\nBo Li;\n;\n",
        "ann, 张三，Bo Li",
        "Guests for June\n\nTown;User name\nOslo;ann\n;张三\nRome;Bo Li\n",
        "用户名\t备注\nann\ta, b\n张三\t\nBo Li\t\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_expect_str_eq(names_in(files[i], "utf-8"), "ann|张三|Bo Li|", "%s", files[i]);
    cr_expect_str_eq(names_in("ann\n\xd5\xc5\xc8\xfd", "gb18030"), "ann|张三|");
    cr_expect_str_eq(names_in("ann\xa3\xac\xd5\xc5\xc8\xfd", "gb18030"), "ann|张三|");
    cr_expect_str_eq(names_in("\"Li, Bo\"\nann", "utf-8"), "Li, Bo|ann|");

    cr_expect(strstr(names_in("ann\nbo,Oslo\n", "utf-8"), "line 2 has several cells"));
    cr_expect(strstr(names_in("ann\n\xd5\xc5", "utf-8"), "not utf-8"));
    cr_expect(strstr(names_in("\n \n", "utf-8"), "no names"));
}
