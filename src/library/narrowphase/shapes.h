// Shapes in world space, and the exact tests between them. Pure functions.
#pragma once

#include "math/transform.h"

#include <overlap/geometry.h>

// A shape with its scale applied. A sphere's size is (r, r, r) and a capsule's (r, r, half height),
// with r at most the half height, so `size` is also the reach of any unrotated shape.
// A geometry's `size` is its scale, with the signs.
typedef struct ovl_volume {
    ovl_shape_kind kind;
    ovl_vec3 position;
    ovl_quat rotation;
    ovl_vec3 size;
    const ovl_geometry *geometry; // read only if the kind is OVL_SHAPE_GEOMETRY
} ovl_volume;

// The size of `shape` under `scale`, as ovl_volume holds it. Zero for no shape.
ovl_vec3 ovl_scaled_size(const ovl_shape *shape, ovl_vec3 scale);

// For a geometry, the caller then sets `geometry`.
static inline ovl_volume ovl_make_volume(const ovl_shape *shape, const ovl_transform *transform)
{
    return (ovl_volume){shape->kind, transform->position, transform->rotation,
                        ovl_scaled_size(shape, transform->scale), NULL};
}

static inline ovl_volume ovl_point_volume(ovl_vec3 point)
{
    return (ovl_volume){OVL_SHAPE_SPHERE, point, {0, 0, 0, 1}, {0, 0, 0}, NULL};
}

static inline bool ovl_is_aligned_box(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX && ovl_is_unrotated(volume->rotation);
}

// Half extents of a primitive's axis-aligned bounds about its position.
ovl_vec3 ovl_reach(const ovl_volume *volume);

// Takes constant time. No test reports a contact further outside two extents than 1e-8 of their largest
// reaches (and of a cast's travel). A cast of a point may add 2^-51 of the target's largest coordinate.
ovl_extent ovl_extent_of(const ovl_volume *volume);

// The one test that decides overlap. Callers pass the earlier-created shape first.
bool ovl_intersect(const ovl_volume *first, const ovl_volume *second);

// The distance or depth between two shapes. False if it is more than `within`, which may be infinite.
// It is at most 0 exactly when ovl_intersect(asking, other) holds.
bool ovl_find_gap(const ovl_volume *asking, const ovl_volume *other, double within, ovl_gap *gap);

// A shape that goes from its position by `travel`, which may be zero, and what is wanted of its contacts.
typedef struct ovl_path {
    const ovl_volume *mover;
    ovl_vec3 travel;
    double limit;  // later ones are of no interest; it never changes those that are found
    bool entering; // only those that block
    bool any;      // any will do, and not only the first
} ovl_path;

typedef struct ovl_meeting {
    ovl_contact contact;
    uint32_t own_triangle;

    // Above 0 if a point met an edge or corner, to within this. Its normal, and so whether it blocks, then
    // depend on what else is there, and the caller must settle both with an ovl_junction.
    double edge_blur;
} ovl_meeting;

// The first contact that the path wants. It is penetrating exactly when the parts intersect at the start.
// Of several equally valid normals it gives the one least against the travel, unless the mover is a point.
bool ovl_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting);

// The same, and ovl_find_gap, for each triangle of a mesh, in any order. With two meshes that is each pair of
// triangles, and any other target counts as one.
typedef void ovl_meeting_sink(void *context, ovl_meeting *meeting);
typedef void ovl_gap_sink(void *context, const ovl_gap *gap);
void ovl_meet_each(const ovl_path *path, const ovl_volume *target, ovl_meeting_sink *sink, void *context);
void ovl_find_each_gap(const ovl_volume *asking, const ovl_volume *other, double within, ovl_gap_sink *sink,
                       void *context);

// Outlines that overlap by no more than this fraction of the mover's least half extent only graze.
#define OVL_GRAZE 1e-4

// A move that heads into a surface by less than 1e-6 slides along it.
static inline bool ovl_heads_into(ovl_vec3 travel, ovl_vec3 normal)
{
    double length = ovl_length(travel);
    return length > 0 && ovl_dot(travel, normal) / length < -1e-6;
}

// Contacts are ordered by this. It drops a time's last 16 bits, so that rounding seldom breaks a tie.
static inline uint64_t ovl_time_rank(double time)
{
    return time > 0 ? (ovl_bits_of(time) + 0x8000) >> 16 : 0;
}

// No later time has the same rank.
static inline double ovl_latest_tie(double time)
{
    return time + 0x1p-34 * time;
}

// More faces than this seldom meet at a corner. Those least against the move are then left out.
#define OVL_MOST_FACES 8

typedef struct ovl_faces {
    ovl_vec3 normals[OVL_MOST_FACES];
    int count;
} ovl_faces;

// The parts that lie where a point met an edge. The order in which they are joined does not matter.
typedef struct ovl_junction {
    ovl_contact contact;
    ovl_vec3 travel;
    double blur;     // only shapes this near to the contact's point, give or take rounding, need be joined
    ovl_faces faces; // of the part met, most against the move first
    uint32_t shared; // a bit for each that all the parts have
    bool pinched;    // the point would go between one of them and a face that lies against it
} ovl_junction;

void ovl_begin_junction(ovl_junction *junction, ovl_vec3 travel, const ovl_volume *target,
                        const ovl_meeting *meeting);
void ovl_join(ovl_junction *junction, const ovl_volume *other);

// A face normal that the parts share, if the point arrives from outside or would go between them.
ovl_vec3 ovl_junction_normal(const ovl_junction *junction);
