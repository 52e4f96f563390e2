// What a world's threads must not do to the process around them. Each case runs in a child with a time limit
// and a cap on its address space.
#include "child.h"
#include "roll_call.h"
#include "tests/library/api/crowd.h"

#include "api/world.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    FRAMES = 3,
    NOBODY = 65534
};

static crowd people;
static uint64_t expected[2]; // the digests of the first and second runs of FRAMES

static ovl_world *open_crowd(uint32_t threads)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = 16;
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(&def, &world));
    gather_crowd(world, &people);
    return world;
}

static int run_on_one_thread(void **state)
{
    (void)state;
    ovl_world *world = open_crowd(1);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expected[i] = run_crowd(world, &people, FRAMES);
    ovl_destroy_world(world);
    return 0;
}

static void destroy(void *world)
{
    ovl_destroy_world(world);
}

static void step_on_and_destroy(void *world)
{
    assert_int_equal(run_crowd(world, &people, FRAMES), expected[1]);
    assert_int_equal(ovl_get_stats(world).threads, 3);
    ovl_destroy_world(world);
}

static void step_and_fork(void *unused)
{
    (void)unused;
    ovl_world *world = open_crowd(3);
    assert_int_equal(run_crowd(world, &people, FRAMES), expected[0]);
    assert_int_equal(ovl_get_stats(world).threads, 3);
    in_child(step_on_and_destroy, world);
    in_child(destroy, world);
    step_on_and_destroy(world);
}

static void a_forked_child_steps_on_threads_of_its_own(void **state)
{
    (void)state;
    in_child(step_and_fork, NULL);
}

// Returns the size of the team that it got.
static uint32_t ask_for_most_threads(void)
{
    ovl_world *world = open_crowd(OVL_MAX_THREADS);
    assert_int_equal(run_crowd(world, &people, FRAMES), expected[0]);
    uint32_t team = ovl_get_stats(world).threads;
    ovl_destroy_world(world);
    return team;
}

static void step_with_few_tasks(void *most)
{
    // The limit does not bind root.
    if (geteuid() == 0)
        assert_int_equal(setuid(NOBODY), 0);
    set_limit(RLIMIT_NPROC, *(rlim_t *)most);
    assert_in_range(ask_for_most_threads(), 1, *(rlim_t *)most);
}

static void refused_threads_are_done_without(void **state)
{
    (void)state;
    for (rlim_t most = 1; most <= 12; most++)
        in_child(step_with_few_tasks, &most);
}

static void step_with_little_room(void *megabytes)
{
    set_limit(RLIMIT_AS, *(rlim_t *)megabytes << 20);
    ask_for_most_threads();
}

static void stacks_that_do_not_fit_are_done_without(void **state)
{
    (void)state;
    for (rlim_t megabytes = 60; megabytes <= 500; megabytes += 20)
        in_child(step_with_little_room, &megabytes);
}

static bool takes_signals(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return !sigismember(&blocked, SIGTERM) || !sigismember(&blocked, SIGCHLD) ||
           !sigismember(&blocked, SIGRTMIN);
}

static bool reports_crashes(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return !sigismember(&blocked, SIGSEGV);
}

static void question_threads(void *unused)
{
    (void)unused;
    ovl_world *world = open_crowd(4);
    assert_int_equal(ask_every_worker(&world->workers, takes_signals), 1);
    assert_int_equal(ask_every_worker(&world->workers, reports_crashes), 4);
}

static void only_the_caller_takes_signals(void **state)
{
    (void)state;
    in_child(question_threads, NULL);
}

static void wait_for_quiet(void *unused)
{
    (void)unused;
    run_crowd(open_crowd(4), &people, FRAMES);
    clock_t used;
    do {
        used = clock();
        usleep(50000);
    } while (clock() - used > CLOCKS_PER_SEC / 1000);
}

static void idle_helpers_sleep(void **state)
{
    (void)state;
    in_child(wait_for_quiet, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forked_child_steps_on_threads_of_its_own),
        cmocka_unit_test(refused_threads_are_done_without),
        cmocka_unit_test(stacks_that_do_not_fit_are_done_without),
        cmocka_unit_test(only_the_caller_takes_signals),
        cmocka_unit_test(idle_helpers_sleep),
    };
    return cmocka_run_group_tests(tests, run_on_one_thread, NULL);
}
