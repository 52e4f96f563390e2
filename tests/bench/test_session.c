// Rows, their order of measuring, and what is checked, with made-up peers.
#include "samples.h"

#include "bench/measure/session.h"
#include "bench/workloads/workloads.h"

#include <pthread.h>

static pthread_mutex_t opened_lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(char) opened; // the first letter of each workload

static input *open_and_record(const char *spec, const input_options *options, problem *why)
{
    pthread_mutex_lock(&opened_lock);
    array_push(&opened, *spec);
    pthread_mutex_unlock(&opened_lock);
    return open_workload(spec, options, why);
}

static input_plan short_plan(const char *spec)
{
    input_plan plan = default_input_plan(spec);
    plan.threads = (axis){{1}, 1};
    plan.repetitions = 2;
    plan.options.frames = 5;
    return plan;
}

static session planned(input_plan plan)
{
    session run = {.open = open_and_record};
    problem why;
    opened.count = 0;
    assert_true(plan_input(&run, &plan, &why));
    return run;
}

static void measure(session *run)
{
    problem why = {""};
    measure_session(run, &why);
    assert_string_equal(why.text, "");
}

static void repetitions_are_interleaved_after_a_warm_up(void **state)
{
    (void)state;
    session run = planned(short_plan("uniform:200"));
    input_plan second = short_plan("crowd:200");
    second.repetitions = 3;
    problem why;
    assert_true(plan_input(&run, &second, &why));
    measure(&run);
    array_push(&opened, '\0');
    assert_string_equal(opened.items, "uc"
                                      "uc"
                                      "ucucc");

    const result_row *row = &run.results.rows[1];
    assert_int_equal(row->repetition_count, 3);
    assert_int_equal(row->repetitions[0].frame_count, 4);
    double frames = 0;
    double phases = 0;
    for (size_t i = 0; i < 4; i++)
        frames += row->repetitions[0].frame_ms[i];
    for (size_t i = 0; i < PHASE_COUNT; i++)
        phases += row->repetitions[0].figures.phase_ms[i];
    assert_close(row->repetitions[0].figures.mean_ms, frames / 4, 1e-9);
    assert_close(phases, frames / 4, 1e-6);
    assert_true(row->summary.figures.memory_bytes > 0);
    assert_true(report_disagreements(&run, stderr));
    free_session(&run);
}

static void every_combination_gets_a_row_and_a_name(void **state)
{
    (void)state;
    input_plan plan = short_plan("Mixed");
    plan.sizes = (axis){{50, 100}, 2};
    plan.threads = (axis){{1, 3}, 2};
    plan.moves = (axis){{MOVES_AS_WRITTEN, MOVES_IMMEDIATE}, 2};
    plan.tasks = (axis){{TASK_STEP, TASK_SAVE, TASK_RESTORE, TASK_HASH}, 4};
    plan.kernels = (axis){{OVL_SIMD_AUTO, OVL_SIMD_SCALAR}, 2};
    plan.repetitions = 1;
    session run = planned(plan);
    measure(&run);
    assert_int_equal(run.results.row_count, 64);
    assert_string_equal(run.results.rows[0].name, "mixed:50/overlap/threads:1");
    assert_string_equal(run.results.rows[63].name,
                        "mixed:100/overlap/threads:3/simd:scalar/moves:immediate/task:hash");
    assert_string_equal(run.results.rows[63].kernel, "scalar");
    assert_int_equal(run.results.rows[63].components, 100);
    assert_true(report_disagreements(&run, stderr));
    free_session(&run);
}

static void instances_pool_their_frames(void **state)
{
    (void)state;
    input_plan plan = short_plan("churn:300");
    plan.instances = 3;
    plan.threads = (axis){{2}, 1};
    session run = planned(plan);
    measure(&run);
    assert_string_equal(run.results.rows->name, "churn:300/overlap/threads:2/instances:3");
    const repetition *first = run.results.rows->repetitions;
    assert_int_equal(first->frame_count, 12);
    for (size_t i = 0; i < first->frame_count; i++)
        assert_true(first->frame_ms[i] > 0);
    free_session(&run);
}

static void *create_blind_peer(const peer_setup *setup)
{
    peer_setup *peer = allocate(1, sizeof *peer);
    *peer = *setup;
    return peer;
}

// It finds nothing, and its second strategy always gives up.
static bool step_blind_peer(void *peer, const flat_frame *frame, double seconds_allowed, candidates *found)
{
    (void)frame;
    (void)seconds_allowed;
    static const pair_list none;
    *found = (candidates){&none, 1, 1};
    return ((peer_setup *)peer)->strategy == 0;
}

static void a_peer_that_misses_events_is_caught(void **state)
{
    (void)state;
    static const peer_module blind = {PEER_MODULE_VERSION, 1000, {"blind", "quitter"}, create_blind_peer,
                                      step_blind_peer,     free};
    session run = planned(short_plan("uniform:200"));
    run.trials.items->recipe.peer = &blind;
    run.trials.items->recipe.id_limit = 200;
    measure(&run);
    assert_string_equal(run.results.rows->kernel, "blind");
    capture report;
    assert_false(report_disagreements(&run, begin_capture(&report)));
    assert_contains(end_capture(&report), "found     0 begins, 0 ends");
    free(report.text);
    free_session(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repetitions_are_interleaved_after_a_warm_up),
        cmocka_unit_test(every_combination_gets_a_row_and_a_name),
        cmocka_unit_test(instances_pool_their_frames),
        cmocka_unit_test(a_peer_that_misses_events_is_caught),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    array_free(&opened);
    return failures;
}
