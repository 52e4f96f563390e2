/// Characters: capsules that the engine walks. A character's up is its capsule's own axis.
#ifndef OVERLAP_CHARACTERS_H
#define OVERLAP_CHARACTERS_H

#include <overlap/movement.h>

/// The furthest that one walk's velocity, jump or rise may take a character, in radii of its capsule.
#define OVL_MAX_WALK_RADII 1024
/// The longest time of one walk.
#define OVL_MAX_WALK_SECONDS 3600

/// Leaves a character's setting as it is. One that has never been given has its default.
#define OVL_UNCHANGED (-1.0)

/// A character's settings. The defaults are in centimetres and seconds, and follow `centimetres_per_unit`.
typedef struct ovl_character_def {
    uint32_t size;
    double step_height; ///< the highest step that it walks up or down: 45
    double slope;       ///< the steepest ground, from 0 to 90 degrees: 45
    double gravity;     ///< 980
    double fall_speed;  ///< the most: 4000
} ovl_character_def;

/// Every setting unchanged.
static inline ovl_character_def ovl_default_character_def(void)
{
    ovl_character_def def = {sizeof def, OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED};
    return def;
}

/// Makes a capsule component a character, or changes its settings. `def` may be null. Nothing moves.
OVL_API ovl_status ovl_set_character(ovl_world *world, ovl_component component, const ovl_character_def *def);

/// What a character is asked to do for a while.
typedef struct ovl_walk_def {
    uint32_t size;
    double seconds;
    ovl_vec3 velocity;  ///< in world space; the part along its up is ignored
    double jump;        ///< an upward speed, taken only on the ground; or 0
    double rise;        ///< an upward speed, taken anywhere; or 0
    double half_height; ///< for its shape, before scaling, to crouch or stand; or 0 to keep the present one
} ovl_walk_def;

/// Standing still for no time.
static inline ovl_walk_def ovl_default_walk_def(void)
{
    ovl_walk_def def = {sizeof def, 0, {0, 0, 0}, 0, 0, 0};
    return def;
}

/// Walks a character now, and cancels its queued position or walk. What it meets is posted as events.
OVL_API ovl_status ovl_walk(ovl_world *world, ovl_component component, const ovl_walk_def *def);

/// Queues a walk, which takes a turn in the next step. It replaces a queued position or walk.
OVL_API ovl_status ovl_queue_walk(ovl_world *world, ovl_component component, const ovl_walk_def *def);

/// Many queued walks, read from a caller's arrays. Strides are in bytes; 0 means packed.
/// A null array of numbers stands for zeros.
typedef struct ovl_bulk_walk_def {
    uint32_t size;
    ovl_number_type number_type;
    size_t count;
    double seconds; ///< for them all
    const ovl_component *components;
    size_t component_stride;
    const void *velocities; ///< x, y, z
    size_t velocity_stride;
    const void *jumps;
    size_t jump_stride;
    const void *rises;
    size_t rise_stride;
    const void *half_heights;
    size_t half_height_stride;
} ovl_bulk_walk_def;

/// No walks, in doubles.
static inline ovl_bulk_walk_def ovl_default_bulk_walk_def(void)
{
    ovl_bulk_walk_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// Queues every walk, as if one by one, on the world's threads. One bad entry refuses them all:
/// the first is named in ovl_last_error, and stored in `bad_entry` unless that is null.
OVL_API ovl_status ovl_queue_walks(ovl_world *world, const ovl_bulk_walk_def *def, size_t *bad_entry);

/// A character's settings, and how its last walk left it. Vectors are in world space.
typedef struct ovl_character_info {
    uint32_t size;
    double step_height, slope, gravity, fall_speed; ///< in the world's units
    ovl_vec3 velocity;                              ///< its own, without its ground's
    ovl_component ground;                           ///< null in the air
    uint32_t ground_triangle;                       ///< or OVL_NO_TRIANGLE
    ovl_vec3 ground_normal;
    ovl_vec3 ground_velocity; ///< at its feet, of the ground that carried it in that walk
    ovl_quat ground_turn;     ///< how that ground had turned since the walk before
    bool crushed;             ///< it is inside a blocker, for want of room
    bool met_wall, met_ceiling;
} ovl_character_info;

/// Writes the first `size` bytes. Gives OVL_ERROR_INVALID_ARGUMENT for a component that is not a character.
OVL_API ovl_status ovl_read_character(const ovl_world *world, ovl_component component,
                                      ovl_character_info *info, size_t size);

/// The same, for all that this header knows.
static inline ovl_status ovl_get_character(const ovl_world *world, ovl_component component,
                                           ovl_character_info *info)
{
    return ovl_read_character(world, component, info, sizeof *info);
}

#endif
