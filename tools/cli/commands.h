// The commands. Each gets the arguments from its own name on, and returns an exit status.
#pragma once

enum {
    STATUS_DONE = 0,
    STATUS_DIFFERENT = 1, // traces, or engines' events
    STATUS_FAILED = 2,    // bad input or usage, a failed write, or a result that is not whole
    STATUS_SLOWER = 3     // than the baseline
};

int command_run(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_tune(int argc, char **argv);
int command_profile(int argc, char **argv);
int command_view(int argc, char **argv);
int command_report(int argc, char **argv);
int command_convert(int argc, char **argv);
