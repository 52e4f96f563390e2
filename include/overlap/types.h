/// Values, handles, limits and status codes.
#ifndef OVERLAP_TYPES_H
#define OVERLAP_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define OVL_LINKAGE extern "C"
#else
#define OVL_LINKAGE
#endif

// On Windows, define OVL_DLL when linking the DLL. The CMake package does.
#if defined(_WIN32) && defined(OVL_BUILDING_DLL)
#define OVL_API OVL_LINKAGE __declspec(dllexport)
#elif defined(_WIN32) && defined(OVL_DLL)
#define OVL_API OVL_LINKAGE __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define OVL_API OVL_LINKAGE __attribute__((visibility("default")))
#else
#define OVL_API OVL_LINKAGE
#endif

#define OVL_VERSION_MAJOR 0
#define OVL_VERSION_MINOR 3
#define OVL_VERSION_PATCH 0

/// The largest magnitude of a coordinate, size or scale given to any call.
#define OVL_MAX_COORDINATE 1e15
/// The most components, and the most actors, that a world holds at once.
#define OVL_MAX_COMPONENTS 10000000
/// The longest chain of attached components, its top included.
#define OVL_MAX_HIERARCHY_DEPTH 1024
/// The most scopes open on one component.
#define OVL_MAX_SCOPE_DEPTH 1024
/// The most bones in one component.
#define OVL_MAX_BONES 65536
/// The most threads that a world uses.
#define OVL_MAX_THREADS 256
/// The most steps that a world remembers.
#define OVL_MAX_HISTORY 1024
/// Channels are numbered from 0 to one less than this.
#define OVL_CHANNEL_COUNT 32

/// What a call did. Values never change; new ones are appended.
typedef enum ovl_status {
    OVL_OK = 0,
    OVL_ERROR_INVALID_ARGUMENT, ///< a null pointer, an unknown enumerator, options that conflict
    OVL_ERROR_INVALID_NUMBER,   ///< NaN, infinity, a negative size or a zero quaternion
    OVL_ERROR_STALE_HANDLE,     ///< null, destroyed or never issued
    OVL_ERROR_UNKNOWN_BONE,     ///< a bone or socket that the component does not have
    OVL_ERROR_CYCLE,            ///< the parent is the component or one of its descendants
    OVL_ERROR_SCOPE_OPEN,       ///< not allowed while a scope is open
    OVL_ERROR_NO_SCOPE,         ///< there is no scope to revert or end
    OVL_ERROR_IN_CALLBACK,      ///< not allowed inside a handler or hook
    OVL_ERROR_CASCADE_LIMIT,    ///< handlers have caused too long a chain of changes
    OVL_ERROR_LIMIT,            ///< past a limit, which ovl_last_error names; see ovl_was_carried_out
    OVL_ERROR_UNSUPPORTED,      ///< this build or processor cannot do it
    OVL_ERROR_OUT_OF_MEMORY,    ///< an allocation failed during this call
    OVL_ERROR_WORLD_FAILED,     ///< an allocation failed earlier: restore or destroy the world
    OVL_ERROR_CORRUPT,          ///< ovl_validate found a broken invariant
    OVL_ERROR_CUT_SHORT,        ///< a save or recording ends too soon
    OVL_ERROR_DAMAGED,          ///< the bytes are not a valid save or recording
    OVL_ERROR_WRITE_FAILED,     ///< the caller's write function gave up, or its buffer is too small
    OVL_ERROR_DEPARTED,         ///< a replay did not do what the recorded run did
    OVL_ERROR_NOT_REMEMBERED    ///< a query asks for a time that is not in the history
} ovl_status;

/// A world. It owns everything in it.
typedef struct ovl_world ovl_world;

/// A hull, mesh or height field: see geometry.h.
typedef struct ovl_geometry ovl_geometry;

