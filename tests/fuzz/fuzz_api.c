// Sequences of API calls. The first byte chooses between two kinds:
// - a random world that the input steers, compared with the model call by call;
// - calls with any arguments at all, where the engine must stay valid and a refusal must change nothing.
#include "any_arguments.h"
#include "finite_characters.h"
#include "tests/model/trial.h"

#include <stdlib.h>

enum {
    CALLS_PER_TURN = 24
};

static void insist(const session *s, bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s (last error: %s)\n", what, ovl_last_error(s->world));
        abort();
    }
}

// It takes the place of one that components and the snapshot may still hold.
static ovl_status fuzz_geometry(session *s)
{
    ovl_vec3 points[2 * ARRAY];
    uint32_t corners[3 * ARRAY];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = vector(s);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = enumerator(s, COUNT_OF(points));
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = (ovl_geometry_kind)enumerator(s, OVL_GEOMETRY_HEIGHT_FIELD + 1);
    def.number_type = (ovl_number_type)enumerator(s, OVL_FLOAT + 1);
    def.index_type = (ovl_index_type)enumerator(s, OVL_UINT16 + 1);
    def.heights = def.points = or_null(s, points);
    def.point_count = COUNT_OF(points) - roll(&s->dice, COUNT_OF(points) + 1);
    def.triangles = or_null(s, corners);
    def.triangle_count = roll(&s->dice, ARRAY + 1);
    def.columns = roll(&s->dice, ARRAY + 1);
    def.rows = roll(&s->dice, ARRAY + 1);
    def.cell_x = number(s);
    ovl_geometry **made = &PICK(&s->dice, s->geometries);
    ovl_release_geometry(*made);
    *made = NULL;
    return ovl_create_geometry(definition(s, &def), made, NULL);
}

static ovl_status fuzz_create(session *s)
{
    arrays a = fill_arrays(s);
    ovl_component_def def = ovl_default_component_def();
    if (flag(s))
        def.actor = actor(s);
    if (flag(s)) {
        def.parent = component(s);
        def.socket = socket_index(s);
    }
    def.unattached = rarely(s);
    def.kinematic = flag(s);
    def.transform = transform(s);
    def.shape = shape(s);
    def.filter = filter(s);
    def.bone_count = rarely(s) ? OVL_MAX_BONES + 1 : (uint32_t)a.count;
    def.bones = or_null(s, a.transforms);
    def.geometry = geometry(s);
    def.ignores = or_null(s, a.actors);
    def.ignore_count = roll(&s->dice, a.count + 1);
    ovl_component *created = or_null(s, &PICK(&s->dice, s->components));
    return ovl_create_component(s->world, definition(s, &def), created);
}

static ovl_status fuzz_actor(session *s)
{
    ovl_actor subject = actor(s);
    ovl_actor_def def = ovl_default_actor_def();
    switch (roll(&s->dice, 5)) {
    case 0:
        def.playing = flag(s);
        def.self_overlap = flag(s);
        ovl_actor *created = or_null(s, &PICK(&s->dice, s->actors));
        return ovl_create_actor(s->world, definition(s, &def), created);
    case 1:
        return ovl_play(s->world, subject, (ovl_play_mode)enumerator(s, OVL_PLAY_QUEUED + 1));
    case 2:
        return ovl_set_actor_collision(s->world, subject, flag(s));
    case 3:
        return ovl_set_actor_sync(s->world, subject, flag(s));
    default:
        return ovl_destroy_actor(s->world, subject);
    }
}

static ovl_status fuzz_set(session *s)
{
    ovl_component subject = component(s);
    ovl_shape new_shape = shape(s);
    ovl_filter new_filter = filter(s);
    size_t way = roll(&s->dice, 6);
    if (way < 4)
        return ovl_set_component(s->world, subject, way & 1U ? &new_shape : NULL,
                                 way & 2U ? &new_filter : NULL);
    return way == 4 ? ovl_set_kinematic(s->world, subject, flag(s))
                    : ovl_destroy_component(s->world, subject);
}

static ovl_status fuzz_change(session *s)
{
    ovl_component subject = component(s);
    arrays a = fill_arrays(s);
    ovl_shape new_shape = shape(s);
    ovl_change_def def = ovl_default_change_def();
    def.shape = flag(s) ? &new_shape : NULL;
    def.geometry = geometry(s);
    def.set_ignores = flag(s);
    def.ignores = or_null(s, a.actors);
    def.ignore_count = rarely(s) ? OVL_MAX_IGNORES + 1 : a.count;
    return ovl_change_component(s->world, subject, definition(s, &def));
}

