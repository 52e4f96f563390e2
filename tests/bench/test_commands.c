// `overlap bench` and `overlap tune`, as a user's shell sees them.
#include "samples.h"

#include "support/machine.h"
#include "tests/support/shell.h"

#include <jansson.h>

#define SMALL " uniform:300 --frames 6 --threads 1 "
#define WALK "frame,id,x,y\n0,a,0,0\n0,b,1,0\n1,a,0,0\n1,b,5,0\n2,a,0,0\n2,b,1,0\n"

static void every_export_is_written(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap bench" SMALL "--repetitions 2 --json r.json --csv r.csv --markdown r.md"),
                     0);
    assert_contains(file_text("stdout"), "checksum");
    assert_contains(file_text("r.csv"), "\n\"uniform:300/overlap/threads:1\",");
    assert_contains(file_text("r.md"), "\n| uniform:300 | overlap |");
    assert_contains(file_text("r.json"), "\"name\": \"uniform:300/overlap/threads:1_mean\"");

    assert_int_equal(shell("overlap bench" SMALL "--repetitions 2 --json - >piped.json"), 0);
    results read = read_back("piped.json");
    assert_int_equal(read.rows->repetition_count, 2);
    assert_true(*read.machine.compiler && *read.rows->kernel && read.rows->input_digest != 0);
    free_results(&read);
}

// By so much that no machine's noise can decide the test.
static void scale_real_times(const char *from, const char *to, double factor)
{
    json_t *root = json_load_file(from, 0, NULL);
    const json_t *entries = json_object_get(root, "benchmarks");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *time = json_object_get(json_array_get(entries, i), "real_time");
        json_real_set(time, factor * json_real_value(time));
    }
    assert_int_equal(json_dump_file(root, to, 0), 0);
    json_decref(root);
}

static void a_baseline_decides_the_exit_status(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap bench" SMALL "crowd:100 --repetitions 4 --json base.json"), 0);
    scale_real_times("base.json", "fast.json", 1e-7);
    scale_real_times("base.json", "slow.json", 1e7);
    assert_int_equal(shell("overlap bench" SMALL "--repetitions 4 --baseline fast.json"), 3);
    assert_int_equal(shell("overlap bench" SMALL "--repetitions 1 --baseline fast.json --json one.json"), 3);
    scale_real_times("one.json", "fast.json", 1e-7);
    assert_int_equal(shell("overlap bench" SMALL "--repetitions 4 --baseline fast.json"), 0);
    assert_contains(file_text("stderr"), "too few repetitions");
    assert_int_equal(shell("overlap bench" SMALL "--baseline fast.json --fail-on slower,inconclusive"), 3);
    assert_int_equal(shell("overlap bench" SMALL "--baseline slow.json --fail-on unmatched"), 3);
    assert_int_equal(shell("overlap bench" SMALL "crowd:100 --baseline slow.json --fail-on unmatched"), 0);
    assert_int_equal(shell("overlap bench" SMALL "mixed:100 --repetitions 4 --baseline slow.json"), 0);
    assert_contains(file_text("stderr"), "0 slower, 1 faster");
    assert_contains(file_text("stdout"), "not in the baseline");
    assert_contains(file_text("stdout"), "only in the baseline");
    expect_failure("overlap bench mixed:100 --baseline base.json", "no row matches");
    expect_failure("overlap bench" SMALL "--seed 2 --baseline base.json", "other contents, frames or seed");
}

static void google_benchmarks_variables_change_nothing(void **state)
{
    (void)state;
    assert_int_equal(
        shell("export BENCHMARK_LIST_TESTS=1 BENCHMARK_DRY_RUN=1 BENCHMARK_MIN_WARMUP_TIME=1 "
              "BENCHMARK_REPETITIONS=3 BENCHMARK_FILTER=none BENCHMARK_OUT=stray BENCHMARK_FORMAT=none; "
              "overlap bench" SMALL "--repetitions 2 --json r.json && test ! -e stray"),
        0);
    results read = read_back("r.json");
    assert_int_equal(read.rows->repetition_count, 2);
    assert_true(read.rows->repetitions->frame_ms[4] > 0);
    free_results(&read);
}

static void paced_frames_that_overrun_miss_their_ticks(void **state)
{
    (void)state;
    // No step of this size takes as little as the tick's 10 microseconds.
    assert_int_equal(
        shell("overlap bench teleport:5000 --frames 3 --repetitions 1 --tick-hz 100000 --json r.json"), 0);
    assert_contains(file_text("stdout"), "missed ticks");
    results read = read_back("r.json");
    assert_close(read.rows->summary.figures.missed_ticks, 1, 0);
    free_results(&read);

    // Five frames at 50 Hz cannot take less than four ticks.
    double start = seconds_now();
    assert_int_equal(shell("overlap bench" SMALL "--repetitions 1 --tick-hz 50"), 0);
    assert_true(seconds_now() - start >= 0.08);
}

