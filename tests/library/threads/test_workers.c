// The parallel loop's promises, on the world's own threads and on a host's scheduler.
#include "roll_call.h"
#include "tests/library/base/fixtures.h"
#include "tests/library/float_modes.h"

#include "threads/runtime.h"
#include "threads/team.h"

enum {
    MOST_ITEMS = 700,
    MOST_WORKERS = 16
};

typedef struct pool {
    ovl_memory memory;
    ovl_workers workers;
} pool;

static ovl_workers *open_pool(pool *self, uint32_t threads, uint32_t grain)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = grain;
    assert_true(ovl_memory_init(&self->memory, NULL));
    ovl_workers_init(&self->workers, &self->memory, &def);
    return &self->workers;
}

static void close_pool(pool *self)
{
    ovl_workers_free(&self->workers);
    assert_int_equal(self->memory.bytes, 0);
}

typedef struct census {
    size_t grain, longest;
    uint32_t threads;
    uint8_t visits[MOST_ITEMS];
    atomic_bool busy[MOST_WORKERS], wrong;
    atomic_uint calls;
} census;

static void count_visits(void *job, ovl_range range)
{
    census *self = job;
    if (range.worker >= self->threads || atomic_exchange(&self->busy[range.worker], true) ||
        range.begin % self->grain != 0 || range.begin >= range.end ||
        range.end - range.begin > self->longest) {
        self->wrong = true;
        return;
    }
    for (size_t i = range.begin; i < range.end; i++)
        self->visits[i]++;
    self->calls++;
    self->busy[range.worker] = false;
}

static void check_random_loops(ovl_workers *workers)
{
    uint64_t seed = 1;
    for (int turn = 0; turn < 3000; turn++) {
        if (turn % 300 == 0)
            workers->threads = 1 + next_below(&seed, MOST_WORKERS);
        size_t count = next_below(&seed, turn % 3 ? MOST_ITEMS : 5);
        workers->grain = 1 + next_below(&seed, 40);
        bool tasks = next_below(&seed, 2);
        census seen = {tasks ? 1 : workers->grain, tasks ? 1 : count, .threads = workers->threads};
        if (tasks)
            ovl_for_tasks(workers, count, true, count_visits, &seen);
        else
            ovl_for_ranges(workers, count, MOST_ITEMS, count_visits, &seen);
        assert_false(seen.wrong);
        for (size_t i = 0; i < MOST_ITEMS; i++)
            assert_int_equal(seen.visits[i], i < count);
    }
}

static void every_item_is_visited_once(void **state)
{
    (void)state;
    pool own;
    check_random_loops(open_pool(&own, 1, 1));
    own.workers.scheduler.parallel_for = run_backwards;
    check_random_loops(&own.workers);
    close_pool(&own);
}

static void small_loops_are_one_call_and_start_no_threads(void **state)
{
    (void)state;
    pool own;
    census seen = {100, 199, .threads = 1};
    ovl_for_ranges(open_pool(&own, 8, 0), 199, 100, count_visits, &seen);
    assert_false(seen.wrong);
    assert_int_equal(seen.calls, 1);
    assert_int_equal(own.memory.allocations, 0);
    close_pool(&own);
}

#ifdef _OPENMP

static void *refuse(void *context, size_t size, size_t alignment)
{
    (void)context;
    (void)size;
    (void)alignment;
    return NULL;
}

static void with_no_memory_for_a_team_the_caller_works_alone(void **state)
{
    (void)state;
    pool own;
    ovl_workers *workers = open_pool(&own, 4, 1);
    own.memory.hook.allocate = refuse;
    check_random_loops(workers);
    assert_int_equal(workers->largest_team, 1);
    assert_false(ovl_failed(&own.memory));
    close_pool(&own);
}

typedef struct hold_up {
    atomic_uint done;
    atomic_bool held;
} hold_up;

// The helper keeps its first task until every other is done, those of its own slice included.
static void hold_one_task(void *job, ovl_range range)
{
    hold_up *self = job;
    if (range.worker == 1)
        self->held = true;
    while (range.worker == 1 ? self->done < MOST_ITEMS - 1 : !self->held)
        ovl_nap();
    self->done++;
}

static void the_caller_takes_over_from_a_stalled_helper(void **state)
{
    (void)state;
    pool own;
    hold_up progress = {0};
    ovl_for_tasks(open_pool(&own, 2, 1), MOST_ITEMS, true, hold_one_task, &progress);
    assert_int_equal(progress.done, MOST_ITEMS);
    close_pool(&own);
}

// Threads start in their maker's mode.
static void helpers_compute_in_the_default_mode(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof other_modes / sizeof *other_modes; i++) {
        pool own;
        ovl_workers *workers = open_pool(&own, 5, 1);
        ovl_set_float_mode(other_modes[i]);
        uint32_t by_default = ask_every_worker(workers, computes_by_default);
        ovl_set_float_mode(0);
        assert_int_equal(by_default, 4);
        close_pool(&own);
    }
}

// The caller's task is over in a moment, and a helper's takes far longer.
static void dawdle_if_helping(void *job, ovl_range range)
{
    (void)job;
    for (double end = ovl_seconds() + (range.worker ? 20e-3 : 0.5e-3); ovl_seconds() < end;)
        ovl_nap();
}

static void run_until_team_is(ovl_workers *workers, uint32_t team)
{
    for (int turn = 0; turn == 0 || workers->largest_team != team; turn++) {
        assert_true(turn < 2000);
        workers->largest_team = 1;
        ovl_for_tasks(workers, 2, true, dawdle_if_helping, NULL);
    }
}

static void help_that_does_not_pay_is_dropped_and_later_tried_again(void **state)
{
    (void)state;
    if (ovl_own_cores().count < 2)
        skip();
    pool own;
    ovl_workers *workers = open_pool(&own, 2, 0);
    run_until_team_is(workers, 2);
    run_until_team_is(workers, 1);
    run_until_team_is(workers, 2);
    close_pool(&own);
}

static void a_team_is_no_larger_than_the_machine(void **state)
{
    (void)state;
    pool own;
    census seen = {1, 1, .threads = OVL_MAX_THREADS};
    if (ovl_own_cores().count > MOST_WORKERS)
        skip();
    ovl_for_tasks(open_pool(&own, OVL_MAX_THREADS, 0), MOST_ITEMS, true, count_visits, &seen);
    assert_int_equal(own.workers.largest_team, ovl_own_cores().count);
    close_pool(&own);
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_visited_once),
        cmocka_unit_test(small_loops_are_one_call_and_start_no_threads),
#ifdef _OPENMP
        cmocka_unit_test(with_no_memory_for_a_team_the_caller_works_alone),
        cmocka_unit_test(the_caller_takes_over_from_a_stalled_helper),
        cmocka_unit_test(helpers_compute_in_the_default_mode),
        cmocka_unit_test(help_that_does_not_pay_is_dropped_and_later_tried_again),
        cmocka_unit_test(a_team_is_no_larger_than_the_machine),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
