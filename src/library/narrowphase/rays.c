#include "narrowphase/rays.h"

// Which side of each edge the line passes, after Moller and Trumbore; then the plane.
static ovl_verdict try_triangle(const ovl_part_pair *pair, double *time, ovl_vec3 *normal)
{
    const ovl_vec3 *corners = pair->target.corners;
    ovl_vec3 start = ovl_sub(pair->offset, corners[0]);
    ovl_vec3 first = ovl_sub(corners[1], corners[0]);
    ovl_vec3 second = ovl_sub(corners[2], corners[0]);
    ovl_vec3 across = ovl_cross(pair->travel, second);
    double u = ovl_dot(start, across);
    double v = ovl_dot(pair->travel, ovl_cross(start, first));
    double w = ovl_dot(first, across) - u - v;
    double least = ovl_min(ovl_min(u, v), w);
    double most = ovl_max(ovl_max(u, v), w);
    double slack = pair->tie * ovl_taxicab_length(pair->travel) *
                   ovl_taxicab_length(ovl_add(ovl_abs(first), ovl_abs(second)));
    if (ovl_min(most, -least) > slack) {
        return OVL_MISS;
    }
    if (ovl_max(least, -most) <= slack) {
        return OVL_UNSURE;
    }
    *normal = ovl_face_normal(&pair->target, 0);
    double height = ovl_dot(start, *normal);
    if (height < 0) {
        height = -height;
        *normal = ovl_negate(*normal);
    }
    double closing = -ovl_dot(pair->travel, *normal);
    double last_height = height - closing * pair->end;
    if (height <= pair->tie || fabs(last_height) <= pair->tie) {
        return OVL_UNSURE;
    }
    if (last_height > 0) {
        return OVL_MISS;
    }
    *time = height / closing;
    return OVL_HIT;
}

static double height_above(const ovl_part *part, uint32_t face, ovl_vec3 normal, ovl_vec3 point)
{
    return ovl_dot(ovl_sub(point, ovl_face_corner(part, face)), normal);
}

// Clips the line to the planes of the faces, each moved out by the tie.
static ovl_verdict try_polytope(const ovl_part_pair *pair, double *time, ovl_vec3 *normal)
{
    const ovl_part *part = &pair->target;
    uint32_t entered = OVL_NONE;
    double enter = 0;
    double leave = pair->end;
    for (uint32_t face = 0; face < part->form->face_count; face++) {
        ovl_vec3 outward = ovl_face_normal(part, face);
        double height = height_above(part, face, outward, pair->offset);
        double closing = -ovl_dot(pair->travel, outward);
        bool out_first = height - pair->tie > closing * enter;
        bool out_last = height - pair->tie > closing * leave;
        if (out_first && out_last) {
            return OVL_MISS;
        }
        if (out_first) {
            enter = (height - pair->tie) / closing;
            entered = face;
            *time = height / closing;
            *normal = outward;
        } else if (out_last) {
            leave = (height - pair->tie) / closing;
        }
    }
    if (entered == OVL_NONE || !(*time < pair->end)) {
        return OVL_UNSURE;
    }
    ovl_vec3 point = ovl_advance(pair->offset, pair->travel, *time);
    for (uint32_t face = 0; face < part->form->face_count; face++) {
        ovl_vec3 outward = ovl_face_normal(part, face);
        if (face != entered && !ovl_is_zero(outward) &&
            height_above(part, face, outward, point) >= -pair->tie) {
            return OVL_UNSURE;
        }
    }
    return OVL_HIT;
}

ovl_verdict ovl_try_ray(const ovl_part_pair *pair, double *time, ovl_vec3 *normal)
{
    return pair->target.triangle != OVL_NO_TRIANGLE ? try_triangle(pair, time, normal)
                                                    : try_polytope(pair, time, normal);
}

void ovl_find_faces(const ovl_part *part, ovl_vec3 point, double tolerance, ovl_vec3 travel, ovl_faces *faces)
{
    double rounding = 0x1p-48 * ovl_taxicab_length(travel);
    faces->count = 0;
    for (uint32_t face = 0; face < part->form->face_count; face++) {
        ovl_vec3 normal = ovl_face_normal(part, face);
        if (ovl_is_zero(normal) || !(height_above(part, face, normal, point) >= -tolerance)) {
            continue;
        }
        // Rounding alone does not put a face ahead of an earlier one.
        double rate = ovl_dot(normal, travel) + rounding;
        int at = faces->count;
        faces->count += faces->count < OVL_MOST_FACES;
        for (; at > 0 && rate < ovl_dot(faces->normals[at - 1], travel); at--) {
            if (at < OVL_MOST_FACES) {
                faces->normals[at] = faces->normals[at - 1];
            }
        }
        if (at < OVL_MOST_FACES) {
            faces->normals[at] = normal;
        }
    }
}

double ovl_apply_point_rule(const ovl_part *part, ovl_vec3 point, double tie, ovl_vec3 travel,
                            bool penetrating, ovl_vec3 *normal)
{
    ovl_faces faces;
    ovl_find_faces(part, point, tie, travel, &faces);
    if (!penetrating && faces.count > 0) {
        *normal = faces.normals[0];
    }
    return faces.count > 1 && part->triangle == OVL_NO_TRIANGLE ? tie : 0;
}
