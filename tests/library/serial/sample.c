#include "tests/library/serial/sample.h"

#define DO(call) (self->refusals += (call) != OVL_OK)

const char *sample_name(void *context, uint64_t user_data, bool is_actor)
{
    static const char *const names[SAMPLE_FIRST_WALKER] = {NULL,    "ground", "rock", "ramp", "zone",
                                                           "rider", "arm",    "cart", "spark"};
    (void)context;
    (void)is_actor;
    return user_data < SAMPLE_FIRST_WALKER ? names[user_data] : NULL;
}

static ovl_actor actor_of(const sample *self, int thing)
{
    ovl_component_info info = {0};
    ovl_get_component(self->world, self->things[thing], &info);
    return info.actor;
}

static ovl_component_def def_at(int thing, ovl_shape shape, double x, double y, double z)
{
    ovl_component_def def = ovl_default_component_def();
    def.user_data = (uint64_t)thing;
    def.shape = shape;
    def.transform.position = ovl_vec(x, y, z);
    return def;
}

static void add(sample *self, ovl_component_def def)
{
    DO(ovl_create_component(self->world, &def, &self->things[def.user_data]));
}

static ovl_geometry *make_geometry(sample *self, ovl_geometry_kind kind)
{
    static const double points[][3] = {{-20, -20, 0}, {20.1, -20, 0}, {0, 30, 0}, {0, 0, 45}, {0, 0, 1}};
    static const uint32_t triangles[] = {0, 1, 3, 1, 2, 3};
    static const float heights[] = {0, 1, 0, 2, 0, 1};
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = kind;
    def.number_type = kind == OVL_GEOMETRY_HEIGHT_FIELD ? OVL_FLOAT : OVL_DOUBLE;
    def.points = points;
    def.point_count = 5;
    def.triangles = triangles;
    def.triangle_count = 2;
    def.heights = heights;
    def.columns = 3;
    def.rows = 2;
    def.cell_x = 300;
    def.cell_y = 400;
    ovl_geometry *made = NULL;
    DO(ovl_create_geometry(&def, &made, NULL));
    return made;
}

static void add_scenery(sample *self, int thing, ovl_geometry_kind kind, double x, double y, double z)
{
    ovl_component_def def = def_at(thing, (ovl_shape){0}, x, y, z);
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    def.geometry = make_geometry(self, kind);
    add(self, def);
    ovl_release_geometry(def.geometry);
}

// A walker that enters the zone leaves a spark, which lasts until the next one does.
static void handle(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    sample *self = context;
    (void)contact;
    if (event->kind != OVL_EVENT_BEGIN || event->self.user_data != SAMPLE_ZONE ||
        event->other.user_data < SAMPLE_FIRST_WALKER)
        return;
    ovl_cast_def sight = ovl_default_cast_def();
    sight.goal = ovl_vec(300, 0, 20);
    DO(ovl_cast_any(world, &sight, &(bool){false}));
    if (ovl_component_exists(world, self->things[SAMPLE_SPARK]))
        DO(ovl_destroy_actor(world, actor_of(self, SAMPLE_SPARK)));
    add(self, def_at(SAMPLE_SPARK, ovl_sphere(5), 60, 0, 30));
}

static void hook(void *context, ovl_world *world, ovl_actor actor)
{
    sample *self = context;
    DO(ovl_set_actor_collision(world, actor, ovl_frame(world) % 4 != 1));
}

static bool should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)context;
    (void)actor;
    return sync != (ovl_frame(world) % 3 == 0);
}

static void add_rider(sample *self)
{
    ovl_transform bones[] = {ovl_identity(), ovl_identity()};
    bones[1].position = ovl_vec(15, 0, 0.1);
    ovl_actor_def actor = ovl_default_actor_def();
    actor.user_data = SAMPLE_RIDER;
    actor.self_overlap = false;
    ovl_component_def def = def_at(SAMPLE_RIDER, ovl_capsule(10, 25), 40, 10, 40);
    DO(ovl_create_actor(self->world, &actor, &def.actor));
    def.bones = bones;
    def.bone_count = 2;
    add(self, def);

    def = def_at(SAMPLE_ARM, ovl_box(8, 2, 2), 5, 0, 0);
    def.actor = actor_of(self, SAMPLE_RIDER);
    def.socket = 1;
    def.kinematic = true;
    def.transform.rotation = ovl_quat_from_angles(10, 20, 30);
    def.transform.scale = ovl_vec(1, -2, 1);
    add(self, def);
}

