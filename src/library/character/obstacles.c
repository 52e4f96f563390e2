// Two convex things are nearest either at an end of the core and the inside of a face, or at an edge.
// Points here are taken from the base of the core.
#include "character/obstacles.h"

#include <float.h>

// Only a cast that passes a curve at a tangent takes more than four.
#define MOST_STEPS 24

// A move that heads into a surface at a smaller angle goes along it.
#define LEAST_CLOSING 1e-9

// The nearest point of the edges so far.
typedef struct edge_search {
    double squared;
    ovl_vec3 point, apart;
} edge_search;

// `part / whole`, kept between 0 and 1.
static inline double share(double part, double whole)
{
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

// Of an upright edge it takes the highest point that will do.
static inline void try_edge(edge_search *best, ovl_vec3 a, ovl_vec3 b, double length)
{
    ovl_vec3 from = a.z > b.z ? a : b, along = ovl_sub(a.z > b.z ? b : a, from);
    double toward = -(from.x * along.x + from.y * along.y), across = along.x * along.x + along.y * along.y;
    ovl_vec3 point = ovl_advance(from, along, share(toward, across));
    if (point.z < 0 || point.z > length) {
        double end = point.z < 0 ? 0 : length;
        point =
            ovl_advance(from, along, share(toward + (end - from.z) * along.z, across + along.z * along.z));
    }
    ovl_vec3 apart = {-point.x, -point.y, ovl_clamp(point.z, 0, length) - point.z};
    double squared = ovl_dot(apart, apart);
    if (squared < best->squared)
        *best = (edge_search){squared, point, apart};
}

// Where the core meets an edge, it keeps the normal that it has.
static inline void take_edge(const edge_search *best, const ovl_upright *shape, ovl_proximity *nearest)
{
    double distance = sqrt(best->squared);
    nearest->pierced = distance <= 1e-6 * shape->radius;
    nearest->on_face = false;
    nearest->point = best->point;
    nearest->gap = distance;
    if (!nearest->pierced)
        nearest->normal = ovl_scale(best->apart, 1 / distance);
}

// How the core lies to a face's plane.
typedef struct facing {
    ovl_vec3 normal;
    double near, far; // the heights of its ends above the plane
    ovl_vec3 point;   // in the plane: under the nearer end, or where the core crosses
} facing;

static inline facing face_core(ovl_vec3 normal, double base_height, double length)
{
    double top_height = base_height + normal.z * length;
    facing self = {normal, ovl_min(base_height, top_height), ovl_max(base_height, top_height), {0, 0, 0}};
    if (self.near > 0)
        self.point = ovl_advance((ovl_vec3){0, 0, normal.z > 1e-9 ? 0 : length}, normal, -self.near);
    else
        self.point.z = length * share(fabs(base_height), self.far - self.near);
    return self;
}

// Its sign says which side of an edge the origin is on.
static inline double side_of(ovl_vec3 a, ovl_vec3 b, ovl_vec3 normal)
{
    return ovl_dot(ovl_cross(a, ovl_sub(b, a)), normal);
}

static inline void take_face(const facing *face, ovl_proximity *nearest)
{
    nearest->gap = face->near;
    nearest->normal = face->normal;
    nearest->point = face->point;
    nearest->on_face = true;
    nearest->pierced = face->near <= 0;
}

static inline double height_over(const ovl_plane *plane, ovl_vec3 point)
{
    return ovl_dot(plane->normal, point) - plane->offset;
}

static inline void try_edge_from_base(edge_search *best, ovl_vec3 from, ovl_vec3 along)
{
    ovl_vec3 point = ovl_advance(from, along, share(-ovl_dot(from, along), ovl_dot(along, along)));
    double squared = ovl_dot(point, point);
    if (squared < best->squared)
        *best = (edge_search){squared, point, ovl_negate(point)};
}

// What is all below the core, as floors are, is nearest to its base. So only an edge that the base is outside
// can be the nearest.
static inline void measure_floor(const ovl_vec3 corners[3], ovl_vec3 cross, const ovl_upright *shape,
                                 ovl_proximity *nearest)
{
    edge_search best = {.squared = DBL_MAX};
    for (int i = 0; i < 3; i++) {
        ovl_vec3 from = corners[i], to = corners[(i + 1) % 3];
        if (side_of(from, to, cross) < 0)
            try_edge_from_base(&best, from, ovl_sub(to, from));
    }
    if (best.squared < DBL_MAX) {
        take_edge(&best, shape, nearest);
        return;
    }
    double height = -ovl_dot(cross, corners[0]), factor = copysign(1 / ovl_length(cross), height);
    facing face = {ovl_scale(cross, factor), height * factor, 0, {0, 0, 0}};
    face.point = ovl_scale(face.normal, -face.near);
    take_face(&face, nearest);
}

static void measure_triangle(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_proximity *nearest)
{
    const ovl_vec3 *outline = obstacle->outline;
    const ovl_vec3 a = ovl_sub(outline[0], shape->base), b = ovl_sub(outline[1], shape->base),
                   c = ovl_sub(outline[2], shape->base);
    const ovl_vec3 first = ovl_sub(outline[1], outline[0]), second = ovl_sub(outline[2], outline[0]);
    const ovl_vec3 cross = ovl_cross(first, second);

    // A triangle that is hardly wider than its rounding could face any way.
    if (ovl_dot(cross, cross) > 1e-20 * ovl_dot(first, first) * ovl_dot(second, second) + 1e-290) {
        if (ovl_max(ovl_max(a.z, b.z), c.z) < -shape->radius / 64) {
            measure_floor((ovl_vec3[]){a, b, c}, cross, shape, nearest);
            return;
        }
        ovl_vec3 normal = ovl_scale(cross, 1 / ovl_length(cross));
        double height = -ovl_dot(normal, a);
        double side = 2 * height + normal.z * shape->length < 0 ? -1 : 1; // that the core's middle is on
        facing face = face_core(ovl_scale(normal, side), side * height, shape->length);
        ovl_vec3 p = ovl_sub(a, face.point), q = ovl_sub(b, face.point), r = ovl_sub(c, face.point);
        if (ovl_min(ovl_min(side_of(p, q, normal), side_of(q, r, normal)), side_of(r, p, normal)) >= 0) {
            take_face(&face, nearest);
            return;
        }
        nearest->normal = face.normal;
    }
    edge_search best = {.squared = DBL_MAX};
    try_edge(&best, a, b, shape->length);
    try_edge(&best, b, c, shape->length);
    try_edge(&best, c, a, shape->length);
    take_edge(&best, shape, nearest);
}

// A mirror turns the ring the other way round.
static bool is_in_face(const ovl_obstacle *obstacle, uint32_t index, ovl_vec3 point)
{
    const ovl_face *face = &obstacle->solid.form->faces[index];
    const uint16_t *ring = obstacle->solid.form->rings + face->first;
    ovl_vec3 previous = ovl_sub(obstacle->solid.corners[ring[face->count - 1]], point);
    double least = 0, most = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        ovl_vec3 next = ovl_sub(obstacle->solid.corners[ring[i]], point);
        double side = side_of(previous, next, obstacle->solid.faces[index].normal);
        least = ovl_min(least, side);
        most = ovl_max(most, side);
        previous = next;
    }
    return (least < 0) != (most > 0);
}

