// Rows, their order of measuring, and what is checked, with made-up peers.
#include "samples.h"

#include "bench/measure/session.h"
#include "bench/workloads/catalogue.h"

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

static void file_tasks_keep_the_events_and_give_sizes(void **state)
{
    (void)state;
    input_plan plan = short_plan("arena:20");
    plan.threads = (axis){{1}, 1};
    plan.tasks = (axis){{TASK_RECORD, TASK_WRITE, TASK_LOAD}, 3};
    session run = planned(plan);
    measure(&run);
    assert_true(report_disagreements(&run, stderr));
    assert_string_equal(run.results.rows[0].name, "arena:20/overlap/threads:1/task:record");
    const figures *recorded = &run.results.rows[0].summary.figures;
    const figures *written = &run.results.rows[1].summary.figures;
    const figures *loaded = &run.results.rows[2].summary.figures;
    assert_true(recorded->build_ms > 0 && isnan(written->build_ms));
    assert_true(recorded->memory_bytes > 0 && written->memory_bytes > 0);
    assert_true(loaded->memory_bytes == written->memory_bytes);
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

static void *create_blind_peer(const ovl_engine_setup *setup)
{
    ovl_engine_setup *peer = allocate(1, sizeof *peer);
    *peer = *setup;
    return peer;
}

// It finds nothing, and its second strategy always gives up.
static bool step_blind_peer(void *peer, const flat_frame *frame, double seconds_allowed,
                            ovl_engine_found *found)
{
    (void)frame;
    (void)seconds_allowed;
    (void)found;
    return ((ovl_engine_setup *)peer)->strategy == 0;
}

static void a_peer_that_misses_events_is_caught(void **state)
{
    (void)state;
    static const ovl_engine blind = {.strategies = {"blind", "quitter"},
                                     .create = create_blind_peer,
                                     .step = step_blind_peer,
                                     .destroy = free};
    session run = planned(short_plan("uniform:200"));
    run.trials.items->recipe.peer = &(peer){"blind", &blind};
    run.trials.items->recipe.id_limit = 200;
    measure(&run);
    assert_string_equal(run.results.rows->kernel, "blind");
    capture report;
    assert_false(report_disagreements(&run, begin_capture(&report)));
    assert_contains(end_capture(&report), "found     0 begins, 0 ends");
    free(report.text);
    free_session(&run);
}

static ovl_engine_pair careless_pairs[] = {{1, 0}, {0, 1}, {0, 0}, {1, 2}, {0, 3}};

static bool step_careless_peer(void *peer, const flat_frame *frame, double seconds_allowed,
                               ovl_engine_found *found)
{
    (void)peer;
    (void)frame;
    (void)seconds_allowed;
    static const ovl_engine_pairs list = {careless_pairs, COUNT_OF(careless_pairs), false};
    *found = (ovl_engine_found){.lists = &list, .list_count = 1};
    return true;
}

static void a_modules_pairs_are_sifted(void **state)
{
    (void)state;
    static const ovl_engine careless = {
        .create = create_blind_peer, .step = step_careless_peer, .destroy = free};
    const flat_box boxes[] = {{.id = 0}, {.id = 1, .resting = true}, {.id = 2, .resting = true}};
    const flat_frame frame = {.added = boxes, .added_count = COUNT_OF(boxes)};
    problem why;
    peer_events events;
    peer_world *world =
        create_peer_world(&(peer){"careless", &careless}, &(ovl_engine_setup){.id_limit = 4}, &why);
    assert_true(step_peer_world(world, &frame, INFINITY, &events, &why));
    assert_int_equal(events.begins.count, 1);
    assert_int_equal(events.begins.pairs[0], 1);
    careless_pairs[0].first = 4;
    assert_false(step_peer_world(world, &(flat_frame){0}, INFINITY, &events, &why));
    assert_string_equal(why.text, "careless found a pair with id 4, but ids are below 4");
    destroy_peer_world(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repetitions_are_interleaved_after_a_warm_up),
        cmocka_unit_test(every_combination_gets_a_row_and_a_name),
        cmocka_unit_test(file_tasks_keep_the_events_and_give_sizes),
        cmocka_unit_test(instances_pool_their_frames),
        cmocka_unit_test(a_modules_pairs_are_sifted),
        cmocka_unit_test(a_peer_that_misses_events_is_caught),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    array_free(&opened);
    return failures;
}
