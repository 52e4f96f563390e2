#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "formats/detect/file_kind.h"
#include "pages/view_page.h"
#include "support/numbers.h"
#include "support/output_file.h"

static const char help[] =
    "Write one HTML file that replays a scene, a table, a recording, a mesh or a workload. It works "
    "offline.\n"
    "\n"
    "Usage: overlap view INPUT -o FILE.html [OPTIONS]\n"
    "\n"
    "A page shows up to 50,000 components and 2,000,000 triangles at once. A run too long for it is\n"
    "trimmed, with a warning.\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE     where to write the page; - is standard output\n"
    "      --from FRAME      leave out the frames before this one\n"
    "      --max-size MB     trim the page at this size (default 32, at most 256)\n"
    "  -h, --help            show this help\n"
    "\n" INPUT_OPTIONS_HELP "\n"
    "Examples:\n"
    "  overlap view level.jsonl -o level.html\n"
    "  overlap view walkers.csv --radius 0.4 -o walkers.html\n"
    "  overlap view characters:500 --frames 300 -o characters.html\n"
    "  overlap view match.csv --radius 1.5 --from 90000 -o second-half.html\n";

enum {
    OPTION_FROM = OPTION_FIRST_FREE,
    OPTION_MAX_SIZE
};

static const struct option known[] = {
    {"output", required_argument, NULL, 'o'},
    {"from", required_argument, NULL, OPTION_FROM},
    {"max-size", required_argument, NULL, OPTION_MAX_SIZE},
    {"help", no_argument, NULL, 'h'},
    INPUT_LONG_OPTIONS,
    {0},
};

typedef struct request {
    const char *output;
    view_options view;
    input_options input;
} request;

static bool parse_option(int option, request *asked, problem *why)
{
    double megabytes = 0;
    switch (option) {
    case OPTION_BAD:
        return false;
    case 'o':
        asked->output = optarg;
        return true;
    case OPTION_FROM:
        return parse_integer_option("--from", optarg, INT64_MIN, INT64_MAX, &asked->view.first_frame, why);
    case OPTION_MAX_SIZE:
        if (!parse_number_option("--max-size", optarg, 0.01, VIEW_MAX_MEGABYTES, &megabytes, why))
            return false;
        asked->view.most_bytes = (size_t)(megabytes * 1e6);
        return true;
    default:
        return parse_input_option(option, optarg, &asked->input, why);
    }
}

static void print_summary(const view_summary *summary)
{
    char frames[NUMBER_ROOM], components[NUMBER_ROOM], events[NUMBER_ROOM];
    fprintf(stderr, "Wrote a page of %s frame%s, %s event%s and up to %s component%s at once.\n",
            with_commas((uint64_t)summary->frames, frames), summary->frames == 1 ? "" : "s",
            with_commas((uint64_t)summary->events, events), summary->events == 1 ? "" : "s",
            with_commas(summary->most_components, components), summary->most_components == 1 ? "" : "s");
    if (summary->trimmed)
        fprintf(stderr, "Warning: it is trimmed, because %s.\n", summary->advice.text);
}

static bool write_page(input *source, const request *asked, problem *why)
{
    output_file *page = open_output(asked->output, why);
    view_summary summary;
    if (!page || !write_view_page(source, &asked->view, output_stream(page), &summary, why)) {
        discard_output(page);
        return false;
    }
    if (!commit_output(page, why))
        return false;
    for (size_t i = 0; i < source->warning_count; i++)
        fprintf(stderr, "overlap: warning: %s\n", source->warnings[i].text);
    if (source->summary)
        fputs(source->summary, stderr);
    print_summary(&summary);
    return true;
}

int command_view(int argc, char **argv)
{
    problem why;
    request asked = {.view = default_view_options(), .input = default_input_options()};
    for (int option; (option = next_option(argc, argv, "ho:", known, &why)) != OPTION_END;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_DONE;
        }
        if (!parse_option(option, &asked, &why))
            return report_usage("view", &why);
    }
    if (argc - optind != 1 || !asked.output) {
        fail(&why, argc - optind != 1 ? "expected one input" : "say where to write the page: -o FILE.html");
        return report_usage("view", &why);
    }

    asked.view.name = argv[optind];
    asked.view.shortfall = input_shortfall;
    asked.input.batch_limit = 1;
    if (!check_not_input(asked.output, asked.view.name, &why) ||
        !check_replaceable(asked.output, FILE_PAGE, &why))
        return report_problem(&why);
    input *source = open_input(asked.view.name, &asked.input, &why);
    if (!source)
        return report_problem(&why);
    bool written = write_page(source, &asked, &why);
    source->close(source);
    return written ? STATUS_DONE : report_problem(&why);
}
