#include "support/id_table.h"
#include "support/line_reader.h"
#include "support/machine.h"
#include "support/numbers.h"
#include "tests/support/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void parsers_refuse_all_but_plain_decimals(void **state)
{
    (void)state;
    static const char *const bad[] = {"",    " 1",  "1 ",        "-",     ".",   "1e",    "1e+", "e1", "0x10",
                                      "nan", "inf", "-infinity", "1e999", "1,5", "1.2.3", "--1", "1f"};
    double real = 7;
    int64_t integer = 7;
    uint64_t natural = 7;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_double(bad[i], &real) || parse_integer(bad[i], &integer) ||
                     parse_unsigned(bad[i], &natural));
    assert_true(real == 7 && integer == 7 && natural == 7);

    assert_true(parse_integer("010", &integer) && integer == 10);
    assert_true(parse_integer("-9223372036854775808", &integer) && integer == INT64_MIN);
    assert_false(parse_integer("9223372036854775808", &integer));
    assert_true(parse_unsigned("18446744073709551615", &natural) && natural == UINT64_MAX);
    assert_false(parse_unsigned("18446744073709551616", &natural));
    assert_false(parse_unsigned("-1", &natural));
}

static void parse_double_agrees_with_strtod(void **state)
{
    (void)state;
    uint64_t bits = 1;
    for (int i = 0; i < 100000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        char text[64];
        snprintf(text, sizeof text, "%.*f", i % 18, ldexp((double)(int64_t)bits, -20 - i % 50));
        double value;
        assert_true(parse_double(text, &value));
        assert_true(value == strtod(text, NULL));
    }
}

static void numbers_are_written_plainly(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{-0.0, "0"},
                 {-1e-12, "0"},
                 {400, "400"},
                 {0.39799999999999996, "0.398"},
                 {-0.9999999999, "-1"},
                 {1e-9, "0.000000001"},
                 {-1e15 - 0.125, "-1000000000000000.125"},
                 {1e20, "1e+20"},
                 {NAN, "null"}};
    char room[NUMBER_ROOM];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *write_double(room, cases[i].value) = '\0';
        assert_string_equal(room, cases[i].text);
    }
    for (uint64_t value = 0, back; value < 20000; value++) {
        *write_unsigned(room, value) = '\0';
        assert_true(parse_unsigned(room, &back) && back == value && (room[0] != '0' || !room[1]));
    }
    *write_integer(room, INT64_MIN) = '\0';
    assert_string_equal(room, "-9223372036854775808");
    assert_string_equal(with_commas(UINT64_MAX, room), "18,446,744,073,709,551,615");
    assert_string_equal(with_commas(0, room), "0");
    assert_string_equal(with_commas(100000, room), "100,000");
}

static void ids_are_numbered_as_first_seen(void **state)
{
    (void)state;
    id_table table = {0};
    assert_int_equal(id_table_find(&table, "0", 1), ID_NONE);
    for (uint32_t i = 0; i < 20000; i++) {
        char text[16];
        size_t length = (size_t)snprintf(text, sizeof text, "%u", i % 10000);
        assert_int_equal(id_table_add(&table, text, length), i % 10000);
        assert_string_equal(id_table_text(&table, i % 10000), text);
    }
    assert_int_equal(id_table_find(&table, "123", 2), 12);
    assert_int_equal(id_table_find(&table, "", 0), ID_NONE);
    assert_int_equal(id_table_count(&table), 10000);
    id_table_free(&table);
}

static void lines_lose_their_marks_and_ends(void **state)
{
    (void)state;
    static const char bytes[] = "\xef\xbb\xbfone\r\n\r\nthree\rfour\nfive";
    static const char *const expected[] = {"one", "", "three", "four", "five"};
    line_reader *lines = open_lines_in_memory("a", bytes, sizeof bytes - 1);
    text_line line;
    problem why;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(read_line(lines, &line, &why), READ_OK);
        unread_line(lines);
        assert_int_equal(read_line(lines, &line, &why), READ_OK);
        assert_string_equal(line.text, expected[i]);
        assert_int_equal(line.number, i + 1);
    }
    assert_int_equal(read_line(lines, &line, &why), READ_END);
    close_lines(lines);
}