static ovl_move_def sweep_to(double x, double y, double z)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = ovl_vec(x, y, z);
    def.sweep = true;
    return def;
}

void open_sample(sample *self, const ovl_world_def *def)
{
    *self = (sample){0};
    DO(ovl_create_world(def, &self->world));
    DO(ovl_create_snapshot(NULL, &self->snapshot));
    ovl_world *world = self->world;
    DO(ovl_set_centimetres_per_unit(world, 2.5));
    add_scenery(self, SAMPLE_GROUND, OVL_GEOMETRY_HEIGHT_FIELD, -200, -200, 0);
    add_scenery(self, SAMPLE_ROCK, OVL_GEOMETRY_HULL, 200, 0, 0);
    add_scenery(self, SAMPLE_RAMP, OVL_GEOMETRY_MESH, 200, 60, 0);
    add(self, def_at(SAMPLE_SPARK, ovl_sphere(5), 60, 0, 30));
    add(self, def_at(SAMPLE_ZONE, ovl_box(30, 100, 50), 60, 0, 30));
    add(self, def_at(SAMPLE_CART, ovl_box(20, 20, 5), 50, -50, 20));
    add_rider(self);
    ovl_actor cart = actor_of(self, SAMPLE_CART);
    for (int i = 0; i < SAMPLE_WALKERS; i++) {
        ovl_component_def walker =
            def_at(SAMPLE_FIRST_WALKER + i, ovl_sphere(10), -10.0 * i, 20.0 * i - 60, 20);
        ovl_apply_profile(&walker.filter, OVL_PROFILE_PAWN);
        walker.ignores = &cart;
        walker.ignore_count = (size_t)i % 2;
        add(self, walker);
    }
    DO(ovl_destroy_component(world, self->things[SAMPLE_SPARK]));

    ovl_component *walkers = &self->things[SAMPLE_FIRST_WALKER];
    ovl_move_def move = sweep_to(300, 0, 20);
    DO(ovl_begin_scope(world, walkers[0], NULL));
    DO(ovl_move(world, walkers[0], &move, NULL));
    move.ignore = &cart;
    move.ignore_count = 1;
    move.parts = OVL_ALL_PARTS;
    DO(ovl_queue_move(world, walkers[1], &move));
    DO(ovl_move_to(world, self->things[SAMPLE_RIDER], ovl_vec(45, 0, 40)));
    ovl_update_def trusting = ovl_default_update_def();
    trusting.use_overlaps = true;
    DO(ovl_update(world, self->things[SAMPLE_CART], &trusting));
}

static void walk(sample *self, int frame)
{
    float goals[SAMPLE_WALKERS][7] = {{0}};
    for (int i = 0; i < SAMPLE_WALKERS; i++) {
        goals[i][0] = (float)((frame + 1) * 25 - 10 * i);
        goals[i][1] = (float)(20 * i - 60);
        goals[i][2] = 20;
        goals[i][5] = (float)frame;
        goals[i][6] = 1;
    }
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.number_type = OVL_FLOAT;
    moves.count = SAMPLE_WALKERS - 2;
    moves.components = &self->things[SAMPLE_FIRST_WALKER + 2];
    moves.positions = goals[2];
    moves.rotations = frame % 2 ? &goals[2][3] : NULL;
    moves.position_stride = moves.rotation_stride = sizeof *goals;
    moves.sweep = true;
    DO(ovl_queue_moves(self->world, &moves, NULL));
    DO(ovl_queue_move_to(self->world, self->things[SAMPLE_CART], ovl_vec(50, 10.1 * frame - 50, 20)));
}

// The last walker is a character from its first call here.
static void stroll(sample *self, int frame)
{
    ovl_component hero = self->things[SAMPLE_FIRST_WALKER + SAMPLE_WALKERS - 1];
    ovl_shape capsule = ovl_capsule(10, 18);
    ovl_character_def settings = ovl_default_character_def();
    settings.step_height = 6;
    ovl_walk_def def = {sizeof def, 0.125, {-40, 10, 0}, frame == 8 ? 90 : 0, 0, frame == 6 ? 12 : 0};
    ovl_bulk_walk_def bulk = ovl_default_bulk_walk_def();
    bulk.count = 1;
    bulk.seconds = def.seconds;
    bulk.components = &hero;
    bulk.velocities = &def.velocity;
    DO(ovl_set_component(self->world, hero, frame == 5 ? &capsule : NULL, NULL));
    DO(ovl_set_character(self->world, hero, &settings));
    DO(ovl_walk(self->world, hero, &def));
    DO(frame % 2 ? ovl_queue_walk(self->world, hero, &def) : ovl_queue_walks(self->world, &bulk, NULL));
}

