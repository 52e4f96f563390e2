// Events do not depend on who runs the parallel loops, or how.
#include "crowd.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    FRAMES = 12,
    HELPERS = 3
};

static ovl_world_def parallel_def(uint32_t threads)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = 16;
    return def;
}

static uint64_t outcome(void **state, const ovl_world_def *def)
{
    static crowd people;
    ovl_world *world = reopen_world(state, def);
    gather_crowd(world, &people);
    uint64_t events = run_crowd(world, &people, FRAMES);
    return events ^ ovl_state_hash(world);
}

static void assert_scheduler_changes_nothing(void **state, void (*loop)(void *, ovl_task *, void *, uint32_t))
{
    uint64_t expected = outcome(state, NULL);
    static int split_loops; // the world keeps a pointer to it until the test is torn down
    split_loops = 0;
    ovl_world_def def = parallel_def(5);
    def.scheduler = (ovl_scheduler){loop, &split_loops};
    assert_int_equal(outcome(state, &def), expected);
    assert_true(split_loops >= FRAMES);
}

static void run_backwards(void *context, ovl_task *task, void *job, uint32_t count)
{
    *(int *)context += count > 1;
    while (count > 0) {
        task(job, --count);
    }
}

static void tasks_may_run_one_at_a_time_in_reverse(void **state)
{
    assert_scheduler_changes_nothing(state, run_backwards);
}

typedef struct batch {
    ovl_task *task;
    void *job;
    uint32_t count;
    atomic_uint next;
} batch;

static void *take_tasks(void *context)
{
    batch *work = context;
    for (uint32_t i = work->next++; i < work->count; i = work->next++) {
        work->task(work->job, i);
    }
    return NULL;
}

static void run_on_new_threads(void *context, ovl_task *task, void *job, uint32_t count)
{
    *(int *)context += count > 1;
    batch work = {task, job, count, 0};
    pthread_t threads[HELPERS];
    for (int i = 0; i < HELPERS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, take_tasks, &work), 0);
    }
    for (int i = 0; i < HELPERS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}

static void tasks_may_run_on_a_hosts_threads(void **state)
{
    assert_scheduler_changes_nothing(state, run_on_new_threads);
}

static void check_thread(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    (void)event;
    (void)contact;
    assert_true(pthread_equal(*(pthread_t *)context, pthread_self()));
}

static void handlers_run_on_the_calling_thread(void **state)
{
    static crowd people;
    static int split_loops;
    ovl_world_def def = parallel_def(4);
    def.scheduler = (ovl_scheduler){run_on_new_threads, &split_loops};
    ovl_world *world = reopen_world(state, &def);
    gather_crowd(world, &people);
    pthread_t caller = pthread_self();
    set_handler(world, check_thread, UINT32_MAX, &caller);
    run_crowd(world, &people, 2);
    assert_true(ovl_get_stats(world).threads > 1);
}

static void the_thread_count_may_change_between_steps(void **state)
{
    static crowd people;
    ovl_world *world = *state;
    gather_crowd(world, &people);
    uint64_t expected[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        expected[frame] = run_crowd(world, &people, 1);
        assert_int_equal(ovl_get_stats(world).threads, 1);
    }
    ovl_world_def def = parallel_def(1);
    world = reopen_world(state, &def);
    gather_crowd(world, &people);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_ok(ovl_set_threads(world, 1 + frame * 3 % 5));
        assert_int_equal(run_crowd(world, &people, 1), expected[frame]);
    }
}

static void every_kernel_agrees_or_is_refused(void **state)
{
    uint64_t expected = outcome(state, NULL);
    assert_true(ovl_simd_available(OVL_SIMD_SCALAR));
    for (int simd = OVL_SIMD_SCALAR; ovl_simd_name((ovl_simd)simd); simd++) {
        ovl_world_def def = parallel_def(2);
        def.simd = (ovl_simd)simd;
        if (ovl_simd_available(def.simd)) {
            assert_int_equal(outcome(state, &def), expected);
            assert_int_equal(ovl_get_stats(*state).simd, simd);
        } else {
            ovl_world *refused = NULL;
            assert_int_equal(ovl_create_world(&def, &refused), OVL_ERROR_UNSUPPORTED);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(tasks_may_run_one_at_a_time_in_reverse),
        WORLD_TEST(tasks_may_run_on_a_hosts_threads),
        WORLD_TEST(handlers_run_on_the_calling_thread),
        WORLD_TEST(the_thread_count_may_change_between_steps),
        WORLD_TEST(every_kernel_agrees_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