// Three-byte lines put the end of some read between a CR and its LF.
static void line_ends_may_straddle_reads(void **state)
{
    (void)state;
    FILE *file = fopen("long.txt", "w");
    for (int i = 0; i < 100000; i++)
        fputs("a\r\n", file);
    fclose(file);
    problem why;
    text_line line = {0};
    line_reader *lines = open_lines("long.txt", &why);
    while (read_line(lines, &line, &why) == READ_OK)
        assert_string_equal(line.text, "a");
    assert_int_equal(line.number, 100000);
    assert_true(lines_progress(lines) == 1);
    close_lines(lines);
}

static void expect_unreadable(line_reader *lines, const char *message)
{
    problem why;
    text_line line;
    assert_int_equal(read_line(lines, &line, &why), READ_FAILED);
    assert_contains(why.text, message);
    close_lines(lines);
}

static void what_is_not_text_is_refused(void **state)
{
    (void)state;
    problem why;
    expect_unreadable(open_lines_in_memory("wide", "\xff\xfex\0", 4),
                      "wide:1: a zero byte: the file is UTF-16");
    expect_unreadable(open_lines(".", &why), "cannot read .: Is a directory");

    char *endless = memset(allocate(MAX_LINE_BYTES + 2, 1), 'x', MAX_LINE_BYTES + 1);
    write_file("endless", endless);
    free(endless);
    expect_unreadable(open_lines("endless", &why), "endless:1: the line is longer than the limit of 16 MiB");
}

static void the_tightest_cgroup_quota_wins(void **state)
{
    (void)state;
    static const char *const folders[] = {"v 2", "v 2/a", "v 2/a/b", "cpuacct,cpu", "cpuacct,cpu/job", "set"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        assert_int_equal(mkdir(folders[i], 0777), 0);
    write_file("mounts", "20 1 0:5 / /proc rw - proc proc rw\n"
                         "21 1 0:6 / v\\0402 rw shared:4 - cgroup2 cgroup2 rw\n"
                         "22 1 0:7 /pod/box cpuacct,cpu rw - cgroup cgroup rw,cpuacct,cpu\n"
                         "23 1 0:8 /pod/box set rw - cgroup cgroup rw,cpuset\n");
    write_file("member", "0::/a/b\n");
    write_file("v 2/a/b/cpu.max", "max 100000\n");
    assert_true(cgroup_quota("member", "mounts") == 0);
    write_file("v 2/cpu.max", "800000 100000\n");
    write_file("v 2/a/cpu.max", "150000 100000\n");
    assert_true(cgroup_quota("member", "mounts") == 1.5);

    // A container's own group is mounted as the top, and the process sits in a subgroup of it.
    write_file("member", "5:cpuset:/pod/box\n4:cpu,cpuacct:/pod/box/job\n");
    write_file("set/cpu.max", "100000 100000\n");
    write_file("cpuacct,cpu/job/cpu.cfs_period_us", "100000\n");
    write_file("cpuacct,cpu/job/cpu.cfs_quota_us", "-1\n");
    assert_true(cgroup_quota("member", "mounts") == 0);
    write_file("cpuacct,cpu/job/cpu.cfs_quota_us", "300000\n");
    assert_true(cgroup_quota("member", "mounts") == 3);
    write_file("member", "4:cpu,cpuacct:/pod/boxer/job\n");
    assert_true(cgroup_quota("member", "mounts") == 0);
    assert_true(cgroup_quota("missing", "mounts") == 0);
}

static void near_misses_get_a_suggestion(void **state)
{
    (void)state;
    static const char *const words[] = {"run", "compare", "tune"};
    assert_contains(suggest("rnu", words, 3).text, "\"run\"");
    assert_contains(suggest("COMPAR", words, 3).text, "\"compare\"");
    assert_string_equal(suggest("explode", words, 3).text, "");
}

static void messages_cannot_drive_a_terminal(void **state)
{
    (void)state;
    problem why;
    assert_false(fail_at(&why, "a.csv", 3, "bad %s", "\033[2J"));
    assert_string_equal(why.text, "a.csv:3: bad ?[2J");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsers_refuse_all_but_plain_decimals),
        cmocka_unit_test(parse_double_agrees_with_strtod),
        cmocka_unit_test(numbers_are_written_plainly),
        cmocka_unit_test(ids_are_numbered_as_first_seen),
        cmocka_unit_test(lines_lose_their_marks_and_ends),
        cmocka_unit_test(line_ends_may_straddle_reads),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(the_tightest_cgroup_quota_wins),
        cmocka_unit_test(near_misses_get_a_suggestion),
        cmocka_unit_test(messages_cannot_drive_a_terminal),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