static ovl_status fuzz_move(session *s)
{
    ovl_component subject = component(s);
    arrays a = fill_arrays(s);
    ovl_move_def def = ovl_default_move_def();
    def.parts = enumerator(s, OVL_ALL_PARTS + 1);
    def.transform = transform(s);
    def.offset = flag(s);
    def.relative = flag(s);
    def.sweep = flag(s);
    def.teleport = flag(s);
    def.ignore = or_null(s, a.actors);
    def.ignore_count = a.count;
    ovl_hit hit;
    const ovl_move_def *given = definition(s, &def);
    return flag(s) ? ovl_move(s->world, subject, given, or_null(s, &hit))
                   : ovl_queue_move(s->world, subject, given);
}

// With OVL_FLOAT, the halves of the doubles are read as floats: any bits will do.
// Every array is the same transforms, whose numbers are of all sorts.
static ovl_status fuzz_whole_arrays(session *s, arrays *a)
{
    ovl_number_type type = (ovl_number_type)enumerator(s, OVL_FLOAT + 1);
    size_t stride = flag(s) ? sizeof(ovl_transform) : roll(&s->dice, sizeof(ovl_transform));
    const void *positions = or_null(s, &a->transforms->position),
               *rotations = flag(s) ? &a->transforms->rotation : NULL;
    ovl_component_def shared = ovl_default_component_def();
    shared.shape = shape(s);
    ovl_component made[ARRAY];
    ovl_bulk_component_def creation = {sizeof creation,
                                       type,
                                       a->count,
                                       definition(s, &shared),
                                       positions,
                                       rotations,
                                       .position_stride = stride,
                                       .components = made};
    creation.sizes = flag(s) ? &a->transforms->scale : NULL;
    ovl_bulk_pose_def poses = {sizeof poses,    type,      a->count,  a->components,
                               .bone_count = 1, positions, rotations, stride};
    poses.first_bone = enumerator(s, ARRAY);
    ovl_bulk_transform_def read = {
        sizeof read, type, a->count, a->components, .kind = OVL_POSE, .scales = a->transforms};
    ovl_bulk_link_def links = {sizeof links, ARRAY / 2, .components = made};
    switch (roll(&s->dice, 4)) {
    case 0:
        return ovl_create_components(s->world, definition(s, &creation), NULL);
    case 1:
        return ovl_destroy_components(s->world, or_null(s, a->components), a->count, 0, NULL);
    case 2:
        return ovl_queue_poses(s->world, definition(s, &poses), NULL);
    default:
        ovl_get_links(s->world, definition(s, &links), or_null(s, &stride));
        return ovl_get_transforms(s->world, definition(s, &read), NULL);
    }
}

static ovl_status fuzz_bulk_move(session *s)
{
    arrays a = fill_arrays(s);
    if (flag(s))
        return fuzz_whole_arrays(s, &a);
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    def.number_type = (ovl_number_type)enumerator(s, OVL_FLOAT + 1);
    def.count = a.count;
    def.components = or_null(s, a.components);
    def.positions = or_null(s, &a.transforms[0].position);
    def.position_stride = flag(s) ? sizeof(ovl_transform) : roll(&s->dice, sizeof(ovl_transform));
    def.rotations = flag(s) ? &a.transforms[0].rotation : NULL;
    def.rotation_stride = sizeof(ovl_transform);
    def.relative = flag(s);
    def.sweep = flag(s);
    size_t bad_entry = 0;
    ovl_status status = ovl_queue_moves(s->world, definition(s, &def), &bad_entry);
    insist(s, status != OVL_ERROR_STALE_HANDLE || !ovl_component_exists(s->world, a.components[bad_entry]),
           "the wrong entry was blamed");
    return status;
}

// Few other calls make a capsule that blocks, as a character must be to meet anything.
static ovl_status fuzz_capsule(session *s)
{
    ovl_component subject = component(s);
    ovl_shape capsule = {OVL_SHAPE_CAPSULE, vector(s)};
    ovl_filter blocking = ovl_default_filter();
    ovl_apply_profile(&blocking, OVL_PROFILE_BLOCK_ALL);
    return ovl_set_component(s->world, subject, &capsule, &blocking);
}

static ovl_status fuzz_character(session *s)
{
    ovl_component subject = component(s);
    ovl_character_def def = ovl_default_character_def();
    double *settings[] = {&def.step_height, &def.slope, &def.gravity, &def.fall_speed};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        *settings[i] = flag(s) ? number(s) : OVL_UNCHANGED;
    return ovl_set_character(s->world, subject, definition(s, &def));
}

