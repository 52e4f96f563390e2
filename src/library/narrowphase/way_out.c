// The shortest way out, for cores that touch or overlap.
//
// It is the normal of a face of the Minkowski difference, and each of those is a face of one part or
// comes from an edge of each. Looking through them needs no memory, and finds every tie. Most are ruled
// out at once by how far they lie from a point that the cores share.
#include "narrowphase/part.h"

#include <overlap/geometry.h>

enum {
    FEW_CROSSINGS = 64
};

// A bit for each face that the way out may lie on or beside.
typedef struct face_set {
    uint32_t flush; // the one that faces along the best way out so far, or OVL_NONE
    uint32_t words[2 * OVL_MAX_HULL_CORNERS / 32];
} face_set;

typedef struct contest {
    const ovl_part_pair *pair;
    ovl_vec3 offset;
    double least; // depth so far
    bool has_axis;
    ovl_vec3 normal;
    double depth, rate; // of `normal`
} contest;

static double depth_along(const ovl_part_pair *pair, ovl_vec3 offset, ovl_vec3 normal)
{
    return ovl_dot(ovl_sub(ovl_difference_support(pair, normal), offset), normal);
}

static bool in_contention(const contest *field, double depth)
{
    return depth <= field->least + field->pair->tie;
}

// Something with no thickness is touched on both faces at once, but was not reached from behind.
static bool is_behind(const contest *field, ovl_vec3 normal, double depth)
{
    const ovl_part_pair *pair = field->pair;
    return ovl_dot(ovl_sub(field->offset, pair->offset), normal) > pair->tie &&
           depth + depth_along(pair, field->offset, ovl_negate(normal)) + pair->radius <= 2 * pair->tie;
}

// The last resort for a tie is the order in which a box's faces come: x, y, z, and positive first.
static double precedence(ovl_vec3 normal)
{
    return ovl_dot(ovl_abs(normal), (ovl_vec3){4, 2, 1}) + (normal.x + normal.y + normal.z) / 16;
}

static void enter(contest *field, ovl_vec3 normal)
{
    const ovl_part_pair *pair = field->pair;
    double depth = depth_along(pair, field->offset, normal);
    if (!in_contention(field, depth) || is_behind(field, normal, depth)) {
        return;
    }
    field->least = ovl_min(field->least, depth);
    double rate = ovl_dot(normal, pair->travel);
    double rounding = 0x1p-48 * ovl_taxicab_length(pair->travel);
    if (!in_contention(field, field->depth) || rate > field->rate + rounding ||
        (rate >= field->rate - rounding && precedence(normal) > precedence(field->normal))) {
        field->normal = normal;
        field->depth = depth;
        field->rate = rate;
    }
}

// `shared` is measured from the part's position, and `sense` is -1 for the mover.
static void enter_faces(contest *field, const ovl_part *part, ovl_vec3 shared, double sense, face_set *near)
{
    uint32_t count = part->form->face_count;
    memset(near->words, 0, (count + 31) / 32 * sizeof *near->words);
    for (uint32_t face = 0; face < count; face++) {
        ovl_vec3 normal = ovl_face_normal(part, face);
        bool has_area = !ovl_is_zero(normal);
        field->has_axis |= has_area;
        if (has_area &&
            !in_contention(field, ovl_dot(ovl_sub(ovl_face_corner(part, face), shared), normal))) {
            continue;
        }
        near->words[face / 32] |= 1U << face % 32;
        if (has_area) {
            enter(field, ovl_scale(normal, sense));
        }
    }
}

static bool is_near(const ovl_part *part, const face_set *near, const ovl_edge *edge)
{
    return part->form->face_count == 0 || near->words[edge->faces[0] / 32] >> edge->faces[0] % 32 & 1 ||
           near->words[edge->faces[1] / 32] >> edge->faces[1] % 32 & 1;
}

