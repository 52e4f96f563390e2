#include "cli/options.h"

#include "cli/commands.h"
#include "formats/csv/splitter.h"
#include "support/machine.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

static void explain_unknown_option(const char *word, const struct option *known, problem *why)
{
    ARRAY(char *) names = {0};
    char *typed = format_text("%.*s", (int)strcspn(word, "="), word);
    size_t completions = 0;
    for (; known->name; known++) {
        array_push(&names, format_text("--%s", known->name));
        completions += strncmp(names.items[names.count - 1], typed, strlen(typed)) == 0;
    }
    if (completions > 1)
        fail(why, "%.80s is short for more than one option", typed);
    else
        fail(why, "unknown option %.80s%s", typed,
             suggest(typed, (const char *const *)names.items, names.count).text);
    for (size_t i = 0; i < names.count; i++)
        free(names.items[i]);
    array_free(&names);
    free(typed);
}

int next_option(int argc, char **argv, const char *letters, const struct option *known, problem *why)
{
    char quiet_letters[64]; // a leading colon silences getopt, and sets a missing value apart
    snprintf(quiet_letters, sizeof quiet_letters, ":%s", letters);
    int first = optind;
    int option = getopt_long(argc, argv, quiet_letters, known, NULL);
    if (option != ':' && option != '?')
        return option;

    const char *word = argv[optind - 1];
    if (option == ':')
        fail(why, "%.80s needs a value", word);
    else if (!optopt)
        explain_unknown_option(word, known, why);
    else if (optind > first && strncmp(word, "--", 2) == 0)
        fail(why, "%.*s takes no value", (int)strcspn(word, "="), word);
    else
        fail(why, "unknown option -%c", optopt);
    return OPTION_BAD;
}

bool parse_integer_option(const char *name, const char *value, int64_t least, int64_t most, int64_t *result,
                          problem *why)
{
    if (parse_integer(value, result) && *result >= least && *result <= most)
        return true;
    if (most == INT64_MAX && least != INT64_MIN)
        return fail(why, "%s wants a whole number, %" PRId64 " or more, not \"%.80s\"", name, least, value);
    return fail(why, "%s wants a whole number from %" PRId64 " to %" PRId64 ", not \"%.80s\"", name, least,
                most, value);
}

bool parse_number_option(const char *name, const char *value, double least, double most, double *result,
                         problem *why)
{
    return (parse_double(value, result) && *result >= least && *result <= most) ||
           fail(why, "%s wants a number from %g to %g, not \"%.80s\"", name, least, most, value);
}

bool parse_choice_option(const char *name, const char *value, const char *const *choices, size_t count,
                         int *index, problem *why)
{
    for (*index = 0; (size_t)*index < count; ++*index)
        if (strcasecmp(value, choices[*index]) == 0)
            return true;
    *index = 0;
    fail(why, "%s wants %s", name, choices[0]);
    for (size_t i = 1; i < count; i++)
        fail(why, "%s%s%s", why->text, i + 1 < count ? ", " : " or ", choices[i]);
    return fail(why, "%s, not \"%.80s\"", why->text, value);
}

bool parse_input_option(int option, const char *value, input_options *options, problem *why)
{
    static const char *const moves[] = {"as-written", "immediate", "queued"};
    static const char *const absences[] = {"destroy", "keep"};
    static const char *const losses[] = {"refuse", "absent"};
    int choice;
    int64_t columns;
    switch (option) {
    case OPTION_FRAMES:
        return parse_integer_option("--frames", value, 1, INT64_MAX, &options->frames, why);
    case OPTION_SEED:
        return parse_unsigned(value, &options->seed) ||
               fail(why, "--seed wants a whole number from 0 to %" PRIu64 ", not \"%.80s\"", UINT64_MAX,
                    value);
    case OPTION_MOVES:
        if (!parse_choice_option("--moves", value, moves, COUNT_OF(moves), &choice, why))
            return false;
        options->moves = (move_mode)choice;
        return true;
    case OPTION_COLUMNS:
        if (options->columns)
            return fail(why, "give --columns once, with commas between its parts: id=player,x=3");
        options->columns = value;
        return true;
    case OPTION_REPEAT:
        if (!parse_integer_option("--repeat", value, 1, MAX_FIELDS, &columns, why))
            return false;
        options->repeat = (size_t)columns;
        return true;
    case OPTION_RADIUS:
        return parse_number_option("--radius", value, 0, OVL_MAX_COORDINATE, &options->radius, why);
    case OPTION_ABSENT:
        if (!parse_choice_option("--absent", value, absences, COUNT_OF(absences), &choice, why))
            return false;
        options->keep_absent = choice == 1;
        return true;
    case OPTION_WHERE:
        if (options->where_count == MAX_CONDITIONS)
            return fail(why, "--where may be given at most %d times", MAX_CONDITIONS);
        options->where[options->where_count++] = value;
        return true;
    case OPTION_LOST:
        if (!parse_choice_option("--lost", value, losses, COUNT_OF(losses), &choice, why))
            return false;
        options->lost_is_absent = choice == 1;
        return true;
    default:
        return fail(why, "unknown option");
    }
}

bool parse_threads(const char *value, uint32_t *threads, problem *why)
{
    int64_t count;
    if (!parse_integer_option("--threads", value, 1, OVL_MAX_THREADS, &count, why))
        return false;
    *threads = (uint32_t)count;
    return true;
}

bool parse_simd(const char *value, ovl_simd *simd, problem *why)
{
    const char *names[16] = {"auto"};
    size_t count = 1;
    while (count < COUNT_OF(names) && (names[count] = ovl_simd_name((ovl_simd)count)))
        count++;
    int choice;
    if (!parse_choice_option("--simd", value, names, count, &choice, why))
        return false;
    *simd = (ovl_simd)choice;
    return ovl_simd_available(*simd) ||
           fail(why, "this machine cannot run the %s kernel; try --simd auto", names[choice]);
}

uint32_t default_threads(void)
{
    uint32_t cores = available_cores();
    return cores < OVL_MAX_THREADS ? cores : OVL_MAX_THREADS;
}

int report_problem(const problem *why)
{
    fprintf(stderr, "overlap: %s\n", why->text);
    return STATUS_FAILED;
}

int report_usage(const char *command, const problem *why)
{
    fprintf(stderr, "overlap: %s\nTry 'overlap %s --help'.\n", why->text, command);
    return STATUS_FAILED;
}
