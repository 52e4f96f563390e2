// A program as a user of 0.1.0 wrote it. Built on that release's headers or on today's, and run on today's
// library, it must print program.txt, which is what it printed on 0.1.0.
#include <overlap/overlap.h>

#include <stdio.h>
#include <stdlib.h>

#define MUST(call) must(call, #call)

// Fills the padding between a field and `end`, as a stack might, so that a new field put there would show.
#define SOIL(def, field, end)                              \
    memset((char *)&(def).field + sizeof(def).field, 0xA5, \
           (size_t)((char *)(end) - (char *)&(def).field) - sizeof(def).field)

static ovl_world *world;
static ovl_component hero, sword, coin, wall, crate;

static void must(ovl_status status, const char *call)
{
    if (status == OVL_OK)
        return;
    printf("%s: %s\n", call, ovl_status_message(status));
    exit(EXIT_FAILURE);
}

static void print_events(const char *heading, ovl_events events)
{
    printf("%s, frame %d\n", heading, (int)events.frame);
    for (const ovl_event *event = events.items; event != events.items + events.count; event++) {
        printf("  %s %c", ovl_event_name((ovl_event_kind)event->kind), (char)event->self.user_data);
        if (event->kind <= OVL_EVENT_HIT)
            printf(" %c, flags %d", (char)event->other.user_data, event->flags);
        if (event->kind == OVL_EVENT_HIT)
            printf(", time %.3f", events.contacts[event->contact].time);
        printf("\n");
    }
}

static void step(const char *heading)
{
    MUST(ovl_step(world));
    print_events(heading, ovl_step_events(world));
}

static ovl_component add(char name, ovl_shape shape, double x, ovl_profile profile, ovl_component_def def)
{
    def.shape = shape;
    def.transform.position.x = x;
    def.user_data = (uint64_t)name;
    MUST(ovl_apply_profile(&def.filter, profile));
    SOIL(def, kinematic, &def.transform);
    ovl_component made;
    MUST(ovl_create_component(world, &def, &made));
    return made;
}

static void populate(void)
{
    ovl_world_def world_def = ovl_default_world_def();
    world_def.threads = 2;
    world_def.parallel_grain = 1;
    world_def.frame = 7;
    SOIL(world_def, pull_back, &world_def.frame);
    MUST(ovl_create_world(&world_def, &world));

    ovl_actor_def actor_def = ovl_default_actor_def();
    actor_def.user_data = 'H';
    actor_def.self_overlap = false;
    ovl_transform hand = ovl_identity();
    hand.position.z = 50;
    ovl_component_def plain = ovl_default_component_def(), part = plain;
    MUST(ovl_create_actor(world, &actor_def, &part.actor));
    part.bones = &hand;
    part.bone_count = 1;
    hero = add('h', ovl_capsule(40, 90), 0, OVL_PROFILE_PAWN, part);
    part.socket = 0;
    sword = add('s', ovl_box(30, 2, 2), 20, OVL_PROFILE_OVERLAP_ALL_DYNAMIC, part);
    coin = add('c', ovl_sphere(20), 300, OVL_PROFILE_TRIGGER, plain);
    wall = add('w', ovl_box(50, 500, 500), 500, OVL_PROFILE_BLOCK_ALL, plain);
    crate = add('k', ovl_box(10, 10, 10), -300, OVL_PROFILE_OVERLAP_ALL, plain);
}

static void collect(void *context, ovl_world *in, const ovl_event *event, const ovl_contact *contact)
{
    if (event->self.user_data != 'c')
        return;
    printf("%s, touched at %.3f\n", (const char *)context, contact->time);
    MUST(ovl_destroy_component(in, coin));
}

