// overlap run: an input in, its trace out.
#include "bench/workloads/catalogue.h"
#include "bench/workloads/hashing.h"
#include "cli/capture.h"
#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "formats/detect/file_kind.h"
#include "formats/trace/trace_writer.h"
#include "support/machine.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <unistd.h>

#define FIRST_PROGRESS_SECONDS 1.0
#define PROGRESS_SECONDS 0.2

typedef struct run_options {
    const char *spec;
    const char *output; // null for standard output
    bool no_trace, quiet, help;
    capture recording;
    input_options input;
    ovl_world_def world;
} run_options;

typedef struct run {
    const run_options *options;
    input *source;
    ovl_world *world;
    output_file *file; // null with --no-trace
    trace_writer *writer;
    capture recording;
    bool is_workload;
    uint64_t checksum;
    uint32_t largest_team;
    double start, next_progress;
    bool progress_shown;
    problem limit_warning;
} run;

static void print_help(void)
{
    fputs("Usage: overlap run INPUT [-o TRACE] [OPTIONS]\n"
          "\n"
          "Runs INPUT and writes its events as JSON Lines, then a summary on standard error.\n"
          "INPUT is a scene (.jsonl), a trajectory table (.csv, .tsv, .txt), a recording (.ovl),\n"
          "- for any of them on standard input, a mesh (.obj, .gltf, .glb), or a workload NAME:COUNT.\n"
          "\n"
          "Options:\n"
          "  -o, --output TRACE    write the trace here, whole or not at all (default: standard output)\n"
          "      --no-trace        write only the summary\n"
          "      --record FILE     also write a recording of the run\n"
          "      --from FRAME      start that recording just before this frame\n"
          "      --max-links N     hold begins back past this many linked pairs, and then exit with 2\n"
          "  -q, --quiet           write no summary or progress\n" THREADS_OPTION_HELP SIMD_OPTION_HELP
          "  -h, --help            show this help\n"
          "\n" INPUT_OPTIONS_HELP "\n"
          "Workloads:\n",
          stdout);
    list_workloads(stdout);
    fputs("\n"
          "Examples:\n"
          "  overlap run level.jsonl -o level.trace.jsonl\n"
          "  overlap run match.csv --columns id=player --radius 1.5\n"
          "  overlap run crowd:100000 --frames 200 --threads 2 --no-trace\n"
          "  overlap run capture.ovl --no-trace --record second-half.ovl --from 9000\n"
          "  overlap run tracks.csv.gz --columns time=t --where class=walker --radius 0.4\n",
          stdout);
}

enum {
    OPTION_THREADS = OPTION_FIRST_FREE,
    OPTION_SIMD,
    OPTION_NO_TRACE,
    OPTION_RECORD,
    OPTION_FROM,
    OPTION_MAX_LINKS
};

static bool parse_max_links(const char *text, uint64_t *max_links, problem *why)
{
    int64_t links;
    if (!parse_integer_option("--max-links", text, 1, INT64_MAX, &links, why))
        return false;
    *max_links = (uint64_t)links;
    return true;
}

static bool take_option(int option, run_options *options, problem *why)
{
    switch (option) {
    case 'o':
        options->output = optarg;
        return true;
    case 'q':
        options->quiet = true;
        return true;
    case 'h':
        options->help = true;
        return true;
    case OPTION_NO_TRACE:
        options->no_trace = true;
        return true;
    case OPTION_RECORD:
        options->recording.path = optarg;
        return true;
    case OPTION_FROM:
        options->recording.has_first_frame = true;
        return parse_integer_option("--from", optarg, INT64_MIN, INT64_MAX, &options->recording.first_frame,
                                    why);
    case OPTION_MAX_LINKS:
        return parse_max_links(optarg, &options->world.max_links, why);
    case OPTION_THREADS:
        return parse_threads(optarg, &options->world.threads, why);
    case OPTION_SIMD:
        return parse_simd(optarg, &options->world.simd, why);
    default:
        return is_input_option(option) && parse_input_option(option, optarg, &options->input, why);
    }
}