// Faces that share a bit only make more edges to try.
static inline uint64_t bit_of(uint32_t face)
{
    return (uint64_t)1 << face % 64;
}

// Only an edge of a face that the core is partly in front of can be the nearest.
static void measure_edges(const ovl_obstacle *obstacle, uint64_t exposed, const ovl_upright *shape,
                          ovl_proximity *nearest)
{
    const ovl_polytope *form = obstacle->solid.form;
    const ovl_vec3 *corners = obstacle->solid.corners;
    edge_search best = {.squared = DBL_MAX};
    for (const ovl_edge *edge = form->edges; edge < form->edges + form->edge_count; edge++)
        if (form->face_count <= 2 || exposed & (bit_of(edge->faces[0]) | bit_of(edge->faces[1])))
            try_edge(&best, ovl_sub(corners[edge->ends[0]], shape->base),
                     ovl_sub(corners[edge->ends[1]], shape->base), shape->length);
    if (form->edge_count == 0)
        try_edge(&best, ovl_sub(corners[0], shape->base), ovl_sub(corners[0], shape->base), shape->length);
    take_edge(&best, shape, nearest);
}

static inline facing face_polytope(const ovl_obstacle *obstacle, uint32_t index, const ovl_upright *shape)
{
    const ovl_plane *plane = &obstacle->solid.faces[index];
    return face_core(plane->normal, height_over(plane, shape->base), shape->length);
}

