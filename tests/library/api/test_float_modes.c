// A host may flush subnormal numbers to zero, as one that is linked with -ffast-math does, or round another
// way. It gets the default mode's results all the same, and its own code runs in its own mode.
#include "crowd.h"
#include "tests/library/float_modes.h"
#include "tests/model/dice.h"
#include "tests/model/tape.h"

#include <float.h>
#include <pthread.h>

enum {
    WORLDS = 40,
    BODIES = 6,
    CALLS = 120
};

// It does no arithmetic of its own, so it asks the same in every mode.
typedef struct session {
    ovl_world *world;
    dice dice;
    ovl_geometry *geometry;
    ovl_component bodies[BODIES];
    tape answers, recording;
} session;

#define NOTE(s, value) write_to_tape(&(s)->answers, &(value), sizeof(value))

static double length(session *s)
{
    static const double tiny[] = {0, DBL_TRUE_MIN, 1e-310, DBL_MIN, 3e-160, 1e-155, 0x1p-140, 1e-40, 1e-20};
    static const double plain[] = {0.1, 0.3, 0.7, 1, 1.1, 1.9};
    return chance(&s->dice, 35) ? PICK(&s->dice, tiny) : PICK(&s->dice, plain);
}

static double number(session *s)
{
    double value = length(s);
    return chance(&s->dice, 50) ? value : -value;
}

static ovl_vec3 vector(session *s)
{
    ovl_vec3 v;
    v.x = number(s);
    v.y = number(s);
    v.z = number(s);
    return v;
}

static ovl_transform transform(session *s)
{
    ovl_transform t = ovl_identity();
    t.position = vector(s);
    ovl_vec3 angles = vector(s);
    t.rotation = ovl_quat_from_angles(angles.x, angles.y, angles.z);
    NOTE(s, t.rotation);
    if (chance(&s->dice, 30))
        t.scale = vector(s);
    return t;
}

static ovl_placed_shape placed_shape(session *s)
{
    ovl_placed_shape placed = {ovl_sphere(0), NULL, transform(s)};
    double size = length(s);
    placed.shape = chance(&s->dice, 50) ? ovl_sphere(size) : ovl_box(size, 0.3, size);
    placed.geometry = chance(&s->dice, 30) ? s->geometry : NULL;
    return placed;
}

static void note_contact(session *s, const ovl_contact *contact)
{
    write_to_tape(&s->answers, contact, offsetof(ovl_contact, penetrating) + 1);
    NOTE(s, contact->triangle);
}

static ovl_status make_geometry(session *s)
{
    static const float heights[] = {0.1F, 1e-40F, -1e-42F, 0.7F};
    ovl_vec3 points[5];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = vector(s);
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = points;
    def.point_count = COUNT_OF(points);
    if (chance(&s->dice, 40)) {
        def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
        def.number_type = OVL_FLOAT;
        def.heights = heights;
        def.columns = def.rows = 2;
    }
    ovl_release_geometry(s->geometry);
    assert_ok(ovl_create_geometry(&def, &s->geometry, NULL));
    ovl_geometry_info info = ovl_get_geometry_info(s->geometry);
    ovl_vec3 point = ovl_get_geometry_point(s->geometry, 1);
    NOTE(s, info.hash);
    NOTE(s, info.face_count);
    NOTE(s, point);
    return OVL_OK;
}

static ovl_status replace_body(session *s, ovl_component *body)
{
    ovl_placed_shape placed = placed_shape(s);
    ovl_component_def def = ovl_default_component_def();
    def.shape = placed.shape;
    def.geometry = placed.geometry;
    def.transform = placed.transform;
    def.bones = &placed.transform;
    def.bone_count = 1;
    if (chance(&s->dice, 40))
        assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    ovl_destroy_component(s->world, *body);
    return ovl_create_component(s->world, &def, body);
}

static ovl_status change(session *s)
{
    ovl_component *body = &PICK(&s->dice, s->bodies), other = PICK(&s->dice, s->bodies);
    ovl_move_def move = ovl_default_move_def();
    move.parts = OVL_ALL_PARTS;
    move.transform = transform(s);
    move.sweep = chance(&s->dice, 70);
    move.offset = chance(&s->dice, 50);
    ovl_bulk_move_def bulk = ovl_default_bulk_move_def();
    bulk.count = 1;
    bulk.components = body;
    bulk.rotations = &move.transform.rotation;
    switch (roll(&s->dice, 12)) {
    case 0:
        return replace_body(s, body);
    case 1:
        return ovl_move(s->world, *body, &move, NULL);
    case 2:
        return ovl_queue_move(s->world, *body, &move);
    case 3:
        return ovl_move_to(s->world, *body, move.transform.position);
    case 4:
        return ovl_queue_move_to(s->world, *body, move.transform.position);
    case 5:
        return ovl_queue_moves(s->world, &bulk, NULL);
    case 6:
        return ovl_attach(s->world, *body, other, 0, OVL_KEEP_WORLD);
    case 7:
        return ovl_detach(s->world, *body, OVL_KEEP_WORLD);
    case 8:
        assert_ok(ovl_pose_bones(s->world, *body, 0, 1, &move.transform, OVL_ALL_PARTS));
        return ovl_flip_bones(s->world, *body, false);
    case 9:
        assert_ok(ovl_begin_scope(s->world, *body, NULL));
        ovl_move(s->world, *body, &move, NULL);
        return ovl_end_scope(s->world, *body);
    case 10:
        return ovl_set_centimetres_per_unit(s->world, length(s));
    default:
        return ovl_set_component(s->world, *body, (ovl_shape[]){ovl_sphere(length(s))}, NULL);
    }
}