static void move_about(void)
{
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.handled_kinds = 1 << OVL_EVENT_BEGIN;
    callbacks.handler = collect;
    callbacks.context = "collected";
    MUST(ovl_set_callbacks(world, &callbacks));
    ovl_move_def move = ovl_default_move_def();
    move.transform.position.x = 1000;
    move.sweep = true;
    SOIL(move, teleport, &move.ignore);
    MUST(ovl_queue_move(world, hero, &move));
    step("sweep");

    const ovl_component both[] = {hero, crate};
    const float positions[] = {-100, 0, 0, -70, 0, 45};
    ovl_bulk_move_def bulk = ovl_default_bulk_move_def();
    bulk.number_type = OVL_FLOAT;
    bulk.count = 2;
    bulk.components = both;
    bulk.positions = positions;
    SOIL(bulk, sweep, &bulk.sweep + 7);
    MUST(ovl_queue_moves(world, &bulk, NULL));
    step("bulk move");

    ovl_scope_def scope = ovl_default_scope_def();
    SOIL(scope, require_events, &scope.require_events + 3);
    MUST(ovl_begin_scope(world, hero, &scope));
    MUST(ovl_move_to(world, hero, ovl_vec(0, 900, 0)));
    MUST(ovl_revert_scope(world, hero));
    MUST(ovl_end_scope(world, hero));
    ovl_update_def update = ovl_default_update_def();
    update.use_overlaps = true;
    SOIL(update, use_overlaps, &update.touches);
    MUST(ovl_update(world, crate, &update));
    print_events("scope and update", ovl_pending_events(world));
    MUST(ovl_clear_pending_events(world));
}

// Each struct is followed by a guard, which a library that wrote its own larger size would spoil.
static void inspect(void)
{
    struct {
        ovl_component_info component;
        uint64_t first_guard;
        ovl_actor_info actor;
        uint64_t second_guard;
        ovl_stats stats;
        uint64_t third_guard;
    } read = {.first_guard = 1, .second_guard = 2, .third_guard = 3};
    MUST(ovl_get_component(world, crate, &read.component));
    MUST(ovl_get_actor(world, read.component.actor, &read.actor));
    ovl_read_stats(world, &read.stats, sizeof read.stats);
    printf("%c of %c, half %g; %d actors, %d components, %d links; guards %d %d %d\n",
           (char)read.component.user_data, (char)read.actor.user_data, read.component.shape.size.x,
           (int)read.stats.actors, (int)read.stats.components, (int)read.stats.links, (int)read.first_guard,
           (int)read.second_guard, (int)read.third_guard);

    ovl_replicate_def carried = ovl_default_replicate_def();
    carried.parent = sword;
    MUST(ovl_replicate(world, read.component.actor, &carried));
    step("replicate");
}

static void query(void)
{
    ovl_query_filter filter = ovl_default_query_filter();
    filter.least_response = OVL_OVERLAP;
    ovl_shape ball = ovl_sphere(60);
    ovl_transform start = ovl_identity();
    ovl_hit hits[8];
    size_t count;
    MUST(ovl_cast_ray(world, ovl_vec(-1000, 0, 50), ovl_vec(1000, 0, 50), &filter, hits, 8, &count));
    for (size_t i = 0; i < count; i++)
        printf("ray meets %c at %.3f\n", (char)hits[i].user_data, hits[i].contact.time);
    MUST(ovl_cast_shape(world, &ball, &start, ovl_vec(1000, 0, 0), NULL, hits, 8, &count));
    for (size_t i = 0; i < count; i++)
        printf("ball meets %c at %.3f\n", (char)hits[i].user_data, hits[i].contact.time);
    MUST(ovl_overlap_shape(world, &ball, &start, NULL, NULL, 0, &count));
    printf("ball overlaps %d\n", (int)count);
}

static void roll_back(void)
{
    ovl_snapshot *snapshot;
    MUST(ovl_create_snapshot(NULL, &snapshot));
    MUST(ovl_save(world, snapshot));
    uint64_t hash = ovl_state_hash(world);
    ovl_shape huge = ovl_sphere(2000);
    MUST(ovl_set_component(world, wall, &huge, NULL));
    step("larger wall");
    MUST(ovl_restore(world, snapshot));
    printf("restored: %s\n", ovl_state_hash(world) == hash ? "the same" : "different");
    ovl_destroy_snapshot(snapshot);
    printf("moving the coin: status %d\n", ovl_move_to(world, coin, ovl_vec(0, 0, 0)));
}

int main(void)
{
    populate();
    move_about();
    inspect();
    query();
    roll_back();
    MUST(ovl_validate(world));
    ovl_destroy_world(world);
    return EXIT_SUCCESS;
}