static void ride(sample *self, int frame)
{
    ovl_world *world = self->world;
    ovl_transform bone = ovl_identity();
    bone.position.x = 3.0 * frame;
    DO(ovl_pose_bones(world, self->things[SAMPLE_RIDER], 1, 1, &bone, OVL_POSITION));
    DO(ovl_flip_bones(world, self->things[SAMPLE_RIDER], frame % 2));
    ovl_bulk_pose_def poses = {sizeof poses,
                               OVL_DOUBLE,
                               1,
                               &self->things[SAMPLE_RIDER],
                               .first_bone = 1,
                               .bone_count = 1,
                               .positions = &bone.position};
    DO(frame % 2 ? ovl_queue_poses(world, &poses, NULL) : ovl_queue_flip(world, self->things[SAMPLE_RIDER]));
    ovl_replicate_def state = ovl_default_replicate_def();
    state.transform.position = ovl_vec(0, 0, 20 + frame);
    if (frame % 3 != 2)
        state.parent_actor = actor_of(self, SAMPLE_CART);
    DO(ovl_replicate(world, actor_of(self, SAMPLE_RIDER), &state));
}

static void ask(sample *self)
{
    ovl_world *world = self->world;
    ovl_actor zone = actor_of(self, SAMPLE_ZONE);
    ovl_query_filter filter = ovl_default_query_filter();
    filter.ignore = &zone;
    filter.ignore_count = 1;
    ovl_cast_def casts[] = {ovl_default_cast_def(), ovl_default_cast_def()};
    casts[0].start.transform.position = ovl_vec(0, 0, 20);
    casts[0].goal = ovl_vec(300, 0, 20);
    casts[1] = casts[0];
    casts[1].start.shape = ovl_capsule(4, 8);
    casts[1].filter = &filter;
    ovl_near_def search = ovl_default_near_def();
    search.asking.geometry = make_geometry(self, OVL_GEOMETRY_HULL);
    search.within = 30;
    ovl_cast_hit hits[16];
    ovl_near_hit near_hits[16];
    size_t count;
    DO(ovl_cast_nearest(world, &casts[0], hits));
    DO(ovl_cast_all(world, &casts[1], hits, 16, &count));
    DO(ovl_cast_nearest_batch(world, casts, 2, hits, NULL));
    DO(ovl_cast_any_batch(world, casts, 2, (bool[2]){false}, NULL));
    DO(ovl_cast_ray(world, ovl_vec(0, 0, 100), ovl_vec(0, 0, -100), NULL, (ovl_hit[1]){0}, 1, &count));
    DO(ovl_overlap_shape(world, &casts[1].start.shape, &casts[1].start.transform, &filter, NULL, 0, &count));
    DO(ovl_find_near(world, &search, near_hits, 16, &count));
    ovl_release_geometry(search.asking.geometry);

    const ovl_vec3 places[] = {casts[0].start.transform.position, casts[0].goal};
    ovl_bulk_ray_def rays = ovl_default_bulk_ray_def();
    rays.count = 1;
    rays.starts = &places[0];
    rays.goals = &places[1];
    rays.views.ignored = &zone;
    rays.met = &(bool){false};
    DO(ovl_cast_rays(world, &rays, NULL));
    ovl_bulk_overlap_def overlaps = ovl_default_bulk_overlap_def();
    overlaps.count = 2;
    overlaps.positions = places;
    overlaps.counts = (uint32_t[2]){0};
    DO(ovl_overlap_shapes(world, &overlaps, NULL));
}

static void change_things(sample *self)
{
    ovl_world *world = self->world;
    ovl_component cart = self->things[SAMPLE_CART], walker = self->things[SAMPLE_FIRST_WALKER];
    ovl_component_info rock;
    DO(ovl_get_component(world, self->things[SAMPLE_ROCK], &rock));
    ovl_actor zone = actor_of(self, SAMPLE_ZONE);
    ovl_change_def change = ovl_default_change_def();
    change.geometry = rock.geometry;
    change.set_ignores = true;
    change.ignores = &zone;
    change.ignore_count = 1;
    DO(ovl_change_component(world, cart, &change));
    ovl_shape shape = ovl_sphere(12);
    ovl_filter filter = ovl_default_filter();
    DO(ovl_set_component(world, walker, &shape, &filter));
    DO(ovl_set_kinematic(world, walker, true));
    DO(ovl_set_user_data(world, walker, 99));
    DO(ovl_set_actor_user_data(world, actor_of(self, SAMPLE_FIRST_WALKER), UINT64_MAX));
    DO(ovl_set_actor_sync(world, actor_of(self, SAMPLE_RIDER), false));
    DO(ovl_set_pull_back(world, false));
    DO(ovl_set_max_links(world, 1000));
    DO(ovl_set_centimetres_per_unit(world, 1));
    DO(ovl_set_frame(world, 100));
}