// An edge and the further corners of its faces, measured from its start.
typedef struct ridge {
    ovl_vec3 start, along, wings[2];
} ridge;

static ridge ridge_of(const ovl_part *part, const ovl_edge *edge)
{
    ovl_vec3 start = ovl_corner(part, edge->ends[0]);
    return (ridge){
        start,
        ovl_sub(ovl_corner(part, edge->ends[1]), start),
        {ovl_sub(ovl_corner(part, edge->wings[0]), start), ovl_sub(ovl_corner(part, edge->wings[1]), start)}};
}

// Two edges make a face only if a plane along both has each part wholly on its own side.
static void enter_crossing(contest *field, const ridge *target, const ridge *mover)
{
    ovl_vec3 axis = ovl_true_cross(target->along, mover->along);
    double length = ovl_taxicab_length(axis);
    if (!(length > 0)) {
        return;
    }
    field->has_axis = true;
    const double heights[4] = {ovl_dot(axis, target->wings[0]), ovl_dot(axis, target->wings[1]),
                               -ovl_dot(axis, mover->wings[0]), -ovl_dot(axis, mover->wings[1])};
    for (int sense = 1; sense >= -1; sense -= 2) {
        double highest = ovl_max(ovl_max(sense * heights[0], sense * heights[1]),
                                 ovl_max(sense * heights[2], sense * heights[3]));
        if (highest > field->pair->tolerance * length) {
            continue;
        }
        ovl_vec3 normal = ovl_scale(ovl_unit(axis), sense);
        if (in_contention(field,
                          ovl_dot(ovl_sub(ovl_sub(target->start, mover->start), field->offset), normal))) {
            enter(field, normal);
        }
    }
}

// Whether every way out across an edge of the mover is too deep. Those ways lie between the normals of its
// faces, so it is enough that one corner of the target is too far behind both.
static bool is_buried(const contest *field, const ovl_edge *edge, ovl_vec3 start)
{
    const ovl_part_pair *pair = field->pair;
    ovl_vec3 first = ovl_face_normal(&pair->mover, edge->faces[0]);
    ovl_vec3 second = ovl_face_normal(&pair->mover, edge->faces[1]);
    ovl_vec3 corner = ovl_support(&pair->target, ovl_negate(ovl_add(first, second)));
    ovl_vec3 behind = ovl_sub(ovl_add(start, field->offset), corner);
    double depth = ovl_min(ovl_dot(behind, first), ovl_dot(behind, second));
    return depth > 0 && !in_contention(field, depth);
}

// The near face whose normal is `normal`, but for rounding. Otherwise OVL_NONE.
static uint32_t find_face(const ovl_part *part, const face_set *near, ovl_vec3 normal)
{
    for (uint32_t face = 0; face < part->form->face_count; face++) {
        if (near->words[face / 32] >> face % 32 & 1 &&
            ovl_taxicab_length(ovl_sub(ovl_face_normal(part, face), normal)) <= 0x1p-44) {
            return face;
        }
    }
    return OVL_NONE;
}

// Where two faces lie flat against each other, every edge of one crosses every edge of the other in the
// faces' own normal, which has been entered. Small faces are not worth looking for.
static void find_flush_faces(const contest *field, face_set *near_target, face_set *near_mover)
{
    const ovl_part *target = &field->pair->target;
    const ovl_part *mover = &field->pair->mover;
    near_target->flush = near_mover->flush = OVL_NONE;
    if (target->form->corner_count * mover->form->corner_count <= FEW_CROSSINGS) {
        return;
    }
    uint32_t below = find_face(target, near_target, field->normal);
    uint32_t above = find_face(mover, near_mover, ovl_negate(field->normal));
    if (below != OVL_NONE && above != OVL_NONE &&
        target->form->faces[below].count * mover->form->faces[above].count > FEW_CROSSINGS) {
        near_target->flush = below;
        near_mover->flush = above;
    }
}

