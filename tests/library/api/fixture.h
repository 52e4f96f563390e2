// What the API tests share. Things are named by a letter, kept as their user data, so that events and
// lists can be compared as text.
#pragma once

#include <overlap/overlap.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The test's state is a default world, which must still be valid when the test ends.
#define WORLD_TEST(name) cmocka_unit_test_setup_teardown(name, open_world, close_world)

int open_world(void **state);
int close_world(void **state);

// Replaces the test's world with one made from `def`.
ovl_world *reopen_world(void **state, const ovl_world_def *def);

#define assert_ok(call) assert_int_equal(call, OVL_OK)
#define assert_same_handle(a, b) assert_true((a).index == (b).index && (a).generation == (b).generation)
#define assert_null_handle(handle) assert_true((handle).index == 0 && (handle).generation == 0)
#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) <= 1e-9)
#define assert_vec(v, x, y, z) assert_true(is_near(v, ovl_vec(x, y, z)))
#define assert_error_mentions(world, text) assert_non_null(strstr(ovl_last_error(world), text))

// The call gives `status` and a reason, and changes nothing.
#define assert_refused(world, status, call)            \
    do {                                               \
        uint64_t before = fingerprint(world);          \
        assert_int_equal(call, status);                \
        assert_int_equal(fingerprint(world), before);  \
        assert_true(ovl_last_error(world)[0] != '\0'); \
    } while (0)

// The pending events are as described, and are then cleared.
#define assert_posted(world, expected)                                                  \
    do {                                                                                \
        assert_string_equal(describe_events(ovl_pending_events(world)).text, expected); \
        assert_ok(ovl_clear_pending_events(world));                                     \
    } while (0)

#define assert_stepped(world, expected)                                              \
    do {                                                                             \
        assert_ok(ovl_step(world));                                                  \
        assert_string_equal(describe_events(ovl_step_events(world)).text, expected); \
    } while (0)

#define assert_overlaps(world, component, expected) \
    assert_string_equal(describe_overlaps(world, component).text, expected)

typedef struct description {
    char text[1024];
} description;

// As in "begin a b swept, actor_begin a b".
void describe_event(description *into, const ovl_event *event);
description describe_events(ovl_events events);

// As in "bca".
description describe_components(const ovl_world *world, const ovl_component *list, size_t count);
description describe_overlaps(const ovl_world *world, ovl_component component);

bool is_near(ovl_vec3 a, ovl_vec3 b);

// The state hash, and the counts that a refused call must also leave alone.
uint64_t fingerprint(const ovl_world *world);

// A box of half extent 1 on the X axis, in an actor of its own.
ovl_component_def box_def(char name, double x);
ovl_component add(ovl_world *world, const ovl_component_def *def);
ovl_component add_box(ovl_world *world, char name, double x);

// The same, but blocking everything.
ovl_component add_blocker(ovl_world *world, char name, double x);

// A box in its parent's actor, `x` from its parent.
ovl_component add_child(ovl_world *world, char name, ovl_component parent, double x);

ovl_move_def move_def(double x);
ovl_move_def sweep_def(double x);

ovl_component_info info_of(const ovl_world *world, ovl_component component);
ovl_actor actor_of(const ovl_world *world, ovl_component component);
ovl_transform transform_of(const ovl_world *world, ovl_component component, ovl_transform_kind kind);
ovl_vec3 position_of(const ovl_world *world, ovl_component component);

typedef void event_handler(void *context, ovl_world *world, const ovl_event *event,
                           const ovl_contact *contact);

// `kinds` has the bit `1 << kind` for each kind to hear.
void set_handler(ovl_world *world, event_handler *handler, uint32_t kinds, void *context);

// What has passed through an allocator.
typedef struct ledger {
    size_t calls, blocks, bytes;
    size_t bad_requests; // sizes that were not a multiple of their alignment
    bool exhausted;      // every allocation fails
} ledger;

ovl_allocator counting_allocator(ledger *books);