static bool check_outputs(const run_options *options, problem *why)
{
    const char *recording = options->recording.path, *trace = options->output ? options->output : "-";
    if (options->no_trace && options->output)
        return fail(why, "give -o or --no-trace, not both");
    if (!recording)
        return !options->recording.has_first_frame ||
               fail(why, "--from says where --record starts, so it needs that");
    if (options->no_trace || strcmp(recording, trace) != 0)
        return true;
    return fail(why, "the trace and the recording cannot both go to %s",
                strcmp(trace, "-") == 0 ? "standard output; give -o or --no-trace" : "the same file");
}

static bool parse_arguments(int argc, char **argv, run_options *options, problem *why)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"no-trace", no_argument, NULL, OPTION_NO_TRACE},
        {"record", required_argument, NULL, OPTION_RECORD},
        {"from", required_argument, NULL, OPTION_FROM},
        {"max-links", required_argument, NULL, OPTION_MAX_LINKS},
        {"quiet", no_argument, NULL, 'q'},
        {"threads", required_argument, NULL, OPTION_THREADS},
        {"simd", required_argument, NULL, OPTION_SIMD},
        {"help", no_argument, NULL, 'h'},
        INPUT_LONG_OPTIONS,
        {0},
    };
    *options = (run_options){.input = default_input_options(), .world = ovl_default_world_def()};
    options->world.threads = default_threads();
    for (int option; (option = next_option(argc, argv, "o:qh", known, why)) != OPTION_END;)
        if (!take_option(option, options, why))
            return false;
    options->spec = argv[optind];
    if (options->help)
        return true;
    if (optind == argc)
        return fail(why,
                    "run needs an input: a scene, a table, a recording, or a workload such as crowd:1000");
    if (optind + 1 < argc)
        return fail(why, "run takes one input, so \"%.200s\" is one too many; an output goes after -o",
                    argv[optind + 1]);
    return check_outputs(options, why);
}

// A workload's events also go into the checksum that benchmarks report.
static bool sum_and_write(void *context, const ovl_events *events, problem *why)
{
    run *job = context;
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        if (event->kind <= OVL_EVENT_END)
            job->checksum += event_hash(events->frame, event->kind == OVL_EVENT_BEGIN,
                                        (uint32_t)event->self.user_data, (uint32_t)event->other.user_data);
    }
    return trace_sink(job->writer).on_events(job->writer, events, why);
}

static bool write_query(void *context, const query *asked, problem *why)
{
    run *job = context;
    return trace_sink(job->writer).on_query(job->writer, asked, why);
}

static void show_progress(run *job)
{
    double now = seconds_now();
    if (now < job->next_progress)
        return;
    char room[NUMBER_ROOM];
    fprintf(stderr, "\r\033[K%s frames, %.0f s", with_commas((uint64_t)job->source->steps, room),
            now - job->start);
    if (job->source->progress >= 0)
        fprintf(stderr, ", %.0f%%", 100 * job->source->progress);
    job->next_progress = now + PROGRESS_SECONDS;
    job->progress_shown = true;
}

static bool play(run *job, problem *why)
{
    input *source = job->source;
    const event_sink summing = {.on_events = sum_and_write, .on_query = write_query, .context = job};
    event_sink sink = job->is_workload ? summing : trace_sink(job->writer);
    bool trace_on_screen = job->file && isatty(fileno(output_stream(job->file)));
    bool watched = !job->options->quiet && isatty(STDERR_FILENO) && !trace_on_screen;
    input_state state;
    while ((state = source->prepare(source, why)) == INPUT_READY) {
        if (!consider_recording(&job->recording, source, job->world, why) ||
            !source->apply(source, job->world, &sink, why))
            return false;
        // An input of unknown length may be a live one, whose reader is waiting for each frame.
        if (job->file && (source->progress < 0 || trace_on_screen) &&
            !(flush_trace(job->writer, why) && flush_output(job->file, why)))
            return false;
        ovl_stats stats = ovl_get_stats(job->world);
        job->largest_team = stats.threads > job->largest_team ? stats.threads : job->largest_team;
        // A recording's trace is still the one that its host saw, so that is no failure.
        if (stats.limited_calls > 0 && !input_shortfall() && !job->limit_warning.text[0])
            fail(&job->limit_warning,
                 "frame %" PRId64
                 ": the recorded world passed its link limit (max_links), and held begins back",
                 source->frame);
        if (watched)
            show_progress(job);
    }
    return state == INPUT_DONE;
}

