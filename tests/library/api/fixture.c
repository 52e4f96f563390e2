#include "fixture.h"

#include "base/platform.h"

#include <stdio.h>
#include <stdlib.h>

int open_world(void **state)
{
    ovl_world *world = NULL;
    ovl_status status = ovl_create_world(NULL, &world);
    *state = world;
    return (int)status;
}

int close_world(void **state)
{
    ovl_status status = ovl_validate(*state);
    if (status != OVL_OK) {
        print_error("%s\n", ovl_last_error(*state));
    }
    ovl_destroy_world(*state);
    return (int)status;
}

ovl_world *reopen_world(void **state, const ovl_world_def *def)
{
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(def, &world));
    assert_int_equal(close_world(state), 0);
    *state = world;
    return world;
}

void describe_event(description *into, const ovl_event *event)
{
    size_t used = strlen(into->text);
    char other[] = {' ', (char)event->other.user_data, '\0'};
    snprintf(into->text + used, sizeof into->text - used, "%s%s %c%s%s%s", used > 0 ? ", " : "",
             ovl_event_name((ovl_event_kind)event->kind), (char)event->self.user_data,
             event->kind < OVL_EVENT_BEFORE_ATTACH ? other : "",
             event->flags & OVL_EVENT_SWEPT ? " swept" : "",
             event->flags & OVL_EVENT_DESTROYED ? " destroyed" : "");
}

description describe_events(ovl_events events)
{
    description result = {""};
    for (size_t i = 0; i < events.count; i++) {
        describe_event(&result, &events.items[i]);
    }
    return result;
}

description describe_components(const ovl_world *world, const ovl_component *list, size_t count)
{
    description result = {""};
    assert_true(count < sizeof result.text);
    for (size_t i = 0; i < count; i++) {
        result.text[i] = (char)info_of(world, list[i]).user_data;
    }
    return result;
}

description describe_overlaps(const ovl_world *world, ovl_component component)
{
    ovl_component list[32];
    size_t count = 0;
    assert_ok(ovl_get_overlaps(world, component, list, COUNT_OF(list), &count));
    assert_true(count <= COUNT_OF(list));
    return describe_components(world, list, count);
}

bool is_near(ovl_vec3 a, ovl_vec3 b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z) <= 1e-9;
}

uint64_t fingerprint(const ovl_world *world)
{
    ovl_stats stats = ovl_get_stats(world);
    return ovl_state_hash(world) + (stats.actors << 40) + (stats.components << 20) +
           ovl_pending_events(world).count;
}

ovl_component_def box_def(char name, double x)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_box(1, 1, 1);
    def.transform.position.x = x;
    def.user_data = (uint64_t)name;
    return def;
}

ovl_component add(ovl_world *world, const ovl_component_def *def)
{
    ovl_component component = {0, 0};
    assert_ok(ovl_create_component(world, def, &component));
    return component;
}

ovl_component add_box(ovl_world *world, char name, double x)
{
    ovl_component_def def = box_def(name, x);
    return add(world, &def);
}

ovl_component add_blocker(ovl_world *world, char name, double x)
{
    ovl_component_def def = box_def(name, x);
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    return add(world, &def);
}

ovl_component add_child(ovl_world *world, char name, ovl_component parent, double x)
{
    ovl_component_def def = box_def(name, x);
    def.actor = actor_of(world, parent);
    def.parent = parent;
    return add(world, &def);
}

ovl_move_def move_def(double x)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position.x = x;
    return def;
}

ovl_move_def sweep_def(double x)
{
    ovl_move_def def = move_def(x);
    def.sweep = true;
    return def;
}

ovl_component_info info_of(const ovl_world *world, ovl_component component)
{
    ovl_component_info info;
    assert_ok(ovl_get_component(world, component, &info));
    return info;
}

ovl_actor actor_of(const ovl_world *world, ovl_component component)
{
    return info_of(world, component).actor;
}

ovl_transform transform_of(const ovl_world *world, ovl_component component, ovl_transform_kind kind)
{
    ovl_transform transform;
    assert_ok(ovl_get_transform(world, component, kind, &transform));
    return transform;
}

ovl_vec3 position_of(const ovl_world *world, ovl_component component)
{
    return transform_of(world, component, OVL_POSE).position;
}

void set_handler(ovl_world *world, event_handler *handler, uint32_t kinds, void *context)
{
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.handler = handler;
    callbacks.handled_kinds = kinds;
    callbacks.context = context;
    assert_ok(ovl_set_callbacks(world, &callbacks));
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    ledger *books = context;
    books->calls++;
    books->bad_requests += size % alignment != 0;
    void *memory = books->exhausted ? NULL : ovl_aligned_allocate(size, alignment);
    if (memory) {
        books->blocks++;
        books->bytes += size;
    }
    return memory;
}

static void release(void *context, void *memory, size_t size)
{
    ledger *books = context;
    books->calls++;
    books->blocks--;
    books->bytes -= size;
    ovl_aligned_free(memory);
}

ovl_allocator counting_allocator(ledger *books)
{
    return (ovl_allocator){allocate, release, books};
}
