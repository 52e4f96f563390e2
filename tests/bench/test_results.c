// Results as JSON, CSV, Markdown and terminal text.
#include "samples.h"

#include "bench/present/summaries.h"
#include "bench/results/ratios.h"

#define ENTRY(more) "{\"run_name\":\"a.csv/jolt/threads:4/moves:queued\",\"time_unit\":\"us\"," more "}"
#define FILE_OF(entries) "{\"benchmarks\":[" entries "]}"

static results parsed(const char *text)
{
    results read;
    problem why = {""};
    bool ok = parse_results("r.json", text, strlen(text), &read, &why);
    assert_string_equal(why.text, "");
    assert_true(ok);
    return read;
}

static char *as_json(const results *all)
{
    capture json;
    write_results(begin_capture(&json), all);
    return end_capture(&json);
}

static char *as_summary(const results *all, table_style style)
{
    capture text;
    write_summary(begin_capture(&text), all, style);
    return end_capture(&text);
}

static void results_read_back_as_written(void **state)
{
    (void)state;
    results all = {
        .machine = {.cpu = "Some \"CPU\"", .cpus = 8, .caches = {{"Data", 1, 32768, 2}}, .cache_count = 1},
        .tuned = true,
        .tuning = {.recommended_threads = 2,
                   .budget_ms = NAN,
                   .meets_budget = true,
                   .projections = {{4, 3.5}},
                   .projection_count = 1}};
    result_row *row = add_sample_row(&all, "overlap", 2, 3, 8, 0.25, 1);
    row->seed = UINT64_MAX;
    row->events = (event_tally){3, 2, 1, UINT64_C(0xF00DFACE00000001), 5, UINT64_MAX};
    all.compared = row->judged = true;
    all.comparison = (comparison){true, "new.so", "old.so", 0.05, 0.99, "Other CPU", 1.5};
    row->judgement = blank_judgement();
    row->judgement.verdict = VERDICT_FASTER;
    row->judgement.mean = (time_change){10, 8, -0.2, -0.25, -0.15};
    add_sample_row(&all, "jolt", 2, 1, 99, 0, 50);

    char *first = as_json(&all);
    results read = parsed(first);
    char *second = as_json(&read);
    assert_string_equal(first, second);
    assert_null(strstr(first, "nan"));
    assert_int_equal(read.row_count, 2);
    assert_int_equal(read.rows[0].repetition_count, 3);
    assert_true(read.rows[0].seed == UINT64_MAX);
    assert_memory_equal(&read.rows[0].events, &all.rows[0].events, sizeof(event_tally));
    assert_close(read.rows[0].summary.stddev_ms, 2, 1e-9);
    assert_close(read.rows[0].summary.events_per_second, 12500, 1e-6);
    assert_close(read.rows[1].summary.p50_ms, 50, 1e-6);
    assert_close(read.rows[1].summary.p99_ms, 2500, 1e-6);
    assert_true(isnan(read.rows[1].summary.figures.memory_bytes));
    assert_ptr_equal(find_peer_row(&read, &read.rows[0], "jolt"), &read.rows[1]);
    assert_true(read.rows[0].judged && !read.rows[1].judged && read.comparison.paired);
    assert_close(read.rows[0].judgement.mean.low, -0.25, 0);
    assert_close(read.tuning.projections[0].speedup, 3.5, 0);
    free(first);
    free(second);
    free_results(&all);
    free_results(&read);
}

static void the_bare_schema_is_enough(void **state)
{
    (void)state;
    results read = parsed("\xEF\xBB\xBF" FILE_OF(
        ENTRY("\"real_time\":1000,\"later_key\":[]") ",\r\n" ENTRY("\"error_occurred\":true") "," ENTRY(
            "\"real_time\":3e3") "," ENTRY("\"aggregate_name\":\"stddev\",\"real_time\":0")));
    assert_int_equal(read.row_count, 1);
    assert_string_equal(read.rows->input, "a.csv");
    assert_string_equal(read.rows->engine, "jolt");
    assert_string_equal(read.rows->options, "moves:queued");
    assert_int_equal(read.rows->threads, 4);
    assert_close(read.rows->summary.figures.mean_ms, 2, 1e-12);
    assert_true(isnan(read.rows->summary.p99_ms));
    free_results(&read);

    read = parsed(FILE_OF(ENTRY("\"aggregate_name\":\"mean\",\"real_time\":500")));
    assert_int_equal(read.rows->repetition_count, 1);
    assert_close(read.rows->summary.figures.mean_ms, 0.5, 1e-12);
    free_results(&read);
}