/// Names an actor of one world. All zeros is null. Slots are reused, generations are not.
typedef struct ovl_actor {
    uint32_t index, generation;
} ovl_actor;

/// Names a component of one world. All zeros is null. Slots are reused, generations are not.
typedef struct ovl_component {
    uint32_t index, generation;
} ovl_component;

/// A point or direction, in centimetres by convention.
typedef struct ovl_vec3 {
    double x, y, z;
} ovl_vec3;

/// A rotation. Calls normalise what they are given.
typedef struct ovl_quat {
    double x, y, z, w;
} ovl_quat;

/// Scales, then rotates, then translates.
typedef struct ovl_transform {
    ovl_vec3 position;
    ovl_quat rotation;
    ovl_vec3 scale;
} ovl_transform;

/// Bits that select parts of a transform.
enum {
    OVL_POSITION = 1,
    OVL_ROTATION = 2,
    OVL_SCALE = 4,
    OVL_ALL_PARTS = 7
};

/// The kinds of shape.
typedef enum ovl_shape_kind {
    OVL_SHAPE_NONE = 0,
    OVL_SHAPE_BOX,
    OVL_SHAPE_SPHERE,
    OVL_SHAPE_CAPSULE,
    OVL_SHAPE_GEOMETRY ///< a hull, mesh or height field, which is named beside the shape
} ovl_shape_kind;

/// A closed set, so touching is overlapping. Make one with ovl_box, ovl_sphere or ovl_capsule.
typedef struct ovl_shape {
    ovl_shape_kind kind;
    ovl_vec3 size; ///< half extents: a radius is x, and a capsule's half height is z
} ovl_shape;

/// In place of a triangle's index, for a shape that is not a mesh or height field.
#define OVL_NO_TRIANGLE UINT32_MAX

/// Where a moving shape met another.
typedef struct ovl_contact {
    double time;       ///< fraction of the move; a hit's includes the pull-back
    ovl_vec3 location; ///< the mover's position at contact, not pulled back
    ovl_vec3 normal;   ///< unit, from the other shape towards the mover
    ovl_vec3 point;    ///< where the two surfaces meet
    bool penetrating;  ///< they intersected at the start, and `normal` is the shortest way out
    uint32_t triangle; ///< of the other shape, or OVL_NO_TRIANGLE
} ovl_contact;

/// A component that a sweep or query found.
typedef struct ovl_hit {
    ovl_component component;
    uint64_t user_data;
    ovl_contact contact;
} ovl_hit;

/// The version of the library in use, as "major.minor.patch".
OVL_API const char *ovl_version(void);

/// A fixed sentence for any status. ovl_last_error gives the particulars.
OVL_API const char *ovl_status_message(ovl_status status);

/// Degrees to a rotation, Rz(yaw) * Ry(-pitch) * Rx(-roll), with the same bits on every machine.
OVL_API ovl_quat ovl_quat_from_angles(double pitch, double yaw, double roll);

/// A vector, in a spelling that C and C++ share.
static inline ovl_vec3 ovl_vec(double x, double y, double z)
{
    ovl_vec3 vector = {x, y, z};
    return vector;
}

/// The transform that changes nothing.
static inline ovl_transform ovl_identity(void)
{
    ovl_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return identity;
}

/// A box with these half extents.
static inline ovl_shape ovl_box(double half_x, double half_y, double half_z)
{
    ovl_shape box = {OVL_SHAPE_BOX, {half_x, half_y, half_z}};
    return box;
}

/// A sphere.
static inline ovl_shape ovl_sphere(double radius)
{
    ovl_shape sphere = {OVL_SHAPE_SPHERE, {radius, radius, radius}};
    return sphere;
}

/// A capsule along local Z. The half height includes the cap.
static inline ovl_shape ovl_capsule(double radius, double half_height)
{
    ovl_shape capsule = {OVL_SHAPE_CAPSULE, {radius, radius, half_height}};
    return capsule;
}

#endif
