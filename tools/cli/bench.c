#include "bench/decide/baseline.h"
#include "bench/present/summaries.h"
#include "bench/present/warnings.h"
#include "bench/workloads/catalogue.h"
#include "cli/bench_compare.h"
#include "cli/bench_options.h"
#include "cli/commands.h"
#include "cli/open_input.h"
#include "formats/detect/file_kind.h"
#include "support/output_file.h"
#include "support/text.h"

static const char usage[] =
    "Usage: overlap bench [INPUT...] [OPTION...]\n"
    "\n"
    "Times workloads and the files that run takes, and checks that every engine finds the same events.\n"
    "With no input it runs the quick suite. A LIST has commas between its values.\n"
    "\n"
    "What to time:\n"
    "      --suite NAME      quick, full, growth, cliffs, or a suite file\n"
    "      --engines LIST    overlap (default), jolt, bullet, embree, all that were built, or\n"
    "                        the path of your own module (see <overlap/engine_module.h>)\n"
    "      --threads LIST    thread counts, or all available cores (default)\n"
    "      --simd LIST       auto (default), scalar, avx2, neon, or all that run here\n"
    "      --sizes LIST      counts for the workloads, in place of their own\n"
    "      --tasks LIST      step (default); record, which is a step that is being recorded; or\n"
    "                        the save, restore, hash, write or load after each step\n"
    "      --repetitions N   timed replays of each row (default 9)\n" TICK_OPTION_HELP "\n"
    "Results:\n"
    "      --json FILE       in Google Benchmark's schema, for --baseline and overlap report\n"
    "      --csv FILE        a line for each row\n"
    "      --markdown FILE   the tables. Any one of these three may be - for standard output\n"
    "\n"
    "Verdicts:\n"
    "      --against OLD.so  time this shared build too, in turns, and judge each row against it\n"
    "      --library NEW.so  the build to judge (default: this program's own)\n"
    "      --time-limit S    seconds after which a paired row gives up deciding (default 30)\n"
    "      --baseline FILE   judge each row against an earlier --json instead\n"
    "      --max-regression PERCENT\n"
    "                        how much slower a row may be (default 5)\n"
    "      --fail-on LIST    verdicts that give status 3: slower (default), inconclusive, unmatched\n"
    "\n" INPUT_OPTIONS_HELP "  Here --moves takes a list.\n"
    "\n"
    "Workloads, as NAME:COUNT:\n";

static const char examples[] =
    "\n"
    "Exit status: 0 done, 1 events differ, 2 bad input or usage, 3 slower (see --fail-on).\n"
    "\n"
    "Examples:\n"
    "  overlap bench crowd:10000 --engines overlap,jolt,bullet --threads 1,2\n"
    "  overlap bench uniform mixed --sizes 1000,10000,100000 --json sizes.json\n"
    "  overlap bench capture.jsonl --moves immediate,queued\n"
    "  overlap bench --suite quick --against old/liboverlap.so --fail-on slower,inconclusive\n";

typedef enum export_kind {
    EXPORT_JSON,
    EXPORT_CSV,
    EXPORT_MARKDOWN,
    EXPORT_COUNT
} export_kind;

enum {
    OPTION_SUITE = OPTION_AFTER_PLAN,
    OPTION_LIBRARY,
    OPTION_AGAINST,
    OPTION_TIME_LIMIT,
    OPTION_FAIL_ON,
    OPTION_BASELINE,
    OPTION_MAX_REGRESSION,
    OPTION_EXPORT // plus an export_kind
};

typedef struct typed_option {
    int option;
    const char *value;
} typed_option;

typedef struct bench_job {
    ARRAY(const char *) suite_names, inputs;
    ARRAY(typed_option) typed; // they override a suite's
    verdict_job compare;
    bool help;
    const char *export_paths[EXPORT_COUNT];

    output_file *exports[EXPORT_COUNT];
    suite entries;
    ARRAY(input_plan) plans;
    session session;
} bench_job;

static bool parse_limit(const char *value, double *limit, problem *why)
{
    size_t length = strlen(value);
    char *number = format_text("%.*s", (int)length - (length > 1 && value[length - 1] == '%'), value);
    bool ok = parse_number_option("--max-regression", number, 0, 1e6, limit, why);
    free(number);
    *limit /= 100;
    return ok;
}

