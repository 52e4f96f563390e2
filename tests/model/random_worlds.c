// Runs as many random worlds as asked. It needs no cmocka, so it also runs where only libc is installed.
#include "trial.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: random_worlds [OPTION...]\n"
    "Compares the engine with the brute-force model on seeded random worlds.\n"
    "\n"
    "  --worlds N    how many (1000)\n"
    "  --seed N      the first world's seed (1); the others count up from it\n"
    "  --style NAME  only tiny, busy, squads, flock, giant, brawl, town or horde worlds\n"
    "  --mutating    give every world handlers that change it\n"
    "  --openmp      run every world on OpenMP threads, not just a few\n"
    "  --limited     give every world a low link limit, not just one in five\n"
    "  --log         print every call, callback and event, as the model has them\n"
    "  --progress    print each seed first, to find the world that crashes\n"
    "  --digest      print only a digest of all events and state hashes, which is\n"
    "                the same for every compiler and processor\n";

enum {
    MOST_FAILURES = 5
};

typedef struct arguments {
    trial_options options;
    uint64_t worlds;
    bool progress, digest;
} arguments;

static bool read_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && end != text && *end == '\0' && *text != '-';
}

static bool read_style(const char *name, const style **chosen)
{
    for (size_t i = 0; i < STYLES; i++)
        if (strcmp(name, styles[i].name) == 0)
            *chosen = &styles[i];
    return *chosen != NULL;
}

static bool read_arguments(int argc, char **argv, arguments *given)
{
    static const struct option known[] = {
        {"worlds", required_argument, NULL, 'w'}, {"seed", required_argument, NULL, 's'},
        {"style", required_argument, NULL, 't'},  {"mutating", no_argument, NULL, 'm'},
        {"openmp", no_argument, NULL, 'o'},       {"limited", no_argument, NULL, 'i'},
        {"log", no_argument, NULL, 'l'},          {"progress", no_argument, NULL, 'p'},
        {"digest", no_argument, NULL, 'd'},       {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == '?' || (option == 'w' && !read_number(optarg, &given->worlds)) ||
            (option == 's' && !read_number(optarg, &given->options.seed)) ||
            (option == 't' && !read_style(optarg, &given->options.style)))
            return false;
        given->options.mutating |= option == 'm';
        given->options.openmp |= option == 'o';
        given->options.limited |= option == 'i';
        given->progress |= option == 'p';
        given->digest |= option == 'd';
        if (option == 'l')
            given->options.log = stdout;
    }
    return optind == argc && given->worlds > 0;
}

int main(int argc, char **argv)
{
    arguments given = {.options = {.seed = 1, .report = stderr}, .worlds = 1000};
    if (!read_arguments(argc, argv, &given)) {
        fputs(usage, stderr);
        return 2;
    }
    tally total = {0};
    unsigned failures = 0;
    for (uint64_t i = 0; i < given.worlds && failures < MOST_FAILURES; i++, given.options.seed++) {
        if (given.progress)
            fprintf(stderr, "seed %" PRIu64 "\n", given.options.seed);
        failures += !run_trials(given.options, 1, &total);
    }
    if (failures > 0)
        return 1;
    if (given.digest)
        printf("%016" PRIx64 "\n", total.digest);
    else
        print_tally(stdout, &total);
    return 0;
}