static ovl_status fuzz_walk(session *s)
{
    ovl_component subject = component(s);
    ovl_walk_def def = walk_def(s);
    const ovl_walk_def *given = definition(s, &def);
    return (flag(s) ? ovl_walk : ovl_queue_walk)(s->world, subject, given);
}

static ovl_status fuzz_bulk_walk(session *s)
{
    ovl_component walkers[ARRAY];
    ovl_walk_def walks[ARRAY] = {{0}};
    ovl_bulk_walk_def def = ovl_default_bulk_walk_def();
    def.number_type = (ovl_number_type)enumerator(s, OVL_FLOAT + 1);
    def.count = roll(&s->dice, ARRAY + 1);
    def.seconds = number(s);
    for (size_t i = 0; i < def.count; i++) {
        walkers[i] = component(s);
        walks[i] = walk_def(s);
    }
    def.components = or_null(s, walkers);
    def.velocities = or_null(s, &walks->velocity);
    def.jumps = or_null(s, &walks->jump);
    def.rises = or_null(s, &walks->rise);
    def.half_heights = or_null(s, &walks->half_height);
    def.velocity_stride = flag(s) ? sizeof *walks : roll(&s->dice, sizeof *walks);
    def.jump_stride = def.rise_stride = def.half_height_stride = sizeof *walks;
    return ovl_queue_walks(s->world, definition(s, &def), or_null(s, &(size_t){0}));
}

static ovl_status fuzz_update(session *s)
{
    ovl_component subject = component(s);
    arrays a = fill_arrays(s);
    ovl_hit touches[ARRAY];
    for (size_t i = 0; i < a.count; i++)
        touches[i] = (ovl_hit){a.components[i], 0, {.time = number(s), .normal = a.transforms[i].position}};
    ovl_update_def def = ovl_default_update_def();
    def.notify = flag(s);
    def.use_overlaps = flag(s);
    def.touches = or_null(s, touches);
    def.touch_count = roll(&s->dice, a.count + 1);
    def.overlaps = or_null(s, a.components);
    def.overlap_count = a.count;
    return ovl_update(s->world, subject, definition(s, &def));
}

static ovl_status fuzz_scope(session *s)
{
    ovl_component subject = component(s);
    ovl_scope_def def = ovl_default_scope_def();
    def.deferred = flag(s);
    def.require_events = flag(s);
    size_t way = roll(&s->dice, 4);
    if (way == 0)
        return ovl_begin_scope(s->world, subject, definition(s, &def));
    return way == 1 ? ovl_revert_scope(s->world, subject) : ovl_end_scope(s->world, subject);
}

static ovl_status fuzz_attach(session *s)
{
    ovl_component subject = component(s);
    ovl_component parent = component(s);
    int32_t socket = socket_index(s);
    ovl_attach_rule rule = (ovl_attach_rule)enumerator(s, OVL_SNAP + 1);
    return flag(s) ? ovl_detach(s->world, subject, rule)
                   : ovl_attach(s->world, subject, parent, socket, rule);
}

static ovl_status fuzz_bones(session *s)
{
    ovl_component subject = component(s);
    if (flag(s))
        return flag(s) ? ovl_queue_flip(s->world, subject) : ovl_flip_bones(s->world, subject, flag(s));
    arrays a = fill_arrays(s);
    uint32_t first = enumerator(s, ARRAY);
    uint32_t parts = enumerator(s, OVL_ALL_PARTS + 1);
    return ovl_pose_bones(s->world, subject, first, (uint32_t)a.count, or_null(s, a.transforms), parts);
}

static ovl_status fuzz_replicate(session *s)
{
    ovl_actor subject = actor(s);
    ovl_replicate_def def = ovl_default_replicate_def();
    def.socket = socket_index(s);
    if (flag(s))
        def.parent = component(s);
    if (flag(s))
        def.parent_actor = actor(s);
    def.transform = transform(s);
    return ovl_replicate(s->world, subject, definition(s, &def));
}

