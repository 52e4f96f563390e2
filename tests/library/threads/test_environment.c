// A world's team under settings that OpenMP reads as the process starts. So each case starts this program
// again, from a shell, with the name of a job to do.
#include "roll_call.h"
#include "tests/library/api/fixture.h"

#include "api/world.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    FAILED = 0,    // in place of the size of a job's team
    EXIT_BASE = 50 // is added to that, since libgomp ends a process with status 1
};

static const char *program;
static cpu_set_t pinned;

static bool is_pinned(void)
{
    cpu_set_t own;
    return sched_getaffinity(0, sizeof own, &own) == 0 && CPU_EQUAL(&own, &pinned);
}

static void do_nothing(void *job, ovl_range range)
{
    (void)job;
    (void)range;
}

static ovl_world *open_with_team(uint32_t grain)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 2;
    def.parallel_grain = grain;
    ovl_world *world;
    if (ovl_create_world(&def, &world) != OVL_OK)
        abort();
    ovl_for_tasks(&world->workers, 2, true, do_nothing, NULL);
    return world;
}

// Another world has had a team first, so the runtime knows of all the cores.
static int pin_and_muster(size_t core)
{
    ovl_destroy_world(open_with_team(0));
    CPU_SET(core, &pinned);
    if (sched_setaffinity(0, sizeof pinned, &pinned) != 0 ||
        ask_every_worker(&open_with_team(1)->workers, is_pinned) != 2)
        return FAILED;
    return (int)open_with_team(0)->workers.largest_team;
}

static int muster(uint32_t grain)
{
    sched_getaffinity(0, sizeof pinned, &pinned);
    uint32_t team = open_with_team(grain)->workers.largest_team;
    return is_pinned() ? (int)team : FAILED;
}

static int team_after(const char *settings, const char *job)
{
    char command[1024];
    snprintf(command, sizeof command, "%s timeout 60 '%s' %s", settings, program, job);
    int status = system(command); // NOLINT(cert-env33-c)
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status) - EXIT_BASE;
}

static void stacks_of_any_size_are_done_without_if_they_do_not_fit(void **state)
{
    (void)state;
    const char *const vast[] = {
        "ulimit -s 800000;",      "OMP_STACKSIZE=2G", "OMP_STACKSIZE=' 2000 m'", "OMP_STACKSIZE=2000000",
        "GOMP_STACKSIZE=2000000", "KMP_STACKSIZE=2g", "KMP_STACKSIZE=2000000000"};
    for (size_t i = 0; i < COUNT_OF(vast); i++) {
        char settings[100];
        snprintf(settings, sizeof settings, "ulimit -v 1500000; %s", vast[i]);
        assert_int_equal(team_after(settings, "split"), 1);
    }
    assert_int_equal(team_after("ulimit -v 1500000; OMP_STACKSIZE=100M", "split"), 2);
    assert_int_equal(team_after("ulimit -v 1500000; KMP_STACKSIZE=16777216", "split"), 2);
}

// The last of this thread's cores. The test is skipped if that is also its first.
static size_t last_core(void)
{
    cpu_set_t own;
    assert_int_equal(sched_getaffinity(0, sizeof own, &own), 0);
    if (CPU_COUNT(&own) < 2)
        skip();
    size_t core = CPU_SETSIZE - 1;
    while (!CPU_ISSET(core, &own))
        core--;
    return core;
}

static void a_pinned_caller_works_alone(void **state)
{
    (void)state;
    char job[32];
    snprintf(job, sizeof job, "pin %zu", last_core());
    assert_int_equal(team_after("", job), 1);
    assert_int_equal(team_after("OMP_PROC_BIND=true", job), 1);
}

static void a_caller_that_only_openmp_has_pinned_is_helped_and_stays_where_it_is(void **state)
{
    (void)state;
    last_core();
    assert_int_equal(team_after("", "choose"), 2);
    assert_int_equal(team_after("OMP_PROC_BIND=true OMP_PLACES=threads", "choose"), 2);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return EXIT_BASE + (argc > 2 ? pin_and_muster(strtoul(argv[2], NULL, 10))
                                     : muster(strcmp(argv[1], "split") == 0));
    program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_of_any_size_are_done_without_if_they_do_not_fit),
        cmocka_unit_test(a_pinned_caller_works_alone),
        cmocka_unit_test(a_caller_that_only_openmp_has_pinned_is_helped_and_stays_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
