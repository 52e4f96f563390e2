// overlap convert: a recording in, a scene out.
#include "convert/convert.h"

#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "formats/detect/file_kind.h"
#include "formats/recording/recording.h"

static const char help[] =
    "Usage: overlap convert RECORDING [-o SCENE] [OPTIONS]\n"
    "\n"
    "Writes a recording as a scene, to read it or to cut a fault down to a small case.\n"
    "A warning names each kind of thing that a scene cannot say exactly.\n"
    "\n"
    "Options:\n"
    "  -o, --output SCENE    write the scene here, whole or not at all (default: standard output)\n"
    "      --from FRAME      start with the world as it is just before this frame\n"
    "      --frames N        stop after the recording's first N steps\n"
    "  -h, --help            show this help\n"
    "\n"
    "Examples:\n"
    "  overlap convert capture.ovl -o capture.jsonl\n"
    "  overlap convert crash.ovl --from 5120 -o last-moments.jsonl\n";

enum {
    OPTION_FROM = OPTION_FIRST_FREE
};

typedef struct request {
    const char *output;
    conversion_options conversion;
    input_options input;
} request;

static bool take_option(int option, request *asked, problem *why)
{
    if (option == 'o') {
        asked->output = optarg;
        return true;
    }
    if (option == OPTION_FROM) {
        asked->conversion.has_first_frame = true;
        return parse_integer_option("--from", optarg, INT64_MIN, INT64_MAX, &asked->conversion.first_frame,
                                    why);
    }
    return is_input_option(option) && parse_input_option(option, optarg, &asked->input, why);
}

static bool write_scene(input *source, const char *name, const request *asked, problem *why)
{
    if (!is_recording(source))
        return fail(why, "%s is not a recording; 'overlap run INPUT --record FILE.ovl' makes one", name);
    output_file *scene =
        check_replaceable(asked->output, FILE_SCENE, why) ? open_output(asked->output, why) : NULL;
    if (scene && convert_recording(source, &asked->conversion, scene, why))
        return commit_output(scene, why);
    discard_output(scene);
    return false;
}

int command_convert(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"from", required_argument, NULL, OPTION_FROM},
        {"frames", required_argument, NULL, OPTION_FRAMES},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    problem why;
    request asked = {.conversion.warnings = stderr, .input = default_input_options()};
    for (int option; (option = next_option(argc, argv, "ho:", known, &why)) != OPTION_END;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_DONE;
        }
        if (!take_option(option, &asked, &why))
            return report_usage("convert", &why);
    }
    if (argc - optind != 1) {
        fail(&why, "convert takes one recording; an output goes after -o");
        return report_usage("convert", &why);
    }

    const char *name = argv[optind];
    asked.input.batch_limit = 1;
    input *source = check_not_input(asked.output, name, &why) ? open_input(name, &asked.input, &why) : NULL;
    if (!source)
        return report_problem(&why);
    bool written = write_scene(source, name, &asked, &why);
    for (size_t i = 0; i < source->warning_count; i++)
        fprintf(stderr, "overlap: warning: %s\n", source->warnings[i].text);
    source->close(source);
    return written ? STATUS_DONE : report_problem(&why);
}