static ovl_status step(session *s)
{
    ovl_status status = ovl_step(s->world);
    ovl_events events = ovl_step_events(s->world);
    log_events(&s->answers, &events);
    return status;
}

static ovl_status ask(session *s)
{
    ovl_cast_def cast = ovl_default_cast_def();
    cast.start = placed_shape(s);
    cast.goal = vector(s);
    ovl_cast_hit hits[3] = {0};
    size_t counts[3] = {0};
    bool met[2];
    assert_ok(ovl_cast_nearest(s->world, &cast, &hits[0]));
    assert_ok(ovl_cast_nearest_batch(s->world, &cast, 1, &hits[1], NULL));
    assert_ok(ovl_cast_all(s->world, &cast, &hits[2], 1, &counts[0]));
    assert_ok(ovl_cast_any(s->world, &cast, &met[0]));
    assert_ok(ovl_cast_any_batch(s->world, &cast, 1, &met[1], NULL));
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        note_contact(s, &hits[i].contact);

    ovl_near_def near = {sizeof near, cast.start, 1, NULL};
    ovl_near_hit nearest = {0};
    ovl_gap gap = {0};
    ovl_placed_shape other = placed_shape(s);
    assert_ok(ovl_overlap_placed(s->world, &cast.start, NULL, NULL, 0, &counts[1]));
    assert_ok(ovl_find_near(s->world, &near, &nearest, 1, &counts[2]));
    ovl_status status = ovl_measure_gap(&cast.start, &other, &gap);
    NOTE(s, counts);
    NOTE(s, met);
    NOTE(s, nearest.gap);
    NOTE(s, gap);

    ovl_component body = PICK(&s->dice, s->bodies);
    ovl_transform places[2] = {transform_of(s->world, body, OVL_POSE)};
    assert_ok(ovl_get_socket(s->world, body, 0, &places[1]));
    NOTE(s, places);
    return status;
}

static ovl_status save_and_load(session *s)
{
    tape save = {0};
    assert_ok(ovl_write_world(s->world, write_to_tape, &save));
    write_to_tape(&s->answers, save.bytes, save.size);
    ovl_status status = ovl_load_world(s->world, save.bytes, save.size);
    free(save.bytes);
    return status;
}

static void replay(session *s)
{
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = s->recording.bytes;
    def.byte_count = s->recording.size;
    ovl_replay *playing;
    uint64_t hash = ovl_state_hash(s->world);
    assert_ok(ovl_create_replay(&def, &playing));
    while (!ovl_replay_finished(playing))
        assert_ok(ovl_replay_frame(playing, s->world));
    assert_int_equal(ovl_state_hash(s->world), hash);
    ovl_destroy_replay(playing);
}

// All that a world of random calls gives, with its recording last.
static tape answers_in(ovl_float_mode mode, uint64_t seed)
{
    static ovl_status (*const calls[])(session *) = {change, change, change, change,        change,
                                                     step,   ask,    ask,    make_geometry, save_and_load};
    ovl_set_float_mode(mode);
    session s = {.dice = {.state = scramble(seed)}};
    ovl_recording_def recording = ovl_default_recording_def();
    recording.write = write_to_tape;
    recording.context = &s.recording;
    assert_ok(ovl_create_world(NULL, &s.world));
    assert_ok(ovl_start_recording(s.world, &recording));
    make_geometry(&s);
    for (size_t i = 0; i < BODIES; i++)
        assert_ok(replace_body(&s, &s.bodies[i]));
    for (int i = 0; i < CALLS; i++) {
        uint64_t results[2] = {PICK(&s.dice, calls)(&s)};
        results[1] = ovl_state_hash(s.world);
        NOTE(&s, results);
        assert_int_equal(ovl_get_float_mode(), mode);
    }
    assert_ok(ovl_validate(s.world));
    assert_ok(ovl_stop_recording(s.world));
    replay(&s);
    ovl_destroy_world(s.world);
    ovl_release_geometry(s.geometry);
    ovl_set_float_mode(0);
    write_to_tape(&s.answers, s.recording.bytes, s.recording.size);
    free(s.recording.bytes);
    return s.answers;
}

