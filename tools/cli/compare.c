#include "compare/compare.h"
#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/text.h"

#include <unistd.h>

static const char help[] =
    "Compare two traces, or a game's log with a trace, and show the first difference.\n"
    "\n"
    "Usage: overlap compare EXPECTED ACTUAL [OPTIONS]\n"
    "\n"
    "A log is lines of JSON or a table. A recording stands for its trace.\n"
    "Either file may be - for standard input.\n"
    "Exits 0 if they match, and 1 if they differ.\n"
    "\n"
    "Options:\n"
    "      --by MODE         order: the same lines in the same order (default)\n"
    "                        frame: the same events in each frame, in any order, from either side\n"
    "                        state: the same pairs linked at the end of each frame\n"
    "      --tolerance X     how far apart the numbers of hits, probes and queries may be (default 0.001)\n"
    "      --events KINDS    compare only these: begin, end, actor_begin, actor_end, hit,\n"
    "                        before_attach, after_attach, probe, cast, near\n"
    "      --scene INPUT     replay this input to show where the shapes were\n"
    "      --allow-empty     let two traces with no events match\n"
    "  -h, --help            show this help\n"
    "\n"
    "When EXPECTED is a game's log:\n"
    "      --log-columns MAP its columns or keys for frame, event, self and other: event=signal,self=3\n"
    "      --event-names MAP what it calls its events: begin=entered,end=exited,ignore=stayed\n"
    "      --margin X        forgive a pair that was within X of touching; needs --scene and --by state\n"
    "      --both-sides      it has each event twice, once from each side\n"
    "      --frame-offset N  its frame N is ACTUAL's frame 0; auto lines up the first events\n"
    "\n" INPUT_OPTIONS_HELP "\n"
    "Examples:\n"
    "  overlap compare before.jsonl after.jsonl\n"
    "  overlap compare client.ovl server.ovl\n"
    "  overlap run level.jsonl | overlap compare golden.jsonl - --scene level.jsonl\n"
    "  overlap compare game.log run.jsonl --by state --both-sides --frame-offset 184220\n"
    "  overlap compare signals.csv run.jsonl --by state --both-sides --log-columns event=signal \\\n"
    "      --event-names begin=entered,end=exited --scene level.jsonl --margin 0.04\n";

enum {
    OPTION_BY = OPTION_FIRST_FREE,
    OPTION_TOLERANCE,
    OPTION_EVENTS,
    OPTION_SCENE,
    OPTION_ALLOW_EMPTY,
    OPTION_BOTH_SIDES,
    OPTION_FRAME_OFFSET,
    OPTION_LOG_COLUMNS,
    OPTION_EVENT_NAMES,
    OPTION_MARGIN
};

static const struct option known[] = {
    {"by", required_argument, NULL, OPTION_BY},
    {"tolerance", required_argument, NULL, OPTION_TOLERANCE},
    {"events", required_argument, NULL, OPTION_EVENTS},
    {"scene", required_argument, NULL, OPTION_SCENE},
    {"allow-empty", no_argument, NULL, OPTION_ALLOW_EMPTY},
    {"both-sides", no_argument, NULL, OPTION_BOTH_SIDES},
    {"frame-offset", required_argument, NULL, OPTION_FRAME_OFFSET},
    {"log-columns", required_argument, NULL, OPTION_LOG_COLUMNS},
    {"event-names", required_argument, NULL, OPTION_EVENT_NAMES},
    {"margin", required_argument, NULL, OPTION_MARGIN},
    {"help", no_argument, NULL, 'h'},
    INPUT_LONG_OPTIONS,
    {0},
};

typedef struct request {
    compare_options compare;
    bool has_scene_options;
} request;

static bool parse_kinds(const char *value, unsigned *kinds, problem *why)
{
    char *words = copy_text(value);
    bool parsed = true;
    for (char *rest = words; parsed && rest;) {
        int kind = 0;
        parsed = parse_choice_option("--events", trim(strsep(&rest, ",")), trace_kind_names, TRACE_KIND_COUNT,
                                     &kind, why);
        *kinds |= parsed ? 1U << kind : 0;
    }
    free(words);
    return parsed;
}

