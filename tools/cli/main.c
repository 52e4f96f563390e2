#include "cli/commands.h"
#include "cli/open_input.h"
#include "cli/options.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} command;

static const command commands[] = {
    {"run", command_run, "write the events of a scene, a table, a recording or a workload"},
    {"compare", command_compare, "compare two traces, or a game's log with a trace"},
    {"bench", command_bench, "time inputs, beside other engines or a baseline"},
    {"tune", command_tune, "find the best thread count for an input"},
    {"profile", command_profile, "say where an input's time goes, and why a frame was slow"},
    {"view", command_view, "write a page that replays an input"},
    {"report", command_report, "write a page that charts results"},
    {"convert", command_convert, "write a recording as a scene"},
};

static void print_help(FILE *out)
{
    fputs("Usage: overlap COMMAND [OPTIONS]\n"
          "\n"
          "Turns moving shapes into begin, end and hit events.\n"
          "\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n"
          "Options:\n"
          "  -h, --help     show this help; 'overlap COMMAND --help' shows a command's\n"
          "      --version  show the version\n"
          "\n"
          "Examples:\n"
          "  overlap run crowd:1000 -o crowd.jsonl\n"
          "  overlap run tracks.csv --radius 0.4\n"
          "  overlap compare expected.jsonl actual.jsonl --by state\n"
          "  overlap bench crowd:100000 --threads 1,2\n"
          "  overlap view level.jsonl -o level.html\n"
          "\n"
          "Exit status: 0 done or equal; 1 results differ; 2 bad input or usage, or a failed write;\n"
          "3 slower than the old build or the baseline, or a verdict that --fail-on lists.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;
    int found = find_word(argv[0], names, COUNT_OF(names));
    if (found >= 0)
        return commands[found].run(argc, argv);

    problem why;
    fail(&why, "unknown %s \"%.80s\"%s\nTry 'overlap --help'.", argv[0][0] == '-' ? "option" : "command",
         argv[0], suggest(argv[0], names, COUNT_OF(names)).text);
    return report_problem(&why);
}

static int dispatch(int argc, char **argv)
{
    static const char *const help_words[] = {"--help", "-h", "help"};
    if (argc < 2) {
        print_help(stderr);
        return STATUS_FAILED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("overlap %s\n", ovl_version());
        return STATUS_DONE;
    }
    if (find_word(argv[1], help_words, COUNT_OF(help_words)) < 0)
        return run_command(argc - 1, argv + 1);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    print_help(stdout);
    return STATUS_DONE;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (input_shortfall()) {
        fflush(stdout);
        status = report_problem(input_shortfall());
    }
    if (status == STATUS_FAILED || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    problem why;
    fail(&why, "cannot write to standard output: %s", strerror(errno));
    return report_problem(&why);
}