static bool is_flush(const face_set *near, const ovl_edge *edge)
{
    return edge->faces[0] == near->flush || edge->faces[1] == near->flush;
}

// Lists the target's near edges that are not flush. False if they are too many.
static bool list_other_edges(const ovl_part *target, const face_set *near, uint32_t edges[FEW_CROSSINGS],
                             uint32_t *count)
{
    for (uint32_t i = 0; i < target->form->edge_count; i++) {
        if (is_near(target, near, &target->form->edges[i]) && !is_flush(near, &target->form->edges[i])) {
            if (*count == FEW_CROSSINGS) {
                return false;
            }
            edges[(*count)++] = i;
        }
    }
    return true;
}

static void enter_crossings(contest *field, const face_set *near_target, const face_set *near_mover)
{
    const ovl_part *target = &field->pair->target;
    const ovl_part *mover = &field->pair->mover;
    uint32_t others[FEW_CROSSINGS], other_count = 0;
    bool has_few_others =
        near_target->flush != OVL_NONE && list_other_edges(target, near_target, others, &other_count);
    for (uint32_t i = 0; i < mover->form->edge_count; i++) {
        const ovl_edge *edge = &mover->form->edges[i];
        if (!is_near(mover, near_mover, edge)) {
            continue;
        }
        ridge own = ridge_of(mover, edge);
        bool flush = is_flush(near_mover, edge), listed = flush && has_few_others;
        if (!listed && mover->form->face_count > 2 && target->form->face_count > 2 &&
            is_buried(field, edge, own.start)) {
            continue;
        }
        for (uint32_t j = 0; j < (listed ? other_count : target->form->edge_count); j++) {
            const ovl_edge *crossed = &target->form->edges[listed ? others[j] : j];
            if (is_near(target, near_target, crossed) && !(flush && is_flush(near_target, crossed))) {
                ridge other = ridge_of(target, crossed);
                enter_crossing(field, &other, &own);
            }
        }
    }
}

// The longest line from a part's first corner to another.
static ovl_vec3 length_of(const ovl_part *part, ovl_vec3 longest)
{
    for (uint32_t i = 1; i < part->form->corner_count; i++) {
        ovl_vec3 line = ovl_sub(ovl_corner(part, i), ovl_corner(part, 0));
        longest = ovl_taxicab_length(line) > ovl_taxicab_length(longest) ? line : longest;
    }
    return longest;
}

// A point or a segment has a whole sphere or circle of ways out.
static void enter_sideways(contest *field)
{
    const ovl_part_pair *pair = field->pair;
    ovl_vec3 axis = ovl_direction(length_of(&pair->mover, length_of(&pair->target, (ovl_vec3){0, 0, 0})));
    const ovl_vec3 directions[4] = {pair->travel, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 4; i++) {
        ovl_vec3 way = ovl_is_zero(axis) ? directions[i] : ovl_cross(axis, ovl_cross(directions[i], axis));
        if (!ovl_is_zero(way)) {
            enter(field, ovl_direction(way));
            enter(field, ovl_negate(ovl_direction(way)));
        }
    }
}

ovl_vec3 ovl_way_out(const ovl_part_pair *pair, ovl_vec3 offset, ovl_vec3 shared, ovl_vec3 guess)
{
    // The guess only bounds the depth: its rate is such that any true face as shallow displaces it.
    double depth = ovl_max(depth_along(pair, offset, guess), 0);
    contest field = {pair, offset, depth, false, guess, depth, -(double)INFINITY};
    face_set near_target, near_mover;
    enter_faces(&field, &pair->target, shared, 1, &near_target);
    enter_faces(&field, &pair->mover, ovl_sub(shared, offset), -1, &near_mover);
    find_flush_faces(&field, &near_target, &near_mover);
    enter_crossings(&field, &near_target, &near_mover);
    if (!field.has_axis) {
        enter_sideways(&field);
    }
    return field.normal;
}