static int leave_mode(void **state)
{
    ovl_set_float_mode(0);
    return close_world(state);
}

#define MODE_TEST(name) cmocka_unit_test_setup_teardown(name, open_world, leave_mode)

static void every_call_gives_the_default_modes_results(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        tape expected = answers_in(0, seed);
        for (size_t i = 0; i < COUNT_OF(other_modes); i++) {
            tape actual = answers_in(other_modes[i], seed);
            assert_true(actual.size == expected.size &&
                        memcmp(actual.bytes, expected.bytes, actual.size) == 0);
            free(actual.bytes);
        }
        free(expected.bytes);
    }
}

typedef struct witness {
    ovl_float_mode expected;
    int calls, wrong;
    ovl_component stray;
} witness;

static void testify(witness *self)
{
    self->calls++;
    self->wrong += ovl_get_float_mode() != self->expected || computes_by_default();
}

static void in_handler(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)event;
    (void)contact;
    witness *self = context;
    testify(self);
    ovl_move_to(world, self->stray, ovl_vec(100, 0, 0));
    testify(self);
}

static void in_hook(void *context, ovl_world *world, ovl_actor actor)
{
    (void)actor;
    in_handler(context, world, NULL, NULL);
}

static bool in_should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)world;
    (void)actor;
    testify(context);
    return sync;
}

static void handlers_and_hooks_run_in_the_hosts_mode(void **state)
{
    for (size_t i = 0; i < COUNT_OF(other_modes); i++) {
        ovl_world *world = reopen_world(state, NULL);
        witness heard = {other_modes[i], .stray = add_box(world, 's', 100)};
        ovl_replicate_def def = ovl_default_replicate_def();
        def.parent = add_box(world, 'p', 0);
        ovl_actor child = actor_of(world, add_box(world, 'c', 10));
        assert_ok(
            ovl_set_callbacks(world, &(ovl_callbacks){sizeof(ovl_callbacks), 1U << OVL_EVENT_BEGIN, &heard,
                                                      in_handler, in_hook, in_hook, in_should_sync}));
        ovl_set_float_mode(heard.expected);
        assert_ok(ovl_replicate(world, child, &def));
        testify(&heard);
        ovl_set_float_mode(0);
        assert_int_equal(heard.calls, 10);
        assert_int_equal(heard.wrong, 0);
    }
}

typedef struct job_system {
    witness caller, worker;
    ovl_task *task;
    void *job;
    uint32_t count;
} job_system;

static void *work(void *context)
{
    job_system *self = context;
    ovl_set_float_mode(self->worker.expected);
    for (uint32_t i = 0; i < self->count; i++) {
        self->task(self->job, i);
        testify(&self->worker);
    }
    return NULL;
}

static void run_on_a_thread(void *context, ovl_task *task, void *job, uint32_t count)
{
    job_system *self = context;
    testify(&self->caller);
    self->task = task;
    self->job = job;
    self->count = count;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, self), 0);
    pthread_join(thread, NULL);
}

// The crowd's own arithmetic is done in the default mode, and its steps in `mode`.
static uint64_t hash_of_crowd(void **state, ovl_float_mode mode, uint32_t threads, job_system *jobs)
{
    static crowd people;
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = 16;
    def.scheduler.parallel_for = jobs ? run_on_a_thread : NULL;
    def.scheduler.context = jobs;
    ovl_world *world = reopen_world(state, &def);
    gather_crowd(world, &people);
    for (int frame = 0; frame < 3; frame++) {
        stir_crowd(world, &people);
        if (jobs)
            jobs->caller = (witness){.expected = mode};
        ovl_set_float_mode(mode);
        assert_ok(ovl_step(world));
        ovl_set_float_mode(0);
        assert_true(!jobs || (jobs->caller.calls > 0 && jobs->caller.wrong == 0));
    }
    return ovl_state_hash(world);
}

static void a_step_is_the_same_on_the_worlds_team_and_on_a_hosts_scheduler(void **state)
{
    static job_system jobs;
    uint64_t expected = hash_of_crowd(state, 0, 1, NULL);
    for (size_t i = 0; i < COUNT_OF(other_modes); i++) {
        jobs.worker = (witness){.expected = other_modes[(i + 1) % COUNT_OF(other_modes)]};
        assert_int_equal(hash_of_crowd(state, other_modes[i], 3, NULL), expected);
        assert_int_equal(hash_of_crowd(state, other_modes[i], 3, &jobs), expected);
        assert_true(jobs.worker.calls > 0 && jobs.worker.wrong == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODE_TEST(every_call_gives_the_default_modes_results),
        MODE_TEST(handlers_and_hooks_run_in_the_hosts_mode),
        MODE_TEST(a_step_is_the_same_on_the_worlds_team_and_on_a_hosts_scheduler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