static void fuzz_placed_queries(session *s, const ovl_query_filter *filter)
{
    ovl_cast_def cast = ovl_default_cast_def();
    cast.entering = flag(s);
    cast.start = placed_shape(s);
    cast.goal = vector(s);
    cast.filter = filter;
    ovl_cast_hit hits[ARRAY];
    size_t count;
    bool met;
    ovl_cast_all(s->world, definition(s, &cast), hits, ARRAY, &count);
    ovl_cast_any_batch(s->world, &cast, 1, or_null(s, &met), NULL);
    ovl_cast_nearest(s->world, &cast, hits);

    ovl_near_def near = {sizeof near, placed_shape(s), 0, filter};
    near.within = number(s);
    ovl_near_hit nearby[ARRAY];
    ovl_find_near(s->world, definition(s, &near), nearby, ARRAY, &count);
    ovl_overlap_placed(s->world, or_null(s, &near.asking), filter, NULL, 0, &count);
    ovl_measure_gap(&cast.start, &near.asking, or_null(s, &nearby[0].gap));
    ovl_cast_against(&cast, or_null(s, &near.asking), hits, ARRAY, &count);

    ovl_bulk_ray_def rays = {sizeof rays,
                             OVL_DOUBLE,
                             1,
                             &cast.start.transform.position,
                             or_null(s, &cast.goal),
                             .views.filter = filter,
                             .hits = hits};
    ovl_cast_rays(s->world, definition(s, &rays), NULL);
    ovl_bulk_overlap_def shapes = {
        sizeof shapes,           OVL_DOUBLE, 1, near.asking, .positions = &cast.goal, .views.filter = filter,
        .counts = &(uint32_t){0}};
    ovl_overlap_shapes(s->world, definition(s, &shapes), NULL);
}

static void fuzz_queries(session *s)
{
    arrays a = fill_arrays(s);
    ovl_query_filter def = ovl_default_query_filter();
    def.trace_channel = enumerator(s, OVL_CHANNEL_COUNT);
    def.least_response = (ovl_response)enumerator(s, OVL_BLOCK + 1);
    def.ignore = or_null(s, a.actors);
    def.ignore_count = a.count;
    if (flag(s))
        def.blockers_of = component(s);
    ovl_instant at = {(int64_t)((uint64_t)ovl_frame(s->world) - roll(&s->dice, 4)), 0};
    at.fraction = rarely(s) ? number(s) : 0.5 * flag(s);
    def.at = flag(s) ? &at : NULL;
    def.each_triangle = flag(s);
    ovl_shape probe = shape(s);
    ovl_transform start = transform(s);
    ovl_vec3 goal = vector(s);
    ovl_hit hits[ARRAY];
    size_t count;
    const ovl_query_filter *given = definition(s, &def);
    size_t *counted = or_null(s, &count);
    ovl_overlap_shape(s->world, or_null(s, &probe), &start, given, a.components, a.count, counted);
    ovl_cast_shape(s->world, &probe, or_null(s, &start), goal, given, hits, a.count, counted);
    ovl_cast_ray(s->world, start.position, goal, given, or_null(s, hits), a.count, counted);
    fuzz_placed_queries(s, given);
}

static ovl_status fuzz_read(session *s)
{
    ovl_component subject = component(s);
    ovl_actor owner = actor(s);
    ovl_transform_kind kind = (ovl_transform_kind)enumerator(s, OVL_BODY + 1);
    int32_t socket = socket_index(s);
    ovl_transform read;
    ovl_component_info info;
    ovl_actor_info actor_info;
    ovl_component list[ARRAY];
    size_t count;
    size_t *counted = or_null(s, &count);
    ovl_get_transform(s->world, subject, kind, or_null(s, &read));
    ovl_get_socket(s->world, subject, socket, or_null(s, &read));
    ovl_read_component(s->world, subject, &info, roll(&s->dice, sizeof info));
    ovl_read_character(s->world, subject, or_null(s, &(ovl_character_info){0}), sizeof(ovl_character_info));
    ovl_get_actor(s->world, owner, or_null(s, &actor_info));
    ovl_get_overlaps(s->world, subject, or_null(s, list), ARRAY, counted);
    ovl_get_children(s->world, subject, or_null(s, list), ARRAY, counted);
    ovl_get_actor_components(s->world, owner, or_null(s, list), ARRAY, counted);
    ovl_get_ignores(s->world, subject, or_null(s, (ovl_actor[ARRAY]){0}), ARRAY, counted);
    ovl_get_components(s->world, or_null(s, list), ARRAY, counted);
    ovl_linked(s->world, subject, component(s));
    ovl_actors_linked(s->world, owner, actor(s));
    fuzz_queries(s);
    return OVL_OK;
}

static ovl_status fuzz_world(session *s)
{
    switch (roll(&s->dice, 12)) {
    case 0:
        return ovl_save(s->world, or_null(s, s->snapshot));
    case 1:
        return ovl_restore(s->world, or_null(s, s->snapshot));
    case 2:
        return ovl_set_threads(s->world, enumerator(s, 6));
    case 3:
        return ovl_set_frame(s->world, flag(s) ? INT64_MAX : INT64_MIN);
    case 4:
        return flag(s) ? ovl_clear_pending_events(s->world) : ovl_set_pull_back(s->world, flag(s));
    case 5:
        return ovl_set_centimetres_per_unit(s->world, number(s));
    case 10:
        return ovl_set_history(s->world, enumerator(s, 5));
    case 11:
        return ovl_set_max_links(s->world, roll(&s->dice, 8));
    default:
        return ovl_step(s->world);
    }
}