// If it is nearest inside a face, that is the face which the core is furthest in front of.
static void measure_polytope(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_proximity *nearest)
{
    const ovl_polytope *form = obstacle->solid.form;
    uint64_t exposed = 0;
    uint32_t way_out = 0;
    double furthest = -DBL_MAX;
    for (uint32_t i = 0; i < form->face_count; i++) {
        const ovl_plane *plane = &obstacle->solid.faces[i];
        double base = height_over(plane, shape->base), top = base + plane->normal.z * shape->length;
        double near = ovl_taxicab_length(plane->normal) > 0 ? ovl_min(base, top) : -DBL_MAX;
        exposed |= ovl_max(base, top) >= 0 ? bit_of(i) : 0;
        way_out = near > furthest ? i : way_out;
        furthest = ovl_max(near, furthest);
    }
    if (furthest > -DBL_MAX) {
        facing face = face_polytope(obstacle, way_out, shape);
        take_face(&face, nearest);
        bool is_enclosed = !exposed && form->face_count > 2;
        if (is_enclosed || (furthest > 0 && is_in_face(obstacle, way_out, ovl_add(face.point, shape->base))))
            return;
    }
    // The core may cross any face. And others may lie in the same plane, as when a hull is scaled flat.
    for (uint32_t i = 0; i < form->face_count; i++) {
        if (!(exposed & bit_of(i)) || (furthest > 0 && i == way_out))
            continue;
        facing face = face_polytope(obstacle, i, shape);
        bool may_be_nearest = furthest <= 0 ? face.far >= 0 : face.near >= furthest - 1e-9 * shape->radius;
        if (may_be_nearest && is_in_face(obstacle, i, ovl_add(face.point, shape->base)))
            return;
    }
    measure_edges(obstacle, exposed, shape, nearest);
}

static void measure_round(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_proximity *nearest)
{
    edge_search best = {.squared = DBL_MAX};
    ovl_vec3 a = ovl_sub(obstacle->round.ends[0], shape->base),
             b = ovl_sub(obstacle->round.ends[1], shape->base);
    try_edge(&best, a, b, shape->length);
    take_edge(&best, shape, nearest);
    ovl_vec3 aside = {a.y - b.y, b.x - a.x, 0};
    if (nearest->pierced && !ovl_is_zero(aside))
        nearest->normal = ovl_unit(aside);
    nearest->gap -= obstacle->round.radius;
    nearest->point = ovl_advance(nearest->point, nearest->normal, obstacle->round.radius);
}

void ovl_measure_obstacle(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_proximity *nearest)
{
    nearest->normal = (ovl_vec3){1, 0, 0}; // for when any way out is as good as another
    if (obstacle->kind == OVL_OBSTACLE_TRIANGLE)
        measure_triangle(obstacle, shape, nearest);
    else if (obstacle->kind == OVL_OBSTACLE_POLYTOPE)
        measure_polytope(obstacle, shape, nearest);
    else
        measure_round(obstacle, shape, nearest);
    nearest->gap -= shape->radius;
    nearest->point = ovl_add(nearest->point, shape->base);
    nearest->component = obstacle->component;
    nearest->triangle = obstacle->triangle;
    nearest->is_character = obstacle->is_character;
}

bool ovl_is_behind_a_face(const ovl_obstacle *polytope, const ovl_upright *shape, ovl_vec3 move, double gap)
{
    double furthest = -DBL_MAX;
    for (uint32_t i = 0; i < polytope->solid.form->face_count; i++) {
        const ovl_plane *face = &polytope->solid.faces[i];
        double rise = face->normal.z * shape->length, away = ovl_dot(face->normal, move);
        furthest = ovl_max(furthest, height_over(face, shape->base) + ovl_min(rise, 0) + ovl_min(away, 0));
    }
    return furthest >= shape->radius + gap;
}

// Newton's method. The gap is a convex function of the time, so no step can pass the first contact. Steps aim
// at twice the slack, so that they stride over what the shape only brushes.
bool ovl_cast_at_obstacle(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_vec3 move, double slack,
                          ovl_proximity *met, double *time)
{
    const double least_closing = LEAST_CLOSING * ovl_taxicab_length(move);
    ovl_upright moved = *shape;
    double now = 0;
    for (int step = 0;; step++) {
        ovl_measure_obstacle(obstacle, &moved, met);
        double closing = -ovl_dot(met->normal, move);
        if (closing <= least_closing || met->gap - closing * (1 - now) >= -slack)
            return false;
        if (met->gap <= (met->on_face ? slack / 16 : -slack) || step == MOST_STEPS) {
            *time = share(now * closing + met->gap, closing);
            return true;
        }
        now = share(now * closing + met->gap + 2 * slack, closing);
        moved.base = ovl_advance(shape->base, move, now);
    }
}
