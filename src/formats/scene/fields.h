// Reads the keys of one JSON object in a scene. After a mistake the readers give defaults, so
// callers check `failed` once, at the end.
#pragma once

#include "formats/scene/operation.h"

#include <jansson.h>

// clang-format off
typedef enum key {
    KEY_OP, KEY_COMPONENT, KEY_POSITION, KEY_QUEUE, KEY_ID, KEY_ACTOR, KEY_PARENT, KEY_SOCKET, KEY_META,
    KEY_ROTATION, KEY_QUATERNION, KEY_SCALE, KEY_BOX, KEY_SPHERE, KEY_CAPSULE,
    KEY_EVENTS, KEY_COLLISION, KEY_CHANNEL, KEY_RESPONSES, KEY_PROFILE, KEY_KINEMATIC, KEY_BONES,
    KEY_BY, KEY_RELATIVE, KEY_SWEEP, KEY_TELEPORT, KEY_IGNORE,
    KEY_FRAME, KEY_PULL_BACK, KEY_PLAYING, KEY_SELF_OVERLAP, KEY_SYNC, KEY_NOTIFY,
    KEY_DEFERRED, KEY_REQUIRE_EVENTS, KEY_RULE, KEY_EVENT, KEY_SELF, KEY_DO, KEY_TIMES, KEY_SKIP,
    KEY_GEOMETRY, KEY_HULL, KEY_VERTICES, KEY_TRIANGLES, KEY_HEIGHTS, KEY_CELL, KEY_FILE,
    KEY_TO, KEY_ALL, KEY_ENTERING, KEY_WITHIN, KEY_CHANNELS, KEY_BLOCKING, KEY_MEETING, KEY_BLOCKERS_OF, KEY_MOST,
    KEY_IGNORES, KEY_CENTIMETRES_PER_UNIT, KEY_HISTORY, KEY_AT, KEY_EACH_TRIANGLE,
    KEY_STEP_HEIGHT, KEY_SLOPE, KEY_GRAVITY, KEY_FALL_SPEED,
    KEY_SECONDS, KEY_VELOCITY, KEY_JUMP, KEY_RISE, KEY_HALF_HEIGHT,
    KEY_COUNT
} key;
// clang-format on

extern const char *const key_names[KEY_COUNT];

__extension__ typedef unsigned __int128 key_set; // a bit for each

#define KEY(name) ((key_set)1 << KEY_##name)
#define TRANSFORM_KEYS (KEY(POSITION) | KEY(ROTATION) | KEY(QUATERNION) | KEY(SCALE))
#define SHAPE_KEYS (KEY(BOX) | KEY(SPHERE) | KEY(CAPSULE) | KEY(GEOMETRY))
#define FILTER_KEYS \
    (KEY(EVENTS) | KEY(COLLISION) | KEY(CHANNEL) | KEY(RESPONSES) | KEY(PROFILE) | KEY(IGNORES))
#define VIEW_KEYS                                                                                          \
    (KEY(IGNORE) | KEY(CHANNELS) | KEY(BLOCKING) | KEY(MEETING) | KEY(BLOCKERS_OF) | KEY(MOST) | KEY(AT) | \
     KEY(EACH_TRIANGLE))

typedef struct fields {
    const char *scene_path;
    scene_names *names;
    problem *why;
    bool in_handler;
    bool failed;
    json_t *values[KEY_COUNT];
} fields;

// Fails with this message, unless something has failed already.
#define refuse(from, ...) ((void)((from)->failed = (from)->failed || !fail((from)->why, __VA_ARGS__)))

// Takes the object's values. `owner` names it in messages.
void gather_fields(fields *from, json_t *object, const char *owner, key_set allowed, key_set required);

// Refuses the object if it has more than one of these keys.
void allow_one_of(fields *from, key_set keys);

setting read_setting(fields *from, key which);
bool read_flag(fields *from, key which, bool fallback);
int64_t read_integer(fields *from, key which, int64_t least, int64_t most, int64_t fallback);

// Whether the key is there. A count of 1 means a bare number.
bool read_numbers(fields *from, key which, double *numbers, size_t count);

const char *read_text(fields *from, key which);

// The index of the key's string among `choices`; 0 if it is absent.
int read_choice(fields *from, key which, const char *const *choices, size_t count);

// An absent key, or a null parent or socket, gives NO_NAME.
uint32_t read_name(fields *from, key which);
void read_names(fields *from, key which, operation_lists *lists);

// Returns the parts that were given. `by` counts as a position.
uint32_t read_transform(fields *from, ovl_transform *transform);
ovl_shape read_shape(fields *from);
filter_change read_filter(fields *from, bool is_new_component);
ovl_query_filter read_view(fields *from); // but for `ignore` and `blockers_of`
void read_bones(fields *from, operation_lists *lists);