static void a_suite_is_saved_options(void **state)
{
    (void)state;
    assert_int_equal(shell("mkdir suite"), 0);
    write_file("suite/walk.csv", WALK);
    write_file("suite/nightly.json",
               "\xEF\xBB\xBF{\"format\": \"overlap-suite\", \"version\": 1, \"Threads\": [1, 2], "
               "\"repetitions\": 7,\r\n"
               " \"inputs\": [{\"input\": \" crowd \", \"sizes\": 50, \"frames\": 3, \"threads\": 3},\r\n"
               "  {\"input\": \"walk.csv\", \"radius\": 0.5}, {\"input\": \"walk.csv\", \"radius\": 9},\r\n"
               "  {\"input\": \"walk.csv\", \"radius\": 0, \"name\": \"points\"}]}");
    assert_int_equal(shell("overlap bench suite/nightly.json --repetitions 1 --json r.json"), 0);
    results read = read_back("r.json");
    assert_int_equal(read.row_count, 7);
    assert_int_equal(read.rows[0].repetition_count, 1);
    assert_string_equal(read.rows[0].name, "crowd:50/overlap/threads:3");
    assert_string_equal(read.rows[2].name, "walk.csv/overlap/threads:2");
    assert_string_equal(read.rows[3].name, "walk.csv#2/overlap/threads:1");
    assert_string_equal(read.rows[5].name, "points/overlap/threads:1");
    assert_int_equal(read.rows[2].events.begins, 2);
    assert_int_equal(read.rows[3].events.begins, 1);
    free_results(&read);

    assert_int_equal(
        shell("overlap bench quick full --suite growth --sizes 20 --frames 3 --threads 1 "
              "--repetitions 1 --engines overlap --json r.json; status=$?; rm -r suite; exit $status"),
        0);
    read = read_back("r.json");
    assert_int_equal(read.row_count, 6 + 10 + 8);
    free_results(&read);
}

static void bad_suites_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\n\"inputs\": [],}", "s.json:2: not valid JSON"},
        {"{\"inputs\": []}", "s.json: a suite needs \"inputs\""},
        {"{\"version\": 2, \"inputs\": [\"crowd:9\"]}", "overlap-suite version 2 is not known"},
        {"{\"inputs\": [\"crowd:9\", 4]}", "s.json: input 2: expected a workload"},
        {"{\"thread\": 2, \"inputs\": [\"crowd:9\"]}", "unknown key \"thread\"; did you mean \"threads\"?"},
        {"{\"threads\": [], \"inputs\": [\"crowd:9\"]}", "\"threads\" must be text, a number or a list"},
        {"{\"inputs\": [{\"input\": \"crowd:9\", \"threads\": [1, 0]}]}", "s.json: input 1: --threads wants"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("s.json", cases[i][0]);
        expect_failure("overlap bench --suite s.json", cases[i][1]);
    }
}

static void odd_inputs_can_be_timed(void **state)
{
    (void)state;
    write_file("odd\n\xFF.csv", WALK);
    write_file("stepless.jsonl", "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1}\n");
    assert_int_equal(
        shell("overlap bench odd*.csv stepless.jsonl --radius 1 --threads 1 --repetitions 1 --json r.json"),
        0);
    assert_contains(file_text("stderr"), "stepless.jsonl has only one frame");
    results read = read_back("r.json");
    assert_string_equal(read.rows->input, "odd??.csv");
    free_results(&read);
}

static void mistakes_leave_files_alone(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"overlap bench --engines physx", "--engines wants overlap, jolt, bullet or embree"},
        {"overlap bench --threads 1,,2", "--threads wants a whole number"},
        {"overlap bench --repetitions 0", "--repetitions wants"},
        {"overlap bench --max-regression -1", "--max-regression wants"},
        {"overlap bench --json - --csv -", "cannot both go to"},
        {"overlap bench -", "save it to a file first"},
        {"overlap bench crowd --json kept.csv", "needs a count"},
        {"overlap bench missing.csv --json kept.csv", "missing.csv"},
        {"overlap bench kept.csv --radius 1 --csv kept.csv", "kept.csv"},
        {"overlap bench --baseline kept.csv", "kept.csv:1: not valid JSON"},
        {"overlap bench --json no/such/folder.json", "cannot write"},
        {"overlap bench" SMALL "--repetitions 1 --json /dev/full", "cannot write"},
        {"overlap tune a b", "takes one input"},
        {"overlap tune --instances 0", "--instances wants"},
        {"overlap tune --moves immediate,queued", "one move mode"},
        {"overlap tune kept.csv --radius 1 --json kept.csv", "kept.csv"},
    };
    write_file("kept.csv", WALK);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(cases[i][0], cases[i][1]);
        assert_string_equal(file_text("kept.csv"), WALK);
    }
}

static void tune_recommends_and_confirms(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap tune crowd:200 --frames 5 --repetitions 2 --threads 3,2 --instances 2 "
                           "--budget-ms 1e9 --json t.json"),
                     0);
    assert_contains(file_text("stdout"), "Recommended: 1 thread for each world.");
    assert_contains(file_text("stdout"), "not a measurement");
    results read = read_back("t.json");
    assert_true(read.tuned && read.tuning.meets_budget && read.tuning.confirmed);
    assert_int_equal(read.row_count, 3);
    assert_string_equal(read.rows[2].name, "crowd:200/overlap/threads:3/instances:2");
    free_results(&read);

    assert_int_equal(shell("overlap tune crowd:200 --frames 5 --repetitions 1 --threads 1 --budget-ms 1e-6"),
                     0);
    assert_contains(file_text("stdout"), "No count meets the budget");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_export_is_written),
        cmocka_unit_test(a_baseline_decides_the_exit_status),
        cmocka_unit_test(a_suite_is_saved_options),
        cmocka_unit_test(bad_suites_are_explained),
        cmocka_unit_test(odd_inputs_can_be_timed),
        cmocka_unit_test(mistakes_leave_files_alone),
        cmocka_unit_test(google_benchmarks_variables_change_nothing),
        cmocka_unit_test(paced_frames_that_overrun_miss_their_ticks),
        cmocka_unit_test(tune_recommends_and_confirms),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
