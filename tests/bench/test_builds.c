// Other builds of the library and users' engine modules, as a shell sees them.
#include "samples.h"

#include "bench/results/ratios.h"
#include "tests/support/shell.h"

#define SMALL " uniform:300 --frames 6 --threads 1 "

// No machine's noise can decide a test: a slow build is twenty times as slow, and a limit far looser.
#define SLOWED "export WRAPPER_SLOWDOWN=20; "
#define LOOSE " --max-regression 100000 "

static void a_slower_build_fails_the_run(void **state)
{
    (void)state;
    assert_int_equal(
        shell(SLOWED "overlap bench" SMALL "--library " WRAPPER " --against " LIBRARY " --json r.json"), 3);
    assert_contains(file_text("stdout"), "99% intervals");
    assert_contains(file_text("stderr"), "Paired: 1 slower");
    results read = read_back("r.json");
    const judgement *found = &read.rows[0].judgement;
    assert_int_equal(read.row_count, 2);
    assert_string_equal(read.rows[1].name, "uniform:300/old/threads:1");
    assert_true(read.comparison.paired && found->events_agree && found->verdict == VERDICT_SLOWER);
    assert_int_equal(found->rounds, read.rows[1].repetition_count);
    assert_true(found->mean.low > 0.05 && found->mean.low <= found->mean.high &&
                found->p99.low <= found->p99.high);
    free_results(&read);

    assert_int_equal(
        shell(SLOWED "overlap bench" SMALL "--library " WRAPPER " --against " LIBRARY " --fail-on unmatched"),
        0);
    assert_int_equal(shell(SLOWED "overlap bench" SMALL "--against " WRAPPER), 0);
    assert_contains(file_text("stderr"), "0 slower, 1 faster");
}

static void every_kind_of_row_can_be_paired(void **state)
{
    (void)state;
    assert_int_equal(shell("cp " LIBRARY " old.so && overlap bench churn:2000 --frames 4 --threads 1,2 "
                           "--tasks step,restore --tick-hz 2000 --time-limit 0 --against old.so" LOOSE
                           "--json r.json"),
                     0);
    results read = read_back("r.json");
    assert_int_equal(read.row_count, 8);
    assert_string_equal(read.rows[7].name, "churn:2000/old/threads:2/task:restore/tick-hz:2000");
    assert_int_equal(read.rows[6].judgement.rounds, 3);
    free_results(&read);
}

static void a_restore_goes_back_a_frame(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap bench" SMALL "--tasks restore --time-limit 0 --against " WRAPPER
                           " --json r.json" LOOSE),
                     0);
    results read = read_back("r.json");
    const repetition *wrapped = read.rows[1].repetitions;
    for (size_t i = 0; i < wrapped->frame_count; i++)
        assert_true(wrapped->frame_ms[i] >= 10);
    free_results(&read);
}

static void each_kernel_is_set_against_its_own_old_row(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap bench" SMALL "--simd auto,scalar --time-limit 0 --against " LIBRARY
                           " --json r.json" LOOSE),
                     0);
    results read = read_back("r.json");
    assert_ptr_equal(find_peer_row(&read, &read.rows[0], "old"), &read.rows[1]);
    assert_ptr_equal(find_peer_row(&read, &read.rows[2], "old"), &read.rows[3]);
    free_results(&read);
}

// With a busy process on the same core, much of the wall time is not the frame's.
static void phases_add_up_to_the_frame_on_a_shared_core(void **state)
{
    (void)state;
    assert_int_equal(
        shell("core=$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status); "
              "taskset -pc $core $$; timeout 60 sh -c 'while :; do :; done' & busy=$!; "
              "overlap bench uniform:5000 --frames 20 --threads 1 --time-limit 0 --against " LIBRARY
              " --json r.json" LOOSE "; status=$?; kill $busy; exit $status"),
        0);
    results read = read_back("r.json");
    for (const result_row *row = read.rows; row < read.rows + read.row_count; row++) {
        double sum = 0;
        for (size_t i = 0; i < PHASE_COUNT; i++)
            sum += row->summary.figures.phase_ms[i];
        assert_close(sum / row->summary.figures.mean_ms, 1, 1e-6);
    }
    free_results(&read);
}

