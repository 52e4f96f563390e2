#include "bench/decide/diagnosis.h"
#include "bench/measure/costs.h"
#include "bench/measure/session.h"
#include "bench/measure/timeline.h"
#include "bench/present/profile_summary.h"
#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "formats/detect/file_kind.h"
#include "support/output_file.h"

#include <string.h>

static const char usage[] =
    "Usage: overlap profile INPUT [OPTION...]\n"
    "\n"
    "Says where an input's time goes, which frames are slowest and why, which components cost most,\n"
    "and what would help. It replays the input several times, to tell its spikes from the machine's.\n"
    "\n"
    "Options:\n"
    "      --slowest N       how many frames to explain (default 5)\n" THREADS_OPTION_HELP
    "      --json FILE       the findings, for overlap report\n"
    "      --timeline FILE   a trace for Perfetto, with a track for each thread. One of these two\n"
    "                        may be - for standard output\n"
    "\n" INPUT_OPTIONS_HELP "\n"
    "Examples:\n"
    "  overlap profile match.ovl\n"
    "  overlap profile arena:500 --threads 1 --json profile.json --timeline timeline.json\n";

enum {
    OPTION_SLOWEST = OPTION_FIRST_FREE,
    OPTION_THREADS,
    OPTION_JSON,
    OPTION_TIMELINE
};

enum {
    REPLAYS = 5,
    DEFAULT_SLOWEST = 5,
    MOST_SLOWEST = 100000
};

typedef struct profile_job {
    input_plan plan;
    int64_t slowest;
    const char *json_path, *timeline_path;
    bool help;

    output_file *json, *timeline;
    session session;
    ledger account;
    profile found;
} profile_job;

static bool parse_option(profile_job *job, int option, problem *why)
{
    switch (option) {
    case OPTION_BAD:
        return false;
    case 'h':
        job->help = true;
        return true;
    case OPTION_SLOWEST:
        return parse_integer_option("--slowest", optarg, 0, MOST_SLOWEST, &job->slowest, why);
    case OPTION_THREADS:
        return parse_threads(optarg, &job->plan.threads.values[0], why);
    case OPTION_JSON:
        job->json_path = optarg;
        return true;
    case OPTION_TIMELINE:
        job->timeline_path = optarg;
        return true;
    default:
        return parse_input_option(option, optarg, &job->plan.options, why);
    }
}

static bool parse_arguments(profile_job *job, int argc, char **argv, problem *why)
{
    static const struct option known[] = {INPUT_LONG_OPTIONS,
                                          {"slowest", required_argument, NULL, OPTION_SLOWEST},
                                          {"threads", required_argument, NULL, OPTION_THREADS},
                                          {"json", required_argument, NULL, OPTION_JSON},
                                          {"timeline", required_argument, NULL, OPTION_TIMELINE},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option; (option = next_option(argc, argv, "h", known, why)) != OPTION_END;)
        if (!parse_option(job, option, why))
            return false;
    if (job->help)
        return true;
    if (argc - optind != 1)
        return fail(why, "profile takes one input, but %d were given", argc - optind);
    job->plan.spec = argv[optind];
    job->plan.moves.values[0] = job->plan.options.moves;
    return !job->json_path || !job->timeline_path || strcmp(job->json_path, job->timeline_path) != 0 ||
           fail(why, "the findings and the timeline cannot both go to %s", job->json_path);
}

// Before any measuring, so that a mistyped path does not cost a long run.
static bool open_export(const profile_job *job, const char *path, file_kind kind, output_file **file,
                        problem *why)
{
    *file = path ? open_output_of(job->plan.spec, path, kind, why) : NULL;
    return !path || *file;
}

static bool measure(profile_job *job, problem *why)
{
    session *run = &job->session;
    profile *found = &job->found;
    if (!plan_input(run, &job->plan, why))
        return false;
    const recipe *how = &run->trials.items->recipe;
    const char *input = run->results.rows->input;
    log_progress(run, "Timing", input);
    for (int i = 0; i < REPLAYS; i++)
        if (!add_replay(&job->account, *how, why))
            return false;
    *found = (profile){.machine = run->results.machine, .threads = how->threads};
    set_label(found->input, input);
    log_progress(run, "Counting the costs in", input);
    if (!count_costs(how, &found->costs, why))
        return false;
    explain_frames(found, &job->account, (size_t)job->slowest);
    give_advice(found);
    return !job->timeline || write_timeline(output_stream(job->timeline), *how, why);
}

// Takes the file, which may be null, from its place.
static bool commit_export(output_file **file, problem *why)
{
    output_file *taken = *file;
    *file = NULL;
    return !taken || commit_output(taken, why);
}

static bool write_everything(profile_job *job, problem *why)
{
    bool output_is_taken = (job->json && output_stream(job->json) == stdout) ||
                           (job->timeline && output_stream(job->timeline) == stdout);
    write_profile_summary(output_is_taken ? stderr : stdout, &job->found);
    if (job->json)
        write_profile(output_stream(job->json), &job->found);
    bool ok = commit_export(&job->json, why);
    return commit_export(&job->timeline, why) && ok;
}

int command_profile(int argc, char **argv)
{
    profile_job job = {.plan = default_input_plan(NULL), .slowest = DEFAULT_SLOWEST};
    problem why;
    if (!parse_arguments(&job, argc, argv, &why))
        return report_usage("profile", &why);
    if (job.help) {
        fputs(usage, stdout);
        return STATUS_DONE;
    }
    job.session = start_session(open_input, stderr);
    bool ok = open_export(&job, job.json_path, FILE_RESULTS, &job.json, &why) &&
              open_export(&job, job.timeline_path, FILE_TIMELINE, &job.timeline, &why) && measure(&job, &why);
    free_session(&job.session);
    ok = ok && write_everything(&job, &why);
    discard_output(job.json);
    discard_output(job.timeline);
    free_ledger(&job.account);
    free_profile(&job.found);
    return ok ? STATUS_DONE : report_problem(&why);
}