static bool take_once(const char *name, const char **value, problem *why)
{
    if (*value)
        return fail(why, "give %s once, with commas between its parts", name);
    *value = optarg;
    return true;
}

static bool parse_option(int option, request *asked, problem *why)
{
    compare_options *options = &asked->compare;
    int mode = BY_ORDER;
    switch (option) {
    case OPTION_BAD:
        return false;
    case OPTION_BY:
        if (!parse_choice_option("--by", optarg, compare_mode_names, COMPARE_MODE_COUNT, &mode, why))
            return false;
        options->mode = (compare_mode)mode;
        return true;
    case OPTION_TOLERANCE:
        return parse_number_option("--tolerance", optarg, 0, OVL_MAX_COORDINATE, &options->tolerance, why);
    case OPTION_EVENTS:
        return parse_kinds(optarg, &options->kinds, why);
    case OPTION_SCENE:
        options->scene_name = optarg;
        return true;
    case OPTION_ALLOW_EMPTY:
        options->allow_empty = true;
        return true;
    case OPTION_BOTH_SIDES:
        options->both_sides = true;
        return true;
    case OPTION_FRAME_OFFSET:
        options->find_offset = !strcmp(optarg, "auto");
        return options->find_offset || parse_integer_option("--frame-offset", optarg, INT64_MIN, INT64_MAX,
                                                            &options->frame_offset, why);
    case OPTION_LOG_COLUMNS:
        return take_once("--log-columns", &options->log_columns, why);
    case OPTION_EVENT_NAMES:
        return take_once("--event-names", &options->event_names, why);
    case OPTION_MARGIN:
        return parse_number_option("--margin", optarg, 0, OVL_MAX_COORDINATE, &options->margin, why);
    default:
        asked->has_scene_options = true;
        return parse_input_option(option, optarg, &options->scene_options, why);
    }
}

static bool take_operands(int count, char **operands, request *asked, problem *why)
{
    compare_options *options = &asked->compare;
    if (count != 2)
        return fail(why, "expected two traces, EXPECTED and ACTUAL%s",
                    count > 2 ? "; a scene goes after --scene" : "");
    if (asked->has_scene_options && !options->scene_name)
        return fail(
            why,
            "input options describe the scene, so they need --scene; a log's columns go in --log-columns");
    if (options->margin >= 0 && (!options->scene_name || options->mode != BY_STATE))
        return fail(why, "--margin needs --by state, and --scene INPUT to measure the shapes in");
    options->expected = operands[0];
    options->actual = operands[1];
    int piped = !strcmp(options->expected, "-") + !strcmp(options->actual, "-") +
                (options->scene_name && !strcmp(options->scene_name, "-"));
    return piped <= 1 || fail(why, "only one file can be standard input");
}

static bool wants_colour(void)
{
    const char *refused = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refused && *refused);
}

static int compare_and_print(const compare_options *options)
{
    problem why;
    output_file *out = open_output(NULL, &why);
    if (!out)
        return report_problem(&why);
    verdict outcome = compare_traces(options, output_stream(out), &why);
    if (!commit_output(out, &why) || outcome == COMPARE_FAILED)
        return report_problem(&why);
    return outcome == TRACES_MATCH ? STATUS_DONE : STATUS_DIFFERENT;
}

int command_compare(int argc, char **argv)
{
    problem why;
    request asked = {.compare = default_compare_options()};
    for (int option; (option = next_option(argc, argv, "h", known, &why)) != OPTION_END;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_DONE;
        }
        if (!parse_option(option, &asked, &why))
            return report_usage("compare", &why);
    }
    if (!take_operands(argc - optind, argv + optind, &asked, &why))
        return report_usage("compare", &why);

    asked.compare.colour = wants_colour();
    asked.compare.open_scene = open_input;
    return compare_and_print(&asked.compare);
}