static void bad_results_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "r.json:1: not valid JSON"},
        {"{\n\"benchmarks\": [NaN]}", "r.json:2: not valid JSON"},
        {"[]", "expected a JSON object"},
        {"{}", "not a results file"},
        {FILE_OF(""), "holds no timings"},
        {FILE_OF("7"), "benchmarks[0]: \"run_name\" must be given"},
        {FILE_OF(ENTRY("\"real_time\":1") "," ENTRY("\"real_time\":\"1\"")),
         "benchmarks[1]: \"real_time\" must be"},
        {FILE_OF(ENTRY("\"real_time\":0")), "\"real_time\" must be a number above 0"},
        {FILE_OF(ENTRY("\"real_time\":-1")), "\"real_time\" must be"},
        {FILE_OF(ENTRY("\"real_time\":1,\"frame_times\":[1,null]")), "\"frame_times\" must be"},
        {FILE_OF(ENTRY("\"real_time\":1,\"checksum\":\"xyz\"")), "hexadecimal"},
        {FILE_OF("{\"name\":\"a\",\"real_time\":1,\"time_unit\":\"days\"}"), "ns, us, ms or s"},
        {"{\"context\":{\"format\":\"overlap-results\",\"version\":2}}",
         "overlap-results version 2 is not known"},
        {"{\"context\":{\"format\":\"other\"}}", "the format is \"other\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        results read;
        problem why;
        assert_false(parse_results("r.json", cases[i][0], strlen(cases[i][0]), &read, &why));
        assert_contains(why.text, "r.json");
        assert_contains(why.text, cases[i][1]);
    }
}

static void names_stay_text_in_every_style(void **state)
{
    (void)state;
    static const char *const expected[] = {
        [STYLE_PLAIN] = "=a,\"b\"|<i>*%s??[2J?é  overlap",
        [STYLE_MARKDOWN] = "| =a,\"b\"\\|\\<i\\>\\*%s??\\[2J?é | overlap |",
        [STYLE_CSV] = ",\"'=a,\"\"b\"\"|<i>*%s??[2J?é\",\"overlap\",",
    };
    results all = {0};
    result_row *row = add_sample_row(&all, "overlap", 1, 2, 8, 0.25, 1);
    snprintf(row->input, sizeof row->input, "%s", "=a,\"b\"|<i>*%s\n\033[2J\xC2\x9Bé");
    for (table_style style = STYLE_PLAIN; style <= STYLE_CSV; style++) {
        char *text = as_summary(&all, style);
        assert_contains(text, expected[style]);
        free(text);
    }
    char *json = as_json(&all);
    results read = parsed(json);
    assert_string_equal(read.rows->input, row->input);
    free(json);
    free_results(&read);
    free_results(&all);
}

static void tables_align_and_drop_empty_columns(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 2, 3, 0.5, 0.01, 1);
    add_sample_row(&all, "jolt", 2, 3, 120, 0, 1);
    char *text = as_summary(&all, STYLE_PLAIN);
    assert_contains(text, " input       engine   threads   mean    95%    p50    p99  worst   CPU  vs jolt\n"
                          " crowd:1000  overlap        2  0.500  ±2.5%  0.500  0.505  0.505  1.00     240x\n"
                          " crowd:1000  jolt           2    120  ±0.0%    120    120    120   240\n");
    free(text);
    free_results(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_read_back_as_written),
        cmocka_unit_test(the_bare_schema_is_enough),
        cmocka_unit_test(bad_results_are_explained),
        cmocka_unit_test(names_stay_text_in_every_style),
        cmocka_unit_test(tables_align_and_drop_empty_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
