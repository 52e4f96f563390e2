// Files that earlier releases wrote or read, one of every format and version, still open whole.
#include "tests/support/shell.h"

#include <string.h>

#define STORED OVERLAP_SOURCE_DIR "/tests/compatibility/files"
#define FILE_NAMED(name) "'" STORED "/" name "'"

static void a_scene_gives_its_stored_trace(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run " FILE_NAMED("scene-1.jsonl") " -o now.jsonl"), 0);
    assert_int_equal(shell("cmp now.jsonl " FILE_NAMED("trace-1.jsonl")), 0);
    assert_int_equal(shell("overlap compare now.jsonl " FILE_NAMED("trace-1.jsonl")), 0);
}

static void a_table_gives_its_stored_trace(void **state)
{
    (void)state;
    assert_int_equal(
        shell("overlap run " FILE_NAMED("table.csv") " | cmp - " FILE_NAMED("table.trace-1.jsonl")), 0);
}

static void a_suite_runs_against_its_stored_results(void **state)
{
    (void)state;
    // No machine is ten thousand times slower, so only a failure to read or match the rows can show.
    assert_int_equal(shell("overlap bench --suite " FILE_NAMED("suite-1.json") " --baseline " FILE_NAMED(
                         "results-1.json") " --max-regression 1000000 --json now.json"),
                     0);
    const char *rows[] = {"crowd:200/", "uniform:100/", "uniform:300/", "level/"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_contains(must_have(strstr(file_text("now.json"), "\"comparison\"")), rows[i]);
    assert_null(strstr(file_text("now.json"), "unmatched"));
}

static void results_make_reports(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap report " FILE_NAMED("results-1.json") " -o results.html"), 0);
    assert_contains(file_text("results.html"), "uniform:300");
    assert_int_equal(shell("overlap report " FILE_NAMED("tuning-1.json") " -o tuning.html"), 0);
    assert_contains(file_text("tuning.html"), "crowd:200");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_gives_its_stored_trace),
        cmocka_unit_test(a_table_gives_its_stored_trace),
        cmocka_unit_test(a_suite_runs_against_its_stored_results),
        cmocka_unit_test(results_make_reports),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
