/// Actors and components: creating, changing, reading and destroying them.
#ifndef OVERLAP_COMPONENTS_H
#define OVERLAP_COMPONENTS_H

#include <overlap/types.h>

/// A pair's response is the weaker of its two sides'.
typedef enum ovl_response {
    OVL_IGNORE = 0,
    OVL_OVERLAP,
    OVL_BLOCK
} ovl_response;

/// The channels that profiles use. The engine treats all channels alike.
enum {
    OVL_CHANNEL_WORLD_STATIC = 0,
    OVL_CHANNEL_WORLD_DYNAMIC,
    OVL_CHANNEL_PAWN,
    OVL_CHANNEL_VISIBILITY,
    OVL_CHANNEL_FIRST_FREE
};

/// Unreal's usual collision presets.
typedef enum ovl_profile {
    OVL_PROFILE_PAWN = 0,
    OVL_PROFILE_TRIGGER,
    OVL_PROFILE_BLOCK_ALL,
    OVL_PROFILE_BLOCK_ALL_DYNAMIC,
    OVL_PROFILE_OVERLAP_ALL,
    OVL_PROFILE_OVERLAP_ALL_DYNAMIC,
    OVL_PROFILE_NO_COLLISION
} ovl_profile;

/// What a component meets, and how.
typedef struct ovl_filter {
    uint8_t channel;
    bool collision;                       ///< off: nothing overlaps, blocks or finds it
    bool events;                          ///< off: it blocks, but is never linked
    uint8_t responses[OVL_CHANNEL_COUNT]; ///< an ovl_response to each channel
} ovl_filter;

/// World-dynamic, overlapping everything, with events.
static inline ovl_filter ovl_default_filter(void)
{
    ovl_filter filter;
    filter.channel = OVL_CHANNEL_WORLD_DYNAMIC;
    filter.collision = true;
    filter.events = true;
    memset(filter.responses, OVL_OVERLAP, sizeof filter.responses);
    return filter;
}

/// Sets a filter's channel, responses and `collision` from a preset, leaving `events`.
OVL_API ovl_status ovl_apply_profile(ovl_filter *filter, ovl_profile profile);

/// A preset's name, such as "BlockAll"; null past the last enumerator.
OVL_API const char *ovl_profile_name(ovl_profile profile);

/// How to make an actor.
typedef struct ovl_actor_def {
    uint32_t size;
    bool playing;       ///< off: its components are not solid until ovl_play
    bool collision;     ///< off: none of its components is solid
    bool self_overlap;  ///< its components may overlap each other
    bool sync;          ///< ovl_replicate applies the server's transform
    uint64_t user_data; ///< carried in its events
} ovl_actor_def;

/// Every flag on.
static inline ovl_actor_def ovl_default_actor_def(void)
{
    ovl_actor_def def = {sizeof def, true, true, true, true, 0};
    return def;
}

/// The most actors in one component's `ignores`.
#define OVL_MAX_IGNORES 65536

/// Attaches to the parent itself. Any other socket is the index of one of the parent's bones.
#define OVL_NO_SOCKET (-1)

/// How to make a component. An actor's first component is its root.
typedef struct ovl_component_def {
    uint32_t size;
    ovl_actor actor;         ///< null: a new default actor with the same user data
    ovl_component parent;    ///< null: the actor's root, unless `unattached` or this is the root
    int32_t socket;          ///< OVL_NO_SOCKET by default
    bool unattached;         ///< no parent, even if the actor has a root
    bool kinematic;          ///< its body waits for the next step when it moves
    ovl_transform transform; ///< relative to the parent
    ovl_shape shape;
    ovl_filter filter;
    uint32_t bone_count;
    const ovl_transform *bones;   ///< copied into both buffers
    uint64_t user_data;           ///< carried in its events
    const ovl_geometry *geometry; ///< in place of `shape`, if not null; the component retains it
    const ovl_actor *ignores;     ///< actors that it ignores, and that ignore it; stale ones are harmless
    size_t ignore_count;
} ovl_component_def;

/// No shape, at the origin, in an actor of its own.
static inline ovl_component_def ovl_default_component_def(void)
{
    ovl_component_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.socket = OVL_NO_SOCKET;
    def.transform = ovl_identity();
    def.filter = ovl_default_filter();
    return def;
}

/// When and how an actor starts.
typedef enum ovl_play_mode {
    OVL_PLAY_NOW = 0,
    OVL_PLAY_SILENT, ///< now, linking without events, as when a level streams in
    OVL_PLAY_QUEUED  ///< in the next step
} ovl_play_mode;

/// An actor as it is now.
typedef struct ovl_actor_info {
    uint32_t size;
    bool playing, collision, self_overlap, sync;
    ovl_component root; ///< null until it has a component
    uint64_t user_data;
} ovl_actor_info;

/// A component as it is now.
typedef struct ovl_component_info {
    uint32_t size;
    ovl_actor actor;
    ovl_component parent; ///< null if it has none
    int32_t socket;
    bool kinematic;
    bool solid;   ///< it has a shape, collision is on and its actor is playing
    bool lagging; ///< its body catches up in the next step
    bool deferring;
    uint32_t scope_depth;
    uint32_t bone_count;
    ovl_shape shape; ///< before scaling
    ovl_filter filter;
    uint64_t user_data;
    const ovl_geometry
        *geometry; ///< null unless the shape's kind is OVL_SHAPE_GEOMETRY; retain it to keep it
} ovl_component_info;

