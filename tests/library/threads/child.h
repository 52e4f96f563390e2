// Runs part of a test in a child with a time limit and a cap on its address space.
#pragma once

#include "tests/library/api/fixture.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_ALLOWED = 60 // only a hang takes this long
};

// A tighter limit from outside stays, since it cannot be raised.
static inline void set_limit(int resource, rlim_t most)
{
    struct rlimit outer;
    assert_int_equal(getrlimit(resource, &outer), 0);
    most = outer.rlim_max < most ? outer.rlim_max : most;
    assert_int_equal(setrlimit(resource, &(struct rlimit){most, most}), 0);
}

static inline void in_child(void (*run)(void *context), void *context)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true); // or a failure would go on to the next test
        alarm(SECONDS_ALLOWED);
        set_limit(RLIMIT_AS, (rlim_t)500 << 20);
        run(context);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
