// Shape overlaps, ray casts and shape casts.
#include "crowd.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    QUESTIONS = 60
};

static description ray_finds(const ovl_world *world, const ovl_query_filter *filter)
{
    ovl_hit hits[16];
    ovl_component list[16];
    size_t count = 0;
    assert_ok(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(100, 0, 0), filter, hits, 16, &count));
    for (size_t i = 0; i < count; i++) {
        list[i] = hits[i].component;
    }
    return describe_components(world, list, count);
}

static void casts_are_ordered_by_time_and_then_by_creation(void **state)
{
    ovl_world *world = *state;
    ovl_component spare = add_box(world, 'x', 0);
    add_box(world, 'c', 50);
    add_box(world, 'e', 101);
    add_box(world, 'f', 101.001);
    add_box(world, 'b', 21);
    assert_ok(ovl_destroy_component(world, spare));
    add_box(world, 'd', 50);
    add_box(world, 'a', 0.5);
    assert_string_equal(ray_finds(world, NULL).text, "abcde");

    ovl_hit hits[2];
    size_t count = 0;
    assert_ok(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(100, 0, 0), NULL, hits, 2, &count));
    assert_true(count == 5 && hits[0].contact.penetrating && !hits[1].contact.penetrating);
    assert_int_equal(hits[1].user_data, 'b');
    assert_near(hits[1].contact.time, 0.2);
    assert_vec(hits[1].contact.normal, -1, 0, 0);
    assert_vec(hits[1].contact.point, 20, 0, 0);
}

static void a_query_shape_is_turned_and_scaled(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 21);
    ovl_shape pole = ovl_capsule(0.5, 10);
    ovl_transform at = {{0, 0, 0}, {0, 3, 0, 3}, {1, 1, 2}};
    size_t count = 0;
    assert_ok(ovl_overlap_shape(world, &pole, &at, NULL, NULL, 0, &count));
    assert_int_equal(count, 1);
    at.scale.z = 1;
    ovl_hit hit;
    assert_ok(ovl_cast_shape(world, &pole, &at, ovl_vec(40, 0, 0), NULL, &hit, 1, &count));
    assert_vec(hit.contact.location, 10, 0, 0);
    assert_ok(ovl_cast_shape(world, &pole, &at, at.position, NULL, &hit, 1, &count));
    assert_int_equal(count, 0);
}

static void filters_choose_by_channel_response_and_actor(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = box_def('p', 10);
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    ovl_component pawn = add(world, &def);
    add_child(world, 'c', pawn, 10);
    add_blocker(world, 'w', 30);

    ovl_query_filter filter = ovl_default_query_filter();
    assert_string_equal(ray_finds(world, &filter).text, "pcw");
    filter.least_response = OVL_OVERLAP;
    assert_string_equal(ray_finds(world, &filter).text, "cw");
    filter.least_response = OVL_BLOCK;
    assert_string_equal(ray_finds(world, &filter).text, "w");
    filter.trace_channel = OVL_CHANNEL_PAWN;
    assert_string_equal(ray_finds(world, &filter).text, "pw");
    filter.channels = 1U << OVL_CHANNEL_PAWN;
    assert_string_equal(ray_finds(world, &filter).text, "p");

    const ovl_actor ignore[] = {{0, 0}, {77, 1}, actor_of(world, pawn)};
    filter = ovl_default_query_filter();
    filter.ignore = ignore;
    filter.ignore_count = COUNT_OF(ignore);
    assert_string_equal(ray_finds(world, &filter).text, "w");

    size_t count = 0;
    filter.trace_channel = OVL_CHANNEL_COUNT;
    assert_int_equal(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(1, 0, 0), &filter, NULL, 0, &count),
                     OVL_ERROR_INVALID_ARGUMENT);
}

static void queries_see_the_bodies_of_solid_components(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = box_def('q', 10);
    def.filter.events = false;
    add(world, &def);
    def = box_def('k', 20);
    def.kinematic = true;
    assert_ok(ovl_move_to(world, add(world, &def), ovl_vec(20, 50, 0)));
    assert_ok(ovl_set_actor_collision(world, actor_of(world, add_box(world, 'x', 30)), false));
    assert_ok(ovl_queue_move_to(world, add_box(world, 'l', -40), ovl_vec(40, 0, 0)));
    assert_string_equal(ray_finds(world, NULL).text, "qk");
    assert_ok(ovl_step(world));
    assert_string_equal(ray_finds(world, NULL).text, "ql");
}

typedef struct question {
    ovl_shape shape;
    ovl_transform from;
    ovl_vec3 goal;
} question;

typedef struct answer {
    size_t found_count, hit_count;
    ovl_component found[CROWD_SIZE];
    ovl_hit hits[CROWD_SIZE];
} answer;

static question question_for(uint64_t n)
{
    double size = 8 * noise(n, 20);
    const ovl_shape shapes[] = {ovl_box(size, 2, 3), ovl_sphere(size), ovl_capsule(1, size), ovl_sphere(0)};
    ovl_vec3 start = {100 * noise(n, 21), 100 * noise(n, 22), 2};
    ovl_vec3 goal = {100 * noise(n, 23), n % 3 ? 100 * noise(n, 24) : start.y, 2};
    return (question){shapes[n % 4], {start, ovl_quat_from_angles(70, (double)n, 0), {1, 1, 1}}, goal};
}