static bool set_export(bench_job *job, int kind, const char *path, problem *why)
{
    for (int other = 0; other < EXPORT_COUNT; other++)
        if (other != kind && job->export_paths[other] && strcmp(job->export_paths[other], path) == 0)
            return fail(why, "two kinds of results cannot both go to %s", path);
    job->export_paths[kind] = path;
    return true;
}

static bool parse_option(bench_job *job, int option, input_plan *checked, problem *why)
{
    if (is_plan_option(option)) {
        array_push(&job->typed, (typed_option){option, optarg});
        return parse_plan_option(option, optarg, checked, why);
    }
    switch (option) {
    case OPTION_BAD:
        return false;
    case 'h':
        job->help = true;
        return true;
    case OPTION_SUITE:
        array_push(&job->suite_names, optarg);
        return true;
    case OPTION_LIBRARY:
        job->compare.library_path = optarg;
        return true;
    case OPTION_AGAINST:
        job->compare.against_path = optarg;
        return true;
    case OPTION_TIME_LIMIT:
        return parse_number_option("--time-limit", optarg, 0, 1e6, &job->compare.seconds_allowed, why);
    case OPTION_FAIL_ON:
        return parse_fail_on(optarg, &job->compare.fail_on, why);
    case OPTION_BASELINE:
        job->compare.baseline_path = optarg;
        return true;
    case OPTION_MAX_REGRESSION:
        return parse_limit(optarg, &job->compare.limit, why);
    default:
        return set_export(job, option - OPTION_EXPORT, optarg, why);
    }
}

static bool parse_arguments(bench_job *job, int argc, char **argv, problem *why)
{
    static const struct option known[] = {
        PLAN_LONG_OPTIONS,
        {"suite", required_argument, NULL, OPTION_SUITE},
        {"library", required_argument, NULL, OPTION_LIBRARY},
        {"against", required_argument, NULL, OPTION_AGAINST},
        {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
        {"fail-on", required_argument, NULL, OPTION_FAIL_ON},
        {"baseline", required_argument, NULL, OPTION_BASELINE},
        {"max-regression", required_argument, NULL, OPTION_MAX_REGRESSION},
        {"json", required_argument, NULL, OPTION_EXPORT + EXPORT_JSON},
        {"csv", required_argument, NULL, OPTION_EXPORT + EXPORT_CSV},
        {"markdown", required_argument, NULL, OPTION_EXPORT + EXPORT_MARKDOWN},
        {"help", no_argument, NULL, 'h'},
        {0}};
    input_plan checked = default_input_plan(NULL);
    for (int option; (option = next_option(argc, argv, "h", known, why)) != OPTION_END;)
        if (!parse_option(job, option, &checked, why))
            return false;
    for (int i = optind; i < argc; i++) {
        if (is_suite(argv[i]))
            array_push(&job->suite_names, argv[i]);
        else
            array_push(&job->inputs, argv[i]);
    }
    if (job->inputs.count == 0 && job->suite_names.count == 0)
        array_push(&job->suite_names, "quick");
    return job->help || check_compare_options(&job->compare, why);
}

static bool add_plan(bench_job *job, const suite_entry *entry, problem *why)
{
    input_plan plan = default_input_plan(entry->spec);
    plan.label = entry->label;
    bool ok = true;
    for (size_t i = 0; ok && i < entry->settings.count; i++)
        ok = parse_plan_setting(&entry->settings.items[i], &plan, why);
    for (size_t i = 0; ok && i < job->typed.count; i++) {
        const typed_option *typed = &job->typed.items[i];
        if (typed->option == OPTION_COLUMNS)
            plan.options.columns = NULL;
        ok = parse_plan_option(typed->option, typed->value, &plan, why);
    }
    array_push(&job->plans, plan);
    return ok;
}

static bool make_plans(bench_job *job, problem *why)
{
    for (size_t i = 0; i < job->suite_names.count; i++) {
        const char *name = job->suite_names.items[i];
        size_t first = job->entries.count;
        if (!read_suite(name, &job->entries, why))
            return false;
        for (size_t k = first; k < job->entries.count; k++)
            if (!add_plan(job, &job->entries.items[k], why))
                return fail(why, "%s: input %zu: %s", name, k - first + 1, why->text);
    }
    for (size_t i = 0; i < job->inputs.count; i++) {
        add_suite_entry(&job->entries, copy_text(job->inputs.items[i]), NULL);
        if (!add_plan(job, &job->entries.items[job->entries.count - 1], why))
            return false;
    }
    return true;
}

// Before any measuring, so that a mistyped path does not cost a long run.
static bool open_export(bench_job *job, export_kind kind, problem *why)
{
    const char *path = job->export_paths[kind];
    const verdict_job *compare = &job->compare;
    const char *const compared[] = {compare->library_path, compare->against_path,
                                    kind == EXPORT_JSON ? NULL : compare->baseline_path};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(compared); i++)
        ok = !compared[i] || check_not_input(path, compared[i], why);
    for (size_t i = 0; ok && i < job->entries.count; i++)
        ok = check_not_input(path, job->entries.items[i].spec, why);
    for (size_t i = 0; ok && i < job->suite_names.count; i++)
        ok = is_built_in_suite(job->suite_names.items[i]) ||
             check_not_input(path, job->suite_names.items[i], why);
    static const file_kind holds[EXPORT_COUNT] = {FILE_RESULTS, FILE_RESULTS_TABLE, FILE_SUMMARY};
    job->exports[kind] = ok && check_replaceable(path, holds[kind], why) ? open_output(path, why) : NULL;
    return job->exports[kind] != NULL;
}

