#include "bench/decide/tuning.h"
#include "bench/present/summaries.h"
#include "bench/present/warnings.h"
#include "cli/bench_options.h"
#include "cli/commands.h"
#include "cli/open_input.h"
#include "formats/detect/file_kind.h"
#include "support/output_file.h"

#include <math.h>

#define DEFAULT_INPUT "crowd:100000"

static const char usage[] =
    "Usage: overlap tune [INPUT] [OPTION...]\n"
    "\n"
    "Times a workload or a file (default " DEFAULT_INPUT ") on each thread count, recommends the\n"
    "fewest threads within noise of the lowest mean whose p99 is at most twice one thread's, and\n"
    "confirms that on fresh runs.\n"
    "\n"
    "Options:\n"
    "      --budget-ms X     recommend the fewest threads whose p99 frame is at most X ms\n"
    "      --instances N     measure with N worlds sharing the machine\n"
    "      --threads LIST    counts to try beside 1 (default: within CPU affinity and "
    "quota)\n" SIMD_OPTION_HELP
    "      --repetitions N   timed replays of each count (default 9)\n" TICK_OPTION_HELP
    "      --json FILE       results for overlap report; - is standard output\n"
    "\n" INPUT_OPTIONS_HELP "\n"
    "Examples:\n"
    "  overlap tune capture.jsonl\n"
    "  overlap tune crowd:50000 --budget-ms 2 --instances 4 --json tune.json\n";

enum {
    OPTION_BUDGET = OPTION_AFTER_PLAN,
    OPTION_INSTANCES,
    OPTION_JSON
};

enum {
    CONFIRMATION_ATTEMPTS = 3
};

typedef struct tune_job {
    input_plan plan;
    double budget_ms;
    const char *json_path;
    bool help;
} tune_job;

static bool parse_option(tune_job *job, int option, problem *why)
{
    int64_t instances;
    switch (option) {
    case OPTION_BAD:
        return false;
    case 'h':
        job->help = true;
        return true;
    case OPTION_BUDGET:
        return parse_number_option("--budget-ms", optarg, 1e-6, 1e9, &job->budget_ms, why);
    case OPTION_INSTANCES:
        if (!parse_integer_option("--instances", optarg, 1, MAX_INSTANCES, &instances, why))
            return false;
        job->plan.instances = (uint32_t)instances;
        return true;
    case OPTION_JSON:
        job->json_path = optarg;
        return true;
    default:
        return parse_plan_option(option, optarg, &job->plan, why);
    }
}

// Speed-up and the serial fraction are measured from one thread, so that is always tried.
static axis ascending_from_one(const axis *given)
{
    axis counts = {{1}, 1};
    for (uint32_t threads = 2; threads <= OVL_MAX_THREADS; threads++)
        for (size_t i = 0; i < given->count; i++)
            if (given->values[i] == threads)
                add_to_axis(&counts, threads);
    return counts;
}