static bool ask(const ovl_world *world, const question *q, size_t capacity, answer *a)
{
    return ovl_overlap_shape(world, &q->shape, &q->from, NULL, a->found, capacity, &a->found_count) ==
               OVL_OK &&
           ovl_cast_shape(world, &q->shape, &q->from, q->goal, NULL, a->hits, capacity, &a->hit_count) ==
               OVL_OK;
}

static int by_time_then_creation(const void *first, const void *second)
{
    const ovl_hit *a = first;
    const ovl_hit *b = second;
    if (a->contact.time != b->contact.time) {
        return a->contact.time < b->contact.time ? -1 : 1;
    }
    return a->user_data < b->user_data ? -1 : 1;
}

// Each member is tested alone in another world, where there is nothing to cull or sort.
static void ask_one_by_one(const ovl_world *world, const crowd *people, const question *q, answer *all)
{
    static answer one;
    ovl_world *alone = NULL;
    assert_ok(ovl_create_world(NULL, &alone));
    all->found_count = all->hit_count = 0;
    for (size_t i = 0; i < CROWD_SIZE; i++) {
        ovl_component_def def = ovl_default_component_def();
        def.shape = info_of(world, people->members[i]).shape;
        def.transform = transform_of(world, people->members[i], OVL_BODY);
        ovl_component copy = add(alone, &def);
        assert_true(ask(alone, q, 1, &one));
        if (one.found_count > 0) {
            all->found[all->found_count++] = people->members[i];
        }
        if (one.hit_count > 0) {
            all->hits[all->hit_count++] = (ovl_hit){people->members[i], i, one.hits[0].contact};
        }
        assert_ok(ovl_destroy_component(alone, copy));
    }
    ovl_destroy_world(alone);
    qsort(all->hits, all->hit_count, sizeof *all->hits, by_time_then_creation);
}

static bool agree(const answer *a, const answer *b, size_t capacity)
{
    bool same = a->found_count == b->found_count && a->hit_count == b->hit_count;
    for (size_t i = 0; same && i < capacity && i < a->found_count; i++) {
        same = a->found[i].index == b->found[i].index;
    }
    for (size_t i = 0; same && i < capacity && i < a->hit_count; i++) {
        same = a->hits[i].user_data == b->hits[i].user_data &&
               a->hits[i].contact.time == b->hits[i].contact.time;
    }
    return same;
}

static void any_capacity_gives_the_start_of_the_brute_force_answer(void **state)
{
    ovl_world *world = *state;
    static crowd people;
    static answer expected;
    static answer actual;
    gather_crowd(world, &people);
    size_t total = 0;
    for (uint64_t n = 0; n < QUESTIONS; n++) {
        // Both ways of moving leave the index in a different state.
        if (n % 4 == 3) {
            run_crowd(world, &people, 1);
        }
        question q = question_for(n);
        assert_ok(ovl_move_to(world, people.members[n], q.goal));
        ask_one_by_one(world, &people, &q, &expected);
        total += expected.found_count;
        const size_t capacities[] = {0, 1, 2, 7, CROWD_SIZE - 1};
        for (size_t i = 0; i < COUNT_OF(capacities); i++) {
            size_t capacity = capacities[i];
            actual.found[capacity].index = UINT32_MAX;
            actual.hits[capacity].user_data = UINT64_MAX;
            assert_true(ask(world, &q, capacity, &actual));
            assert_true(agree(&actual, &expected, capacity));
            assert_true(actual.found[capacity].index == UINT32_MAX &&
                        actual.hits[capacity].user_data == UINT64_MAX);
        }
    }
    assert_true(total > 5 * QUESTIONS);
}

typedef struct reader {
    const ovl_world *world;
    const answer *expected;
    answer scratch;
    uint64_t hash;
    int agreed;
} reader;

static void *read_along(void *context)
{
    reader *r = context;
    for (uint64_t n = 0; n < 10 * QUESTIONS; n++) {
        question q = question_for(n % QUESTIONS);
        r->agreed += ask(r->world, &q, CROWD_SIZE, &r->scratch) &&
                     agree(&r->scratch, &r->expected[n % QUESTIONS], CROWD_SIZE);
    }
    r->hash = ovl_state_hash(r->world);
    return NULL;
}

static void many_threads_may_ask_at_once(void **state)
{
    static crowd people;
    static answer expected[QUESTIONS];
    static reader readers[4];
    ovl_world *world = *state;
    gather_crowd(world, &people);
    run_crowd(world, &people, 3);

    // The answers come from a twin, so that the threads are the first to ask this world anything.
    ovl_world *twin = NULL;
    assert_ok(ovl_create_world(NULL, &twin));
    gather_crowd(twin, &people);
    run_crowd(twin, &people, 3);
    for (uint64_t n = 0; n < QUESTIONS; n++) {
        question q = question_for(n);
        assert_true(ask(twin, &q, CROWD_SIZE, &expected[n]));
    }
    pthread_t threads[COUNT_OF(readers)];
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i].world = world;
        readers[i].expected = expected;
        assert_int_equal(pthread_create(&threads[i], NULL, read_along, &readers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        assert_int_equal(readers[i].agreed, 10 * QUESTIONS);
        assert_int_equal(readers[i].hash, ovl_state_hash(twin));
    }
    ovl_destroy_world(twin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(casts_are_ordered_by_time_and_then_by_creation),
        WORLD_TEST(a_query_shape_is_turned_and_scaled),
        WORLD_TEST(filters_choose_by_channel_response_and_actor),
        WORLD_TEST(queries_see_the_bodies_of_solid_components),
        WORLD_TEST(any_capacity_gives_the_start_of_the_brute_force_answer),
        WORLD_TEST(many_threads_may_ask_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
