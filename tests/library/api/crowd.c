#include "crowd.h"

static uint64_t mix(uint64_t digest, uint64_t value)
{
    digest = (digest ^ value) * 0x9e3779b97f4a7c15U;
    return digest ^ (digest >> 29);
}

double noise(uint64_t item, uint64_t aspect)
{
    return (double)(mix(mix(mix(1, item), aspect), 0) >> 11) * 0x1p-53;
}

static bool is_attached(size_t member)
{
    return member % 7 == 6;
}

static ovl_vec3 place_at(size_t member, int64_t frame)
{
    double phase = 2 * M_PI * ((double)(frame % CROWD_PERIOD) / CROWD_PERIOD + noise(member, 0));
    return ovl_vec(100 * noise(member, 1) + 2 * cos(phase), 100 * noise(member, 2) + 2 * sin(phase),
                   4 * noise(member, 3));
}

void gather_crowd(ovl_world *world, crowd *people)
{
    for (size_t i = 0; i < CROWD_SIZE; i++) {
        double size = 0.5 + noise(i, 4);
        const ovl_shape shapes[] = {ovl_box(size, 1, 1), ovl_sphere(size), ovl_capsule(size, 2)};
        ovl_component_def def = ovl_default_component_def();
        def.shape = shapes[i % 3];
        def.user_data = i;
        def.kinematic = i % 11 == 0;
        def.filter.channel = (uint8_t)(i % 4);
        def.filter.responses[OVL_CHANNEL_VISIBILITY] = (uint8_t)(noise(i, 5) * 3);
        def.transform.position = is_attached(i) ? ovl_vec(2, 0, 0) : place_at(i, 0);
        def.transform.rotation = ovl_quat_from_angles(0, i % 2 ? 360 * noise(i, 6) : 0, 0);
        if (is_attached(i)) {
            def.parent = people->members[i - 1];
        }
        people->members[i] = add(world, &def);
    }
}

void stir_crowd(ovl_world *world, const crowd *people)
{
    for (size_t i = 0; i < CROWD_SIZE; i++) {
        ovl_move_def move = ovl_default_move_def();
        move.transform.position = place_at(i, ovl_frame(world) + 1);
        // Every other frame is plain, so that a blocked member gets back on its round.
        move.sweep = i % 10 == 3 && ovl_frame(world) % 2 == 0;
        if (!is_attached(i)) {
            assert_ok(ovl_queue_move(world, people->members[i], &move));
        }
    }
}

static uint64_t digest_event(uint64_t digest, const ovl_event *event, const ovl_contact *contacts)
{
    digest = mix(mix(digest, event->kind), event->flags);
    digest = mix(mix(digest, event->self.user_data), event->other.user_data);
    digest = mix(mix(digest, event->self.component.index), event->other.component.generation);
    if (event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT) {
        digest = mix(digest, (uint64_t)(contacts[event->contact].time * 0x1p53));
    }
    return digest;
}

uint64_t run_crowd(ovl_world *world, const crowd *people, int frames)
{
    uint64_t digest = 0;
    for (int frame = 0; frame < frames; frame++) {
        stir_crowd(world, people);
        assert_ok(ovl_step(world));
        ovl_events events = ovl_step_events(world);
        assert_true(events.count > 100);
        for (size_t i = 0; i < events.count; i++) {
            digest = digest_event(digest, &events.items[i], events.contacts);
        }
    }
    return digest;
}