static void rearrange(sample *self)
{
    ovl_world *world = self->world;
    ovl_component *walkers = &self->things[SAMPLE_FIRST_WALKER];
    DO(ovl_attach(world, walkers[1], self->things[SAMPLE_RIDER], 0, OVL_SNAP));
    DO(ovl_detach(world, walkers[1], OVL_KEEP_WORLD));
    DO(ovl_begin_scope(world, walkers[1], NULL));
    DO(ovl_move_to(world, walkers[1], ovl_vec(0, 0, 500)));
    DO(ovl_revert_scope(world, walkers[1]));
    DO(ovl_end_scope(world, walkers[1]));
    ovl_move_def move = sweep_to(0, 0, -100);
    move.offset = true;
    DO(ovl_move(world, walkers[1], &move, NULL));
    DO(ovl_queue_move(world, walkers[1], &move));
    ovl_update_def update = ovl_default_update_def();
    update.touches = &(ovl_hit){.component = self->things[SAMPLE_ZONE], .contact.time = 0.1};
    update.touch_count = 1;
    DO(ovl_update(world, walkers[7], &update));
    ovl_events pending = ovl_pending_events(world);
    if (self->cleared)
        log_events(self->cleared, &pending);
    DO(ovl_clear_pending_events(world));

    ovl_actor_def actor = ovl_default_actor_def();
    ovl_component_def def = def_at(0, ovl_sphere(40), 60, 0, 30);
    actor.playing = false;
    DO(ovl_create_actor(world, &actor, &def.actor));
    add(self, def);
    DO(ovl_play(world, def.actor, OVL_PLAY_QUEUED));
}

// With a handler, these would be recorded as single calls.
static void shower(sample *self)
{
    ovl_component drops[2];
    ovl_component_def drop = def_at(SAMPLE_SPARK, ovl_sphere(1), 0, 0, 0);
    ovl_bulk_component_def def = {
        sizeof def,         OVL_FLOAT, 2, &drop, (float[]){60, 0, 30, 62, 0, 30}, .sizes = (float[]){2, 3},
        .components = drops};
    DO(ovl_set_callbacks(self->world, NULL));
    DO(ovl_create_components(self->world, &def, NULL));
    DO(ovl_destroy_components(self->world, drops, 2, 0, NULL));
}

void play_sample_frame(sample *self, int frame)
{
    ovl_world *world = self->world;
    ovl_callbacks callbacks = {sizeof callbacks, UINT32_MAX, self, handle, hook, hook, should_sync};
    if (frame == 6)
        shower(self);
    DO(ovl_set_callbacks(world, &callbacks));
    if (frame == 0)
        DO(ovl_end_scope(world, self->things[SAMPLE_FIRST_WALKER]));
    if (frame == 2)
        ask(self);
    if (frame == 3)
        DO(ovl_set_history(world, 3));
    if (frame == 4)
        rearrange(self);
    if (frame == 7) {
        DO(ovl_save(world, self->snapshot));
        DO(ovl_destroy_component(world, self->things[SAMPLE_ZONE]));
        DO(ovl_restore(world, self->snapshot));
    }
    if (frame == 9)
        change_things(self);
    walk(self, frame);
    if (frame >= 5)
        stroll(self, frame);
    ride(self, frame);
    DO(ovl_step(world));
}

void close_sample(sample *self)
{
    ovl_destroy_world(self->world);
    ovl_destroy_snapshot(self->snapshot);
}

bool write_samples(tape *save, tape *recording)
{
    sample made, *self = &made;
    open_sample(self, NULL);
    DO(ovl_write_world(self->world, write_to_tape, save));
    ovl_recording_def def = {sizeof def, true, write_to_tape, sample_name, recording};
    DO(ovl_start_recording(self->world, &def));
    for (int frame = 0; frame < SAMPLE_FRAMES; frame++)
        play_sample_frame(self, frame);
    DO(ovl_stop_recording(self->world));
    close_sample(self);
    return self->refusals == 0;
}