static bool parse_arguments(tune_job *job, int argc, char **argv, problem *why)
{
    static const struct option known[] = {INPUT_LONG_OPTIONS,
                                          {"threads", required_argument, NULL, OPTION_THREADS},
                                          {"simd", required_argument, NULL, OPTION_SIMD},
                                          {"repetitions", required_argument, NULL, OPTION_REPETITIONS},
                                          {"tick-hz", required_argument, NULL, OPTION_TICK_HZ},
                                          {"budget-ms", required_argument, NULL, OPTION_BUDGET},
                                          {"instances", required_argument, NULL, OPTION_INSTANCES},
                                          {"json", required_argument, NULL, OPTION_JSON},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    input_plan *plan = &job->plan;
    plan->threads.count = 0;
    for (int option; (option = next_option(argc, argv, "h", known, why)) != OPTION_END;)
        if (!parse_option(job, option, why))
            return false;
    if (argc - optind > 1)
        return fail(why, "tune takes one input, but %d were given", argc - optind);
    if (plan->kernels.count > 1 || plan->moves.count > 1)
        return fail(why, "tune takes one kernel and one move mode; overlap bench compares several");
    if (optind < argc)
        plan->spec = argv[optind];
    plan->threads = plan->threads.count > 0 ? ascending_from_one(&plan->threads)
                                            : thread_counts_to_try(default_threads(), plan->instances);
    return true;
}

static void take_repetitions(results *kept, results *fresh)
{
    for (size_t i = 0; i < fresh->row_count; i++) {
        result_row *row = &fresh->rows[i];
        for (size_t k = 0; k < row->repetition_count; k++)
            add_repetition(&kept->rows[i], row->repetitions[k]);
        row->repetition_count = 0;
        summarise_row(&kept->rows[i]);
    }
}

// Fresh runs that do not bear a choice out join the evidence for the next one.
static bool choose_and_confirm(const tune_job *job, session *run, problem *why)
{
    results *all = &run->results;
    size_t count = all->row_count;
    bool ok = true;
    all->tuned = true;
    for (int attempt = 1; ok && !all->tuning.confirmed && attempt <= CONFIRMATION_ATTEMPTS; attempt++) {
        size_t chosen = choose_threads(all->rows, count, job->budget_ms);
        all->tuning = describe_choice(all->rows, count, chosen, job->budget_ms, job->plan.instances);
        uint32_t again[MAX_AXIS_VALUES];
        for (size_t i = 0; i < count; i++)
            again[i] = is_rival(all->rows, count, chosen, i) ? job->plan.repetitions : 0;
        results fresh;
        ok = measure_again(run, again, &fresh, why);
        if (ok) {
            all->tuning.confirmed = is_confirmed(all->rows, fresh.rows, count, chosen, job->budget_ms);
            all->tuning.confirmed_mean_ms = fresh.rows[chosen].summary.figures.mean_ms;
            all->tuning.confirmed_p99_ms = fresh.rows[chosen].summary.p99_ms;
        }
        if (ok && !all->tuning.confirmed && attempt < CONFIRMATION_ATTEMPTS)
            take_repetitions(all, &fresh);
        free_results(&fresh);
    }
    return ok;
}

// Takes over `json`, which may be null.
static bool write_everything(const results *tuned, output_file *json, problem *why)
{
    output_file *screen = json && output_stream(json) == stdout ? NULL : open_output(NULL, why);
    write_tuning_summary(screen ? output_stream(screen) : stderr, tuned);
    bool ok = !screen || commit_output(screen, why);
    write_warnings(stderr, tuned);
    if (json)
        write_results(output_stream(json), tuned);
    return (!json || commit_output(json, why)) && ok;
}

static int run_tune(const tune_job *job, session *run)
{
    problem why;
    output_file *json =
        job->json_path ? open_output_of(job->plan.spec, job->json_path, FILE_RESULTS, &why) : NULL;
    if (job->json_path && !json)
        return report_problem(&why);
    if (!plan_input(run, &job->plan, &why) || !measure_session(run, &why) ||
        !choose_and_confirm(job, run, &why)) {
        discard_output(json);
        log_progress(run, "", "");
        return report_problem(&why);
    }
    if (!write_everything(&run->results, json, &why))
        return report_problem(&why);
    return report_disagreements(run, stderr) ? STATUS_DONE : STATUS_DIFFERENT;
}

int command_tune(int argc, char **argv)
{
    tune_job job = {.plan = default_input_plan(DEFAULT_INPUT), .budget_ms = NAN};
    problem why;
    if (!parse_arguments(&job, argc, argv, &why))
        return report_usage("tune", &why);
    if (job.help) {
        fputs(usage, stdout);
        return STATUS_DONE;
    }
    session run = start_session(open_input, stderr);
    int status = run_tune(&job, &run);
    free_session(&run);
    return status;
}
