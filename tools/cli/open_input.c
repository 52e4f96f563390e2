#include "cli/open_input.h"

#include "bench/workloads/catalogue.h"
#include "formats/detect/file_input.h"
#include "support/memory.h"
#include "support/text.h"

#include <unistd.h>

static problem cut_short, held_back;

// For a NAME:COUNT that is neither a workload nor a file.
static void explain_unknown_workload(const char *spec, problem *why)
{
    ARRAY(const char *) names = {0};
    while (workload_name(names.count))
        array_push(&names, workload_name(names.count));
    char *name = format_text("%.*s", (int)strcspn(spec, ":"), spec);
    suggestion advice = suggest(name, names.items, names.count);
    fail(why, "there is no file \"%.200s\", and no workload called \"%.80s\"%s", spec, name,
         advice.text[0] ? advice.text : "; 'overlap run --help' lists them");
    free(name);
    array_free(&names);
}

bool names_workload(const char *spec)
{
    return is_workload(spec) && (strchr(spec, ':') || access(spec, F_OK) != 0);
}

input *open_input(const char *spec, const input_options *options, problem *why)
{
    if (names_workload(spec))
        return open_workload(spec, options, why);
    input_options of_file = *options;
    of_file.cut_short = &cut_short;
    of_file.held_back = &held_back;
    if (!strchr(spec, ':') || strchr(spec, '/') || access(spec, F_OK) == 0)
        return open_file_input(spec, &of_file, why);
    explain_unknown_workload(spec, why);
    return NULL;
}

const problem *input_shortfall(void)
{
    return cut_short.text[0] ? &cut_short : held_back.text[0] ? &held_back : NULL;
}
