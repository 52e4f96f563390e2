#include "samples.h"

#include "bench/measure/session.h"
#include "bench/workloads/catalogue.h"

static repetition sample_repetition(double mean_ms, uint32_t threads, double spike)
{
    repetition made = {.figures = unmeasured_figures(),
                       .frame_ms = allocate(SAMPLE_FRAMES, sizeof(double)),
                       .frame_count = SAMPLE_FRAMES};
    made.figures.mean_ms = mean_ms;
    made.figures.cpu_ms = mean_ms * threads;
    made.figures.events_per_frame = 100;
    double usual_ms = mean_ms * SAMPLE_FRAMES / (SAMPLE_FRAMES - 1 + spike);
    for (size_t i = 0; i < SAMPLE_FRAMES; i++)
        made.frame_ms[i] = i == 0 ? spike * usual_ms : usual_ms;
    return made;
}

result_row *add_sample_row(results *all, const char *engine, uint32_t threads, size_t repetitions,
                           double mean_ms, double spread, double spike)
{
    result_row *row = add_row(all);
    *row = (result_row){.input = "crowd:1000",
                        .workload = "crowd",
                        .moves = "as-written",
                        .task = "step",
                        .threads = threads,
                        .threads_used = threads,
                        .input_digest = 7,
                        .stated_mean_ms = NAN};
    snprintf(row->engine, sizeof row->engine, "%s", engine);
    snprintf(row->name, sizeof row->name, "crowd:1000/%s/threads:%u", engine, threads);
    for (size_t i = 0; i < repetitions; i++) {
        double offset = repetitions > 1 ? 2.0 * (double)i / (double)(repetitions - 1) - 1 : 0;
        add_repetition(row, sample_repetition(mean_ms * (1 + spread * offset), threads, spike));
    }
    summarise_row(row);
    return row;
}

FILE *begin_capture(capture *into)
{
    into->stream = open_memstream(&into->text, &into->length);
    assert_non_null(into->stream);
    return into->stream;
}

char *end_capture(capture *into)
{
    assert_int_equal(fclose(into->stream), 0);
    return into->text;
}

bool passes_the_check(const char *spec, int64_t frames, uint32_t number, const ovl_engine *in_its_place,
                      event_tally *events)
{
    input_plan plan = default_input_plan(spec);
    plan.engines = (axis){{number}, 1};
    plan.threads = (axis){{2}, 1};
    plan.repetitions = 1;
    plan.options.frames = frames;
    session run = start_session(open_workload, NULL);
    problem why;
    assert_true(plan_input(&run, &plan, &why));
    assert_int_equal(run.results.row_count, 1);
    const peer stand_in = {"stand-in", in_its_place};
    run.trials.items->recipe.peer = &stand_in;
    assert_true(measure_session(&run, &why));
    if (events)
        *events = run.results.rows->events;
    bool agrees = !run.results.rows->disagrees;
    free_session(&run);
    return agrees;
}

results read_back(const char *path)
{
    results read;
    problem why = {""};
    read_results(path, &read, &why);
    assert_string_equal(why.text, "");
    return read;
}
