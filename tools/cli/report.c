#include "bench/results/json_file.h"
#include "bench/results/profile.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "formats/detect/file_kind.h"
#include "pages/report_page.h"
#include "support/memory.h"
#include "support/output_file.h"

static const char help[] =
    "Write one HTML file that charts benchmarks, tunings and profiles, and works offline.\n"
    "\n"
    "Usage: overlap report RESULTS.json... -o FILE.html\n"
    "\n"
    "The results come from the --json option of bench, tune or profile. Given several files, oldest\n"
    "first, it begins with what got slower or faster.\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE     where to write the page; - is standard output\n"
    "  -h, --help            show this help\n"
    "\n"
    "Examples:\n"
    "  overlap bench --threads 1,2 --json results.json\n"
    "  overlap report results.json -o report.html\n"
    "  overlap report before.json after.json -o change.html\n";

static const struct option known[] = {
    {"output", required_argument, NULL, 'o'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static bool read_file(report *into, const char *path, problem *why)
{
    json_t *root = load_json_document(path, why);
    if (is_profile(root)) {
        array_push(&into->profiles, root);
        return check_profile(root, why) || fail(why, "%s: %s", path, why->text);
    }
    results read;
    if (!results_from_json(path, root, &read, why))
        return false;
    array_push(&into->files, read);
    array_push(&into->paths, path);
    return true;
}

static bool write_report(const char *const *paths, size_t count, const char *output, problem *why)
{
    report all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_not_input(output, paths[i], why) && read_file(&all, paths[i], why);
    output_file *page = ok && check_replaceable(output, FILE_PAGE, why) ? open_output(output, why) : NULL;
    if (page)
        write_report_page(&all, output_stream(page));
    for (size_t i = 0; i < all.files.count; i++)
        free_results(&all.files.items[i]);
    for (size_t i = 0; i < all.profiles.count; i++)
        json_decref(all.profiles.items[i]);
    array_free(&all.files);
    array_free(&all.paths);
    array_free(&all.profiles);
    return page && commit_output(page, why);
}

int command_report(int argc, char **argv)
{
    problem why;
    const char *output = NULL;
    for (int option; (option = next_option(argc, argv, "ho:", known, &why)) != OPTION_END;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_DONE;
        }
        if (option == OPTION_BAD)
            return report_usage("report", &why);
        output = optarg;
    }
    if (optind == argc || !output) {
        fail(&why, optind == argc ? "expected a results file" : "say where to write the page: -o FILE.html");
        return report_usage("report", &why);
    }
    const char *const *paths = (const char *const *)argv + optind;
    return write_report(paths, (size_t)(argc - optind), output, &why) ? STATUS_DONE : report_problem(&why);
}