static void make_a_call(session *s)
{
    static ovl_status (*const calls[])(session *) = {
        fuzz_create,   fuzz_create, fuzz_actor,   fuzz_set,       fuzz_move,      fuzz_move, fuzz_bulk_move,
        fuzz_update,   fuzz_scope,  fuzz_attach,  fuzz_bones,     fuzz_replicate, fuzz_read, fuzz_world,
        fuzz_geometry, fuzz_change, fuzz_capsule, fuzz_character, fuzz_walk,      fuzz_walk, fuzz_bulk_walk};
    uint64_t hash = ovl_state_hash(s->world);
    size_t pending = ovl_pending_events(s->world).count;
    ovl_status status = PICK(&s->dice, calls)(s);
    insist(s, status <= OVL_ERROR_UNSUPPORTED, "a call failed in a way that its arguments cannot excuse");
    insist(s,
           status == OVL_OK || (status == OVL_ERROR_LIMIT && ovl_was_carried_out(s->world)) ||
               (ovl_state_hash(s->world) == hash && ovl_pending_events(s->world).count == pending),
           "a refused call had an effect");
}

static void meddle(session *s)
{
    while (s->calls_left > 0 && roll(&s->dice, 4) == 3) {
        s->calls_left--;
        make_a_call(s);
    }
}

static void handle(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    bool met = event->kind == OVL_EVENT_HIT || (event->flags & OVL_EVENT_SWEPT);
    insist(context, met == (contact != NULL), "a contact is missing or extra");
    meddle(context);
}

static void hook(void *context, ovl_world *world, ovl_actor subject)
{
    insist(context, ovl_actor_exists(world, subject), "a hook was called for a destroyed actor");
    meddle(context);
}

static void run_backwards(void *context, ovl_task *task, void *job, uint32_t count)
{
    (void)context;
    while (count > 0)
        task(job, --count);
}

static void make_any_calls(const uint8_t *data, size_t size)
{
    session s = {.dice = {.bytes = data, .bytes_left = size}};
    ovl_world_def def = ovl_default_world_def();
    def.threads = enumerator(&s, 3) + 1;
    def.simd = (ovl_simd)enumerator(&s, OVL_SIMD_NEON + 2);
    def.parallel_grain = enumerator(&s, 3);
    def.max_cascade_depth = enumerator(&s, 8);
    def.max_cascade_notifications = enumerator(&s, 256);
    def.max_links = size % 4 == 0 ? 1 + size / 4 % 5 : 0;
    def.scheduler.parallel_for = run_backwards;
    if (ovl_create_world(&def, &s.world) != OVL_OK)
        return;
    ovl_callbacks callbacks = {sizeof callbacks, UINT32_MAX, &s, handle, hook, hook, NULL};
    ovl_set_callbacks(s.world, definition(&s, &callbacks));
    insist(&s, ovl_create_snapshot(NULL, &s.snapshot) == OVL_OK, "cannot create a snapshot");
    while (s.dice.bytes_left > 0) {
        s.calls_left = CALLS_PER_TURN;
        make_a_call(&s);
        insist(&s, ovl_validate(s.world) == OVL_OK, "the world is not valid");
        for (size_t i = 0; i < HANDLES; i++)
            insist(&s, has_finite_state(s.world, s.components[i]), "a character's state is not finite");
    }
    ovl_destroy_snapshot(s.snapshot);
    ovl_destroy_world(s.world);
    for (size_t i = 0; i < ARRAY; i++)
        ovl_release_geometry(s.geometries[i]);
}

static void follow_the_model(const uint8_t *data, size_t size, style_kind kind)
{
    trial t;
    tally total = {0};
    trial_options options = {
        .seed = size, .bytes = data, .byte_count = size, .style = &styles[kind], .report = stderr};
    if (!run_trial(&t, &options, &total)) {
        for (size_t i = 0; i < t.script.turns.count; i++)
            print_turn(stderr, &t.script, i);
        abort();
    }
    close_trial(&t);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 1 && data[0] % 2)
        follow_the_model(data + 1, size - 1, data[0] % 4 == 1 ? STYLE_TINY : STYLE_BRAWL);
    else if (size > 1)
        make_any_calls(data + 1, size - 1);
    return 0;
}
