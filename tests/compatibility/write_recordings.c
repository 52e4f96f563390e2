// Built against 0.2.0, this wrote sweeps-1.ovl and rollback-1.ovl. Their pawns are queued to sweep into each
// other, which that release let them do, so both depart today.
#include <inttypes.h>
#include <overlap/overlap.h>
#include <stdio.h>

enum {
    PAWNS = 6,
    ZONE = 50,
    FIRST_SPARK = 100,
    FRAMES = 12
};

typedef struct game {
    ovl_world *world;
    ovl_component pawns[PAWNS], sparks[2], rider;
    uint64_t next_spark;
} game;

static bool write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static ovl_component add(game *self, uint64_t name, ovl_shape shape, ovl_vec3 at, bool is_pawn)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_component made = {0};
    def.user_data = name;
    def.shape = shape;
    def.transform.position = at;
    if (is_pawn)
        ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN);
    if (name == 4 || name == 5) // the last pair only touches
        def.filter.responses[OVL_CHANNEL_PAWN] = OVL_OVERLAP;
    ovl_create_component(self->world, &def, &made);
    return made;
}

static ovl_actor actor_of(const game *self, ovl_component component)
{
    ovl_component_info info = {0};
    ovl_get_component(self->world, component, &info);
    return info.actor;
}

// The new spark is made after the old one is destroyed, and in the same call, so it cannot have its slot.
static void renew_spark(game *self, double y)
{
    ovl_component *spark = &self->sparks[self->next_spark % 2];
    ovl_destroy_actor(self->world, actor_of(self, *spark));
    *spark = add(self, self->next_spark++, ovl_sphere(3), ovl_vec(0, y, 30), false);
    ovl_move_to(self->world, *spark, ovl_vec(0, y, 8));
}

static void handle(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    game *self = context;
    (void)contact;
    if (event->self.user_data != ZONE || event->other.user_data >= PAWNS)
        return;
    uint64_t pair = event->other.user_data / 2;
    if (event->kind == OVL_EVENT_BEGIN)
        renew_spark(self, 100 * (double)pair);
    else if (event->kind == OVL_EVENT_END)
        ovl_move_to(world, self->sparks[0], ovl_vec(0, 100 * (double)pair, 0));
}

static void before_attach(void *context, ovl_world *world, ovl_actor actor)
{
    (void)context;
    ovl_set_actor_collision(world, actor, false);
}

static void after_attach(void *context, ovl_world *world, ovl_actor actor)
{
    ovl_set_actor_collision(world, actor, true);
    renew_spark(context, 0);
}

static bool never_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)context;
    (void)world;
    (void)actor;
    (void)sync;
    return false;
}

// Each pair meets in the zone in every third frame.
static void queue_sweeps(game *self, int frame)
{
    ovl_move_def move = ovl_default_move_def();
    move.sweep = true;
    for (int i = 0; i < PAWNS; i++) {
        int pair = i / 2;
        move.transform.position = ovl_vec((i % 2 ? 50 : -50) * (2 - frame % 3), 100 * pair, 0);
        ovl_queue_move(self->world, self->pawns[i], &move);
    }
}

static void ask(game *self)
{
    ovl_cast_hit hits[16];
    ovl_component found[16];
    size_t count;
    ovl_cast_def ray = ovl_default_cast_def();
    ray.start.transform.position = ovl_vec(22, -50, 0); // where the second pawn is now stopped
    ray.goal = ovl_vec(22, 250, 0);
    ovl_cast_all(self->world, &ray, hits, 16, &count);
    ovl_cast_nearest(self->world, &ray, hits);
    ovl_placed_shape middle = ovl_shape_at(ovl_sphere(1), ovl_vec(0, 0, 0));
    ovl_overlap_placed(self->world, &middle, NULL, found, 16, &count);
}

static void play_frame(game *self, int frame, ovl_snapshot *snapshot)
{
    ovl_replicate_def seat = ovl_default_replicate_def();
    seat.parent = self->pawns[2 + frame % 2];
    seat.transform.position.z = 500;
    ovl_replicate(self->world, actor_of(self, self->rider), &seat);
    queue_sweeps(self, frame);
    ovl_step(self->world);
    if (!snapshot)
        return;
    ask(self);
    game then = *self;
    ovl_save(self->world, snapshot);
    queue_sweeps(self, frame + 1);
    ovl_step(self->world);
    ovl_restore(self->world, snapshot);
    *self = then;
}

static bool record(const char *path, ovl_snapshot *snapshot)
{
    game self = {.next_spark = FIRST_SPARK};
    ovl_world_def limits = ovl_default_world_def();
    limits.max_links = snapshot ? 40 : limits.max_links;
    ovl_recording_def def = {sizeof def, true, write_file, NULL, fopen(path, "wb")};
    if (!def.context || ovl_create_world(&limits, &self.world) != OVL_OK)
        return false;
    add(&self, ZONE, ovl_box(15, 400, 20), ovl_vec(0, 0, 0), false);
    self.rider = add(&self, ZONE + 1, ovl_sphere(2), ovl_vec(0, 0, 5), false);
    for (int i = 0; i < PAWNS; i++) {
        int pair = i / 2;
        self.pawns[i] =
            add(&self, (uint64_t)i, ovl_sphere(10), ovl_vec(i % 2 ? 150 : -150, 100 * pair, 0), true);
    }
    ovl_callbacks callbacks = {sizeof callbacks, UINT32_MAX,   &self,     handle,
                               before_attach,    after_attach, never_sync};
    ovl_set_callbacks(self.world, &callbacks);
    ovl_start_recording(self.world, &def);
    for (int frame = 0; frame < FRAMES; frame++)
        play_frame(&self, frame, snapshot);
    if (snapshot) { // only a pawn that has reached the very middle can go so far
        ovl_move_def leap = ovl_default_move_def();
        leap.offset = true;
        leap.transform.position.x = OVL_MAX_COORDINATE;
        ovl_move(self.world, self.pawns[1], &leap, NULL);
    }
    printf("%s ends with sparks %" PRIu32 ".%" PRIu32 " and %" PRIu32 ".%" PRIu32 "\n", path,
           self.sparks[0].index, self.sparks[0].generation, self.sparks[1].index, self.sparks[1].generation);
    bool whole = ovl_stop_recording(self.world) == OVL_OK;
    ovl_destroy_world(self.world);
    return fclose(def.context) == 0 && whole;
}

int main(void)
{
    ovl_snapshot *snapshot = NULL;
    bool written = ovl_create_snapshot(NULL, &snapshot) == OVL_OK && record("sweeps-1.ovl", NULL) &&
                   record("rollback-1.ovl", snapshot);
    ovl_destroy_snapshot(snapshot);
    return written ? 0 : 1;
}