static bool prepare(bench_job *job, problem *why)
{
    job->session = start_session(open_input, stderr);
    bool ok = make_plans(job, why) && open_comparison(&job->compare, &job->session, why);
    for (size_t i = 0; ok && i < job->plans.count; i++)
        ok = plan_input(&job->session, &job->plans.items[i], why);
    for (export_kind kind = 0; ok && kind < EXPORT_COUNT; kind++)
        ok = !job->export_paths[kind] || open_export(job, kind, why);
    if (ok && job->session.results.row_count == 0)
        return fail(why, "nothing to time: none of these engines can take these inputs");
    return ok && check_some_row_matches(&job->compare, &job->session.results, why);
}

static bool write_everything(bench_job *job, problem *why)
{
    const results *now = &job->session.results;
    bool output_is_taken = false;
    for (export_kind kind = 0; kind < EXPORT_COUNT; kind++)
        output_is_taken |= job->exports[kind] && output_stream(job->exports[kind]) == stdout;
    output_file *screen = output_is_taken ? NULL : open_output(NULL, why);
    write_summary(screen ? output_stream(screen) : stderr, now, STYLE_PLAIN);
    bool ok = !screen || commit_output(screen, why);

    // One failure does not throw the other copies of a long run away.
    for (export_kind kind = 0; kind < EXPORT_COUNT; kind++) {
        output_file *file = job->exports[kind];
        job->exports[kind] = NULL;
        if (file && kind == EXPORT_JSON)
            write_results(output_stream(file), now);
        else if (file)
            write_summary(output_stream(file), now, kind == EXPORT_CSV ? STYLE_CSV : STYLE_MARKDOWN);
        ok &= !file || commit_output(file, why);
    }
    return ok;
}

static int run_bench(bench_job *job)
{
    problem why;
    if (!prepare(job, &why) || !measure_session(&job->session, &why) ||
        !judge_rows(&job->compare, &job->session, &why)) {
        log_progress(&job->session, "", "");
        return report_problem(&why);
    }
    const results *now = &job->session.results;
    bool written = write_everything(job, &why);
    write_warnings(stderr, now);
    bool slower = report_comparison(&job->compare, now);
    bool agree = report_disagreements(&job->session, stderr);
    if (!written)
        return report_problem(&why);
    return !agree ? STATUS_DIFFERENT : slower ? STATUS_SLOWER : STATUS_DONE;
}

static void free_job(bench_job *job)
{
    for (export_kind kind = 0; kind < EXPORT_COUNT; kind++)
        discard_output(job->exports[kind]);
    array_free(&job->suite_names);
    array_free(&job->inputs);
    array_free(&job->typed);
    array_free(&job->plans);
    free_suite(&job->entries);
    free_session(&job->session);
    free_results(&job->compare.baseline);
}

int command_bench(int argc, char **argv)
{
    bench_job job = {.compare = {.limit = DEFAULT_MAX_REGRESSION, .seconds_allowed = 30}};
    problem why;
    int status = STATUS_DONE;
    if (!parse_arguments(&job, argc, argv, &why)) {
        status = report_usage("bench", &why);
    } else if (job.help) {
        fputs(usage, stdout);
        list_workloads(stdout);
        fputs(examples, stdout);
    } else {
        status = run_bench(&job);
    }
    free_job(&job);
    return status;
}
