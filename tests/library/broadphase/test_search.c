// Searches against brute force, in one crowd and across the gaps between several.
#include "field.h"

enum {
    BODIES = 600,
    SEARCHES = 400,
    CHANNELS = 4
};

static const double crowd_reach = 20, never = 2;

typedef struct level {
    ovl_world *world;
    dice dice;
    const ovl_vec3 *crowds;
    size_t crowd_count;
} level;

static ovl_vec3 random_place(level *self)
{
    ovl_vec3 crowd = self->crowds[roll(&self->dice, self->crowd_count)];
    return ovl_add(crowd, random_vector(&self->dice, crowd_reach));
}

// A few are vast enough to span the gaps, a few lie in them, and a third are in the moving tree.
static void populate(level *self)
{
    dice *d = &self->dice;
    for (int i = 0; i < BODIES; i++) {
        ovl_vec3 place = random_place(self);
        double span = ovl_length(ovl_sub(random_place(self), place));
        if (i > BODIES - 8)
            place = ovl_scale(ovl_add(place, random_place(self)), 0.5);
        ovl_component_def def = random_body(d, place, i % 100 == 99 ? span : 2);
        def.filter.channel = (uint8_t)roll(d, CHANNELS);
        def.filter.responses[roll(d, CHANNELS)] = OVL_IGNORE;
        ovl_component made = add(self->world, &def);
        assert_int_equal(made.index, i);
        if (i % 3 == 0)
            assert_ok(ovl_queue_move_to(self->world, made, ovl_add(place, random_vector(d, 1))));
    }
    assert_ok(ovl_step(self->world));
}

// Some are points, some go along an axis or nowhere, and most are aimed at a body.
static ovl_search random_search(level *self, bool short_way)
{
    static const ovl_vec3 masks[] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1},
                                     {1, 0, 0}, {0, 1, 1}, {0, 0, 0}};
    dice *d = &self->dice;
    ovl_search search = {.centre = random_place(self), .channels = UINT32_MAX};
    search.reach = ovl_abs(random_vector(d, chance(d, 30) ? 0 : 2));
    ovl_vec3 target = self->world->scene.bodies.items[roll(d, BODIES)].position;
    search.travel = short_way ? random_vector(d, 4) : ovl_sub(target, search.centre);
    search.travel = ovl_mul(search.travel, PICK(d, masks));
    search.travel = ovl_scale(search.travel, chance(d, 50) ? 1 : 1.5);
    if (chance(d, 30)) {
        search.channels = (uint32_t)roll(d, 1 << CHANNELS);
        search.meeting = 1U << roll(d, CHANNELS);
    }
    return search;
}

// When the search's box first meets each body that it wants.
static size_t find_times(const ovl_scene *scene, const ovl_search *search, double times[BODIES])
{
    ovl_volume box = {OVL_SHAPE_BOX, search->centre, ovl_no_rotation(), search->reach, NULL};
    size_t met = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        const ovl_pairing *pairing = &scene->pairings.items[i];
        ovl_volume body = ovl_volume_of(scene, i);
        ovl_meeting first;
        bool wanted = search->channels >> pairing->channel & 1 &&
                      (!search->meeting || pairing->meets & search->meeting);
        times[i] = wanted && ovl_meet(&(ovl_path){&box, search->travel, 1, false, false}, &body, &first)
                       ? first.contact.time
                       : never;
        met += times[i] <= 1;
    }
    return met;
}

typedef enum interest {
    ALL,
    NEAREST,
    FIRST_VISIT
} interest;

typedef struct visits {
    interest wanted;
    const double *times;
    double fraction;
    size_t count;
    bool seen[BODIES];
} visits;

static double note_visit(void *context, uint32_t component)
{
    visits *self = context;
    assert_true(self->fraction >= 0);
    assert_false(self->seen[component]);
    self->seen[component] = true;
    self->count++;
    if (self->wanted != ALL)
        self->fraction = self->wanted == NEAREST ? ovl_min(self->fraction, self->times[component]) : -1;
    return self->fraction;
}

static void assert_none_missed(const visits *made)
{
    for (size_t i = 0; i < BODIES; i++)
        if (made->times[i] <= made->fraction && !made->seen[i])
            fail_msg("body %zu is met at %.17g, within %.17g, but was not visited", i, made->times[i],
                     made->fraction);
}

static void search_alone(level *self)
{
    size_t met = 0, visited[FIRST_VISIT + 1] = {0};
    for (int i = 0; i < SEARCHES; i++) {
        ovl_search search = random_search(self, i % 4 == 0);
        double times[BODIES];
        met += find_times(&self->world->scene, &search, times);
        for (interest wanted = ALL; wanted <= FIRST_VISIT; wanted++) {
            visits made = {.wanted = wanted, .times = times, .fraction = 1};
            ovl_broadphase_search(broadphase_of(self->world), &search, note_visit, &made);
            assert_none_missed(&made);
            visited[wanted] += made.count;
        }
    }
    assert_true(met > 500);
    assert_true(visited[NEAREST] < visited[ALL]);
    assert_true(visited[ALL] < (size_t)SEARCHES * BODIES / 2);
}

static void search_among(ovl_world *world, const ovl_vec3 *crowds, size_t count)
{
    level self = {world, {.state = count}, crowds, count};
    populate(&self);
    assert_int_equal(broadphase_of(world)->space.has_gaps, count > 1);
    search_alone(&self);
}

static void in_one_crowd(void **state)
{
    search_among(*state, &(ovl_vec3){0, 0, 0}, 1);
}

static void in_one_distant_crowd(void **state)
{
    search_among(*state, &(ovl_vec3){1e12, -3e11, 1e7}, 1);
}

static void along_a_row_of_crowds(void **state)
{
    const ovl_vec3 crowds[] = {{0, 0, 0}, {1e6, 0, 0}, {2e6, 0, 0}, {-1e9, 0, 0}};
    search_among(*state, crowds, COUNT_OF(crowds));
}

static void across_gaps_on_every_axis(void **state)
{
    const ovl_vec3 crowds[] = {
        {0, 0, 0}, {1e9, 1e9, 1e9}, {2e9, 2e9, 2e9}, {-1e14, 0, 1e9}, {0, 1e12, -1e14}};
    search_among(*state, crowds, COUNT_OF(crowds));
}

static void across_many_gaps(void **state)
{
    ovl_vec3 crowds[40];
    for (size_t i = 0; i < COUNT_OF(crowds); i++)
        crowds[i] = ovl_vec(1e6 * (double)(i * i), 0, 0);
    search_among(*state, crowds, COUNT_OF(crowds));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(in_one_crowd),          WORLD_TEST(in_one_distant_crowd),
        WORLD_TEST(along_a_row_of_crowds), WORLD_TEST(across_gaps_on_every_axis),
        WORLD_TEST(across_many_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