#define COUNT_CORES(file)                                                                   \
    "export WRAPPER_TELLS_CORES=1; overlap bench" SMALL "--time-limit 0 --library " WRAPPER \
    " --against " WRAPPER LOOSE "2>&1 | grep ' cores$' | sort -u >" file

static void binding_hides_no_cores_from_the_builds(void **state)
{
    (void)state;
    assert_int_equal(shell(COUNT_CORES("free")), 0);
    assert_int_equal(shell("export OMP_PROC_BIND=true; " COUNT_CORES("bound")), 0);
    assert_int_equal(shell("test -s free && cmp free bound"), 0);
}

static void builds_must_agree_on_events(void **state)
{
    (void)state;
    assert_int_equal(
        shell("export WRAPPER_SKIPS_STEPS=1; overlap bench" SMALL "--time-limit 0 --against " WRAPPER LOOSE),
        1);
    assert_contains(file_text("stderr"), "disagrees with the old build");
    assert_contains(file_text("stderr"),
                    "0 faster, 0 unchanged, 0 inconclusive, 0 with no match, 1 whose events differ");
    assert_contains(file_text("stdout"), "events differ");
}

static void unfit_builds_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"overlap bench --against gone.so", "gone.so: No such file"},
        {"overlap bench --library gone.so --against " LIBRARY, "gone.so: No such file"},
        {"overlap bench --against text.so", "cannot load text.so as a shared build"},
        {"overlap bench --against " EXAMPLE_MODULE, "has no ovl_create_world"},
        {"overlap bench" SMALL "--against " HOLLOW, "cannot play uniform:300: it has no ovl_"},
        {"overlap bench" SMALL "--library " HOLLOW " --against " LIBRARY, "cannot play uniform:300"},
        {"overlap bench --library " LIBRARY, "--library needs --against"},
        {"overlap bench --against a.so --baseline b.json", "not both"},
        {"overlap bench --fail-on slower", "--fail-on needs"},
        {"overlap bench --against a.so --fail-on faster", "slower, inconclusive or unmatched"},
    };
    write_file("text.so", "not a library");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(cases[i][0], cases[i][1]);
}

static void a_users_engine_gets_a_row(void **state)
{
    (void)state;
    assert_int_equal(shell("mkdir suite && cp " EXAMPLE_MODULE " suite/mine.so"), 0);
    write_file("suite/s.json", "{\"engines\": [\"overlap\", \"mine.so\"], \"inputs\": [\"crowd:300\", "
                               "\"demolition:50\", \"churn:50\"]}");
    assert_int_equal(shell("overlap bench suite/s.json --frames 6 --threads 1 --json r.json; status=$?; rm "
                           "-r suite; exit $status"),
                     0);
    assert_contains(file_text("stdout"), "vs mine");
    assert_contains(file_text("stderr"), "mine cannot take churn:50");
    results read = read_back("r.json");
    assert_int_equal(read.row_count, 5);
    assert_string_equal(read.rows[1].name, "crowd:300/mine/threads:1");
    assert_true(read.rows[1].events.begins > 0);
    free_results(&read);

    expect_failure("overlap bench --engines ./gone.so", "./gone.so: No such file");
    expect_failure("overlap bench --engines " LIBRARY, "use --against");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slower_build_fails_the_run),
        cmocka_unit_test(every_kind_of_row_can_be_paired),
        cmocka_unit_test(builds_must_agree_on_events),
        cmocka_unit_test(unfit_builds_are_explained),
        cmocka_unit_test(a_users_engine_gets_a_row),
        cmocka_unit_test(a_restore_goes_back_a_frame),
        cmocka_unit_test(each_kernel_is_set_against_its_own_old_row),
        cmocka_unit_test(phases_add_up_to_the_frame_on_a_shared_core),
        cmocka_unit_test(binding_hides_no_cores_from_the_builds),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