/// A change to what a component is, or to what it meets. Null keeps a part as it is.
typedef struct ovl_change_def {
    uint32_t size;
    const ovl_shape *shape;
    const ovl_geometry *geometry; ///< in place of `shape`; the component retains it
    const ovl_filter *filter;
    bool set_ignores;         ///< replace the list of actors that it ignores, even with an empty one
    const ovl_actor *ignores; ///< stale ones are harmless
    size_t ignore_count;
} ovl_change_def;

/// No change.
static inline ovl_change_def ovl_default_change_def(void)
{
    ovl_change_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// A component's transforms. All but the first are in world space, and usually equal.
typedef enum ovl_transform_kind {
    OVL_RELATIVE = 0,
    OVL_POSE,      ///< the relative transform, placed in the parent's published one
    OVL_PUBLISHED, ///< what its children hang from
    OVL_BODY       ///< where its shape collides
} ovl_transform_kind;

/// Makes an actor with no components. A null `def` means the defaults.
OVL_API ovl_status ovl_create_actor(ovl_world *world, const ovl_actor_def *def, ovl_actor *actor);

/// Makes a component and updates it. `component` may be null; it is written before any handler runs.
OVL_API ovl_status ovl_create_component(ovl_world *world, const ovl_component_def *def,
                                        ovl_component *component);

/// Destroys an actor and its components, ending their overlaps.
OVL_API ovl_status ovl_destroy_actor(ovl_world *world, ovl_actor actor);

/// Destroys a component, or the whole actor if it is the root. Surviving children stay where they are.
OVL_API ovl_status ovl_destroy_component(ovl_world *world, ovl_component component);

/// Starts an actor, unless it is playing already.
OVL_API ovl_status ovl_play(ovl_world *world, ovl_actor actor, ovl_play_mode mode);

/// Turns collision on or off for all of an actor's components, and updates them.
OVL_API ovl_status ovl_set_actor_collision(ovl_world *world, ovl_actor actor, bool collision);

/// Chooses whether ovl_replicate applies the server's transform to this actor.
OVL_API ovl_status ovl_set_actor_sync(ovl_world *world, ovl_actor actor, bool sync);

/// Replaces an actor's user data.
OVL_API ovl_status ovl_set_actor_user_data(ovl_world *world, ovl_actor actor, uint64_t user_data);

/// Replaces the shape, the filter or both (null keeps one), then updates once.
OVL_API ovl_status ovl_set_component(ovl_world *world, ovl_component component, const ovl_shape *shape,
                                     const ovl_filter *filter);

/// The same, for any of its shape, geometry, filter and ignored actors.
OVL_API ovl_status ovl_change_component(ovl_world *world, ovl_component component, const ovl_change_def *def);

/// Chooses whether the body waits for the next step when the component moves, and updates it.
OVL_API ovl_status ovl_set_kinematic(ovl_world *world, ovl_component component, bool kinematic);

/// Replaces a component's user data.
OVL_API ovl_status ovl_set_user_data(ovl_world *world, ovl_component component, uint64_t user_data);

/// Whether the handle names an actor that exists.
OVL_API bool ovl_actor_exists(const ovl_world *world, ovl_actor actor);

/// Whether the handle names a component that exists.
OVL_API bool ovl_component_exists(const ovl_world *world, ovl_component component);

/// Fills the first `size` bytes of `info`. Callers want ovl_get_actor.
OVL_API ovl_status ovl_read_actor(const ovl_world *world, ovl_actor actor, ovl_actor_info *info, size_t size);

/// Describes an actor.
static inline ovl_status ovl_get_actor(const ovl_world *world, ovl_actor actor, ovl_actor_info *info)
{
    return ovl_read_actor(world, actor, info, sizeof *info);
}

/// Fills the first `size` bytes of `info`. Callers want ovl_get_component.
OVL_API ovl_status ovl_read_component(const ovl_world *world, ovl_component component,
                                      ovl_component_info *info, size_t size);

/// Describes a component.
static inline ovl_status ovl_get_component(const ovl_world *world, ovl_component component,
                                           ovl_component_info *info)
{
    return ovl_read_component(world, component, info, sizeof *info);
}

/// Reads one of a component's transforms.
OVL_API ovl_status ovl_get_transform(const ovl_world *world, ovl_component component, ovl_transform_kind kind,
                                     ovl_transform *transform);

// Each function below sets `count` to the length of a list, and copies as much of it as fits.

/// A component's overlap list, in its order.
OVL_API ovl_status ovl_get_overlaps(const ovl_world *world, ovl_component component, ovl_component *list,
                                    size_t capacity, size_t *count);

/// A component's children, in attachment order.
OVL_API ovl_status ovl_get_children(const ovl_world *world, ovl_component component, ovl_component *list,
                                    size_t capacity, size_t *count);

/// The actors that a component ignores, as they were given.
OVL_API ovl_status ovl_get_ignores(const ovl_world *world, ovl_component component, ovl_actor *list,
                                   size_t capacity, size_t *count);

/// An actor's components, in creation order.
OVL_API ovl_status ovl_get_actor_components(const ovl_world *world, ovl_actor actor, ovl_component *list,
                                            size_t capacity, size_t *count);

/// Every component, in the order of their slots.
OVL_API ovl_status ovl_get_components(const ovl_world *world, ovl_component *list, size_t capacity,
                                      size_t *count);

/// Whether each of two components is in the other's overlap list.
OVL_API bool ovl_linked(const ovl_world *world, ovl_component first, ovl_component second);

/// Whether any component of one actor is linked to any of another.
OVL_API bool ovl_actors_linked(const ovl_world *world, ovl_actor first, ovl_actor second);

#endif
