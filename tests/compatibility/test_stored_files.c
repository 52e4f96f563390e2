// Files that each release wrote or read, one of every format and version, still open whole.
#include "tests/support/shell.h"

#include <string.h>

#define STORED OVERLAP_SOURCE_DIR "/tests/compatibility/files"
#define FILE_NAMED(name) "'" STORED "/" name "'"
#define WITHOUT_LABELS "sed -E 's/(cast|near)\",\"self\":\"[^\"]*/\\1/'"

static void a_scene_gives_its_stored_trace(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run " FILE_NAMED("scene-1.jsonl") " -o now.jsonl"), 0);
    assert_int_equal(shell("cmp now.jsonl " FILE_NAMED("trace-1.jsonl")), 0);
    assert_int_equal(shell("overlap compare now.jsonl " FILE_NAMED("trace-1.jsonl")), 0);
}

static void a_scene_its_recording_and_that_converted_give_one_stored_trace(void **state)
{
    (void)state;
    const char *names[] = {"scene-1-of-0.3.0.jsonl", "recording-2.ovl", "converted-1-of-0.3.0.jsonl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        // A recording labels its queries by number, so the labels are left out.
        char *command = format_text("overlap run '" STORED "/%s' -o now.jsonl && " WITHOUT_LABELS
                                    " now.jsonl >now && " WITHOUT_LABELS " %s | cmp - now",
                                    names[i], FILE_NAMED("trace-1-of-0.3.0.jsonl"));
        assert_int_equal(shell(command), 0);
        assert_null(strstr(file_text("stderr"), "warning"));
        free(command);
    }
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

static void a_suite_of_tasks_runs_against_its_stored_results(void **state)
{
    (void)state;
    assert_int_equal(
        shell("overlap bench --suite " FILE_NAMED("suite-1-of-0.3.0.json") " --baseline " FILE_NAMED(
            "results-1-of-0.3.0.json") " --max-regression 1000000 --json now.json"),
        0);
    const char *rows[] = {"level/overlap/threads:1\"", "capture/overlap/threads:1\"",
                          "level/overlap/threads:1/task:load"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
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
    assert_int_equal(shell("overlap report " FILE_NAMED("results-1-of-0.3.0.json") " -o tasks.html"), 0);
    assert_contains(file_text("tasks.html"), "capture");
    assert_int_equal(shell("overlap report " FILE_NAMED("profile-1.json") " -o profile.html"), 0);
    assert_contains(file_text("profile.html"), "ovl_queue_poses");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_gives_its_stored_trace),
        cmocka_unit_test(a_scene_its_recording_and_that_converted_give_one_stored_trace),
        cmocka_unit_test(a_table_gives_its_stored_trace),
        cmocka_unit_test(a_suite_runs_against_its_stored_results),
        cmocka_unit_test(a_suite_of_tasks_runs_against_its_stored_results),
        cmocka_unit_test(results_make_reports),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
