// Batches of rays and of overlap queries, from and to strided arrays.
#include "fixture.h"

enum {
    RUNNERS = 40,
    SHOTS = 300
};

// A host's own record, with its queries and their results side by side.
typedef struct shot {
    float start[3], goal[3], rotation[4];
    ovl_actor shooter;
    ovl_instant seen;
    ovl_shape blast;

    float time;
    bool met;
    ovl_component target, caught[2];
    uint32_t caught_count;
    ovl_cast_hit hit;
} shot;

typedef struct range {
    ovl_world *world;
    shot shots[SHOTS];
} range;

// A row of boxes that has moved along by 1 in each of six steps.
static void open_range(range *self, void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 7;
    def.history = 6;
    self->world = reopen_world(state, &def);
    ovl_component runners[RUNNERS];
    for (int i = 0; i < RUNNERS; i++)
        runners[i] = add_box(self->world, 'r', 5 * i);
    for (int step = 0; step < 6; step++) {
        for (int i = 0; i < RUNNERS; i++)
            assert_ok(ovl_queue_move_to(self->world, runners[i], ovl_vec(5 * i + step, 0, 0)));
        assert_ok(ovl_step(self->world));
    }
    for (int i = 0; i < SHOTS; i++) {
        float x = 0.7F * (float)i;
        self->shots[i] = (shot){.start = {x, 0, 3},
                                .goal = {x + 1, 0, -3},
                                .rotation = {0, 0, (float)(i % 3), 1},
                                .shooter = actor_of(self->world, runners[i / 8]),
                                .seen = {i % 5, 0.25 * (i % 4)},
                                .blast = ovl_box(1 + i % 7, 1, 2.5)};
    }
}

static ovl_bulk_views views_of(const range *self)
{
    return (ovl_bulk_views){NULL, &self->shots->shooter, sizeof(shot), &self->shots->seen, sizeof(shot)};
}

static ovl_bulk_ray_def rays_of(range *self)
{
    ovl_bulk_ray_def def = ovl_default_bulk_ray_def();
    def.number_type = OVL_FLOAT;
    def.count = SHOTS;
    def.starts = self->shots->start;
    def.goals = self->shots->goal;
    def.views = views_of(self);
    def.hits = &self->shots->hit;
    def.components = &self->shots->target;
    def.times = &self->shots->time;
    def.met = &self->shots->met;
    def.start_stride = def.goal_stride = def.hit_stride = def.component_stride = def.time_stride =
        def.met_stride = sizeof(shot);
    return def;
}

static ovl_bulk_overlap_def blasts_of(range *self)
{
    ovl_bulk_overlap_def def = ovl_default_bulk_overlap_def();
    def.number_type = OVL_FLOAT;
    def.count = SHOTS;
    def.shapes = &self->shots->blast;
    def.positions = self->shots->start;
    def.rotations = self->shots->rotation;
    def.views = views_of(self);
    def.counts = &self->shots->caught_count;
    def.found = self->shots->caught;
    def.capacity = COUNT_OF(self->shots->caught);
    def.shape_stride = def.position_stride = def.rotation_stride = def.count_stride = def.found_stride =
        sizeof(shot);
    return def;
}

static ovl_query_filter filter_of(const shot *fired)
{
    ovl_query_filter filter = ovl_default_query_filter();
    filter.ignore = &fired->shooter;
    filter.ignore_count = 1;
    filter.at = &fired->seen;
    return filter;
}

static ovl_vec3 widened(const float *v)
{
    return ovl_vec(v[0], v[1], v[2]);
}

static void rays_find_what_single_casts_do(void **state)
{
    static range self;
    open_range(&self, state);
    ovl_bulk_ray_def rays = rays_of(&self);
    assert_ok(ovl_cast_rays(self.world, &rays, NULL));
    bool any[SHOTS];
    rays.hits = NULL;
    rays.components = NULL;
    rays.times = NULL;
    rays.met = any;
    rays.met_stride = 0;
    assert_ok(ovl_cast_rays(self.world, &rays, NULL));
    size_t met = 0;
    for (size_t i = 0; i < SHOTS; i++) {
        const shot *fired = &self.shots[i];
        ovl_query_filter filter = filter_of(fired);
        ovl_cast_def def = ovl_default_cast_def();
        def.start.transform.position = widened(fired->start);
        def.goal = widened(fired->goal);
        def.filter = &filter;
        ovl_cast_hit hit;
        assert_ok(ovl_cast_nearest(self.world, &def, &hit));
        assert_same_handle(fired->target, hit.component);
        assert_same_handle(fired->hit.component, hit.component);
        assert_true(fired->hit.contact.time == hit.contact.time && fired->time == (float)hit.contact.time);
        assert_true(fired->met == (hit.component.generation != 0) && any[i] == fired->met);
        met += fired->met;
    }
    assert_in_range(met, SHOTS / 10, SHOTS / 2);
}