static void print_count(uint64_t count, const char *noun, const char *after)
{
    char room[NUMBER_ROOM];
    fprintf(stderr, "%s %s%s%s", with_commas(count, room), noun, count == 1 ? "" : "s", after);
}

static void print_summary(const run *job)
{
    trace_totals totals = trace_writer_totals(job->writer);
    uint64_t events = 0;
    for (size_t kind = 0; kind < TRACE_PROBE; kind++)
        events += totals.counts[kind];
    if (job->source->summary)
        fputs(job->source->summary, stderr);
    print_count((uint64_t)job->source->steps, "frame", ", ");
    print_count(events, "event", " (");
    print_count(totals.counts[TRACE_BEGIN], "begin", ", ");
    print_count(totals.counts[TRACE_END], "end", ", ");
    print_count(totals.counts[TRACE_HIT], "hit", ")");
    fprintf(stderr, " in %.3f s; ", seconds_now() - job->start);
    print_count(job->options->world.threads, "thread", "");
    if (job->largest_team < job->options->world.threads)
        fprintf(stderr, " (%" PRIu32 " used)", job->largest_team);
    fprintf(stderr, ", %s kernel\ndigest %016" PRIx64 "\n", ovl_simd_name(ovl_get_stats(job->world).simd),
            totals.digest);
    if (job->is_workload)
        fprintf(stderr, "begins %" PRIu64 " ends %" PRIu64 " checksum %016" PRIx64 "\n",
                totals.counts[TRACE_BEGIN], totals.counts[TRACE_END], job->checksum);
}

// Whatever this opens, even if it fails, is left in `job` to be freed.
static bool open_run(run *job, problem *why)
{
    const run_options *options = job->options;
    if (!check_not_input(options->recording.path, options->spec, why) ||
        !check_replaceable(options->recording.path, FILE_RECORDING, why))
        return false;
    job->file = options->no_trace ? NULL : open_output_of(options->spec, options->output, FILE_TRACE, why);
    if (!options->no_trace && !job->file)
        return false;
    job->source = open_input(options->spec, &options->input, why);
    if (!job->source)
        return false;
    job->is_workload = names_workload(options->spec);
    job->writer = new_trace_writer(job->source, job->file);
    ovl_status status = ovl_create_world(&options->world, &job->world);
    return status == OVL_OK || fail(why, "cannot make a world: %s", ovl_status_message(status));
}

static bool finish_run(run *job, problem *why)
{
    bool played = play(job, why);
    if (job->progress_shown)
        fputs("\r\033[K", stderr);
    problem lesser; // a stream still gets the events from before a mistake
    if (!flush_trace(job->writer, played ? why : &lesser) || !played)
        return false;
    output_file *file = job->file;
    job->file = NULL;
    return !file || commit_output(file, why);
}

int command_run(int argc, char **argv)
{
    run_options options;
    problem why;
    if (!parse_arguments(argc, argv, &options, &why))
        return report_usage("run", &why);
    if (options.help) {
        print_help();
        return STATUS_DONE;
    }
    run job = {
        .options = &options, .recording = options.recording, .largest_team = 1, .start = seconds_now()};
    job.next_progress = job.start + FIRST_PROGRESS_SECONDS;
    bool done = open_run(&job, &why) && finish_run(&job, &why);
    for (size_t i = 0; job.source && i < job.source->warning_count; i++)
        fprintf(stderr, "overlap: warning: %s\n", job.source->warnings[i].text);
    if (job.limit_warning.text[0])
        fprintf(stderr, "overlap: warning: %s\n", job.limit_warning.text);
    if (done && !options.quiet)
        print_summary(&job);
    done = done && finish_capture(&job.recording, job.source, job.world, &why);
    close_capture(&job.recording, job.world);

    discard_output(job.file);
    ovl_destroy_world(job.world);
    if (job.source) {
        free_trace_writer(job.writer);
        job.source->close(job.source);
    }
    return done ? STATUS_DONE : report_problem(&why);
}
