// The executable, as a user's shell sees it.
#pragma once

#include "tests/support/files.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// Runs a shell command in which "overlap" is the executable, leaving its output in "stdout" and "stderr".
static inline int shell(const char *command)
{
    char *script = format_text("overlap() { \"$0\" \"$@\"; }; { %s; } >stdout 2>stderr", command);
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, "/bin/sh", NULL, NULL,
                                 (char *[]){"sh", "-c", script, OVERLAP_CLI, NULL}, environ),
                     0);
    assert_int_equal(waitpid(child, &status, 0), child);
    free(script);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static inline void expect_failure(const char *command, const char *message)
{
    assert_int_equal(shell(command), 2);
    assert_contains(file_text("stderr"), message);
}