static void shapes_find_what_single_queries_do(void **state)
{
    static range self;
    open_range(&self, state);
    ovl_bulk_overlap_def blasts = blasts_of(&self);
    assert_ok(ovl_overlap_shapes(self.world, &blasts, NULL));
    size_t overfull = 0;
    for (const shot *fired = self.shots; fired < self.shots + SHOTS; fired++) {
        ovl_query_filter filter = filter_of(fired);
        ovl_transform at = {widened(fired->start), {0, 0, fired->rotation[2], 1}, {1, 1, 1}};
        ovl_component found[2] = {{0}};
        size_t count;
        assert_ok(ovl_overlap_shape(self.world, &fired->blast, &at, &filter, found, COUNT_OF(found), &count));
        assert_int_equal(fired->caught_count, count);
        assert_memory_equal(fired->caught, found, sizeof found);
        overfull += count > COUNT_OF(found);
    }
    assert_true(overfull > 0);
}

static void the_first_bad_entry_refuses_them_all(void **state)
{
    static range self;
    open_range(&self, state);
    ovl_bulk_ray_def rays = rays_of(&self);
    ovl_bulk_overlap_def blasts = blasts_of(&self);
    self.shots[250].start[1] = NAN;
    self.shots[120].seen.frame = 6;
    size_t bad = 0;
    assert_refused(self.world, OVL_ERROR_NOT_REMEMBERED, ovl_cast_rays(self.world, &rays, &bad));
    assert_int_equal(bad, 120);
    assert_error_mentions(self.world, "ray 120: frame 6 is not remembered");
    self.shots[120].seen.frame = 0;
    assert_refused(self.world, OVL_ERROR_INVALID_NUMBER, ovl_overlap_shapes(self.world, &blasts, &bad));
    assert_int_equal(bad, 250);
    rays.goals = NULL;
    assert_refused(self.world, OVL_ERROR_INVALID_ARGUMENT, ovl_cast_rays(self.world, &rays, NULL));
    assert_refused(self.world, OVL_ERROR_INVALID_ARGUMENT, ovl_cast_rays(self.world, NULL, NULL));
    assert_int_equal(ovl_overlap_shapes(NULL, &blasts, NULL), OVL_ERROR_INVALID_ARGUMENT);
}

typedef struct reel {
    range *range;
    size_t size, casts;
    char bytes[1 << 17];
} reel;

static bool write_to_reel(void *context, const void *bytes, size_t size)
{
    reel *self = context;
    assert_true(size <= sizeof self->bytes - self->size);
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

static void check_cast(void *context, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    reel *self = context;
    const shot *fired = &self->range->shots[self->casts++];
    assert_true(def->goal.x == fired->goal[0] && def->filter->at->fraction == fired->seen.fraction);
    assert_int_equal(count, fired->met);
    assert_same_handle(hits->component, fired->target);
}

static void a_recording_asks_them_again(void **state)
{
    static range self;
    static reel tape = {.range = &self};
    open_range(&self, state);
    ovl_recording_def recording = ovl_default_recording_def();
    recording.write = write_to_reel;
    recording.context = &tape;
    assert_ok(ovl_start_recording(self.world, &recording));
    ovl_bulk_ray_def rays = rays_of(&self), no_rays = ovl_default_bulk_ray_def();
    ovl_bulk_overlap_def blasts = blasts_of(&self), no_blasts = ovl_default_bulk_overlap_def();
    assert_ok(ovl_cast_rays(self.world, &no_rays, NULL));
    assert_ok(ovl_overlap_shapes(self.world, &no_blasts, NULL));
    assert_ok(ovl_cast_rays(self.world, &rays, NULL));
    assert_ok(ovl_overlap_shapes(self.world, &blasts, NULL));
    assert_ok(ovl_stop_recording(self.world));

    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = tape.bytes;
    def.byte_count = tape.size;
    def.on_cast = check_cast;
    def.context = &tape;
    ovl_replay *replay;
    assert_ok(ovl_create_replay(&def, &replay));
    ovl_world *world = reopen_world(state, NULL);
    while (!ovl_replay_finished(replay))
        assert_ok(ovl_replay_frame(replay, world));
    ovl_destroy_replay(replay);
    assert_int_equal(tape.casts, SHOTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(rays_find_what_single_casts_do),
        WORLD_TEST(shapes_find_what_single_queries_do),
        WORLD_TEST(the_first_bad_entry_refuses_them_all),
        WORLD_TEST(a_recording_asks_them_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
