#include "narrowphase/rays.h"

#include "mesh/geometry.h"

// Which side of each edge the line passes, after Moller and Trumbore; then the plane.
OVL_SPECIALISED ovl_verdict try_triangle(const ovl_vec3 corners[3], double size, ovl_vec3 offset,
                                         ovl_vec3 travel, double end, double tie, double *time,
                                         ovl_vec3 *normal)
{
    ovl_vec3 start = ovl_sub(offset, corners[0]);
    ovl_vec3 first = ovl_sub(corners[1], corners[0]);
    ovl_vec3 second = ovl_sub(corners[2], corners[0]);
    ovl_vec3 across = ovl_cross(travel, second);
    double u = ovl_dot(start, across);
    double v = ovl_dot(travel, ovl_cross(start, first));
    double w = ovl_dot(first, across) - u - v;
    double least = ovl_min(ovl_min(u, v), w);
    double most = ovl_max(ovl_max(u, v), w);
    double slack =
        tie * ovl_taxicab_length(travel) * ovl_taxicab_length(ovl_add(ovl_abs(first), ovl_abs(second)));
    if (ovl_min(most, -least) > slack) {
        return OVL_MISS;
    }
    if (ovl_max(least, -most) <= slack) {
        return OVL_UNSURE;
    }
    *normal = ovl_triangle_normal(corners, size);
    double height = ovl_dot(start, *normal);
    if (height < 0) {
        height = -height;
        *normal = ovl_negate(*normal);
    }
    double closing = -ovl_dot(travel, *normal);
    double last_height = height - closing * end;
    if (height <= tie || fabs(last_height) <= tie) {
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
    return pair->target.triangle != OVL_NO_TRIANGLE
               ? try_triangle(pair->target.corners, pair->target.size, pair->offset, pair->travel, pair->end,
                              pair->tie, time, normal)
               : try_polytope(pair, time, normal);
}

// A ray in the frame of a mesh, and its best contact so far.
typedef struct mesh_ray {
    ovl_bvh_search search;
    const ovl_path *path;
    double distance, drift, slop, limit;
    ovl_verdict verdict;
    uint32_t triangle;
    double time;
    ovl_vec3 normal;
} mesh_ray;

static double tie_for(const mesh_ray *self, double target_size)
{
    return ovl_part_tie(self->distance, 0, self->drift,
                        ovl_part_tolerance(self->distance, 0, target_size, self->slop));
}

static void try_mesh_triangle(void *context, uint32_t triangle)
{
    mesh_ray *self = context;
    const ovl_bvh_search *search = &self->search;
    ovl_vec3 corners[3], normal;
    ovl_corners_of(search->mesh, triangle, corners);
    double size = 0, time;
    for (int i = 0; i < 3; i++) {
        corners[i] = ovl_mul(corners[i], search->scale);
        size = ovl_max(size, ovl_taxicab_length(corners[i]));
    }
    ovl_verdict verdict = try_triangle(corners, size, search->block.centre, search->travel, 1,
                                       tie_for(self, size), &time, &normal);
    if (verdict == OVL_UNSURE) {
        self->verdict = OVL_UNSURE;
        self->limit = -1;
    }
    if (verdict != OVL_HIT || time > self->limit ||
        (self->path->entering && !ovl_heads_into(search->travel, normal))) {
        return;
    }
    if (self->verdict == OVL_HIT) {
        uint64_t rank = ovl_time_rank(time), best_rank = ovl_time_rank(self->time);
        if (rank != best_rank ? rank > best_rank : triangle > self->triangle) {
            return;
        }
    }
    self->verdict = OVL_HIT;
    self->triangle = triangle;
    self->time = time;
    self->normal = normal;
    self->limit = self->path->any ? -1 : ovl_min(self->limit, ovl_latest_tie(time));
}

// This gives the bits that the midphase would, without making parts and a pair of them.
ovl_verdict ovl_try_ray_at_mesh(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    ovl_extent bounds = ovl_own_extent(target->geometry, target->size);
    double size = ovl_taxicab_length(bounds.centre) + ovl_taxicab_length(bounds.reach);
    ovl_vec3 offset = ovl_sub(path->mover->position, target->position), travel = path->travel;
    if (!(ovl_taxicab_length(offset) <= OVL_FAR_APART * size) || ovl_is_zero(travel)) {
        return OVL_UNSURE;
    }
    mesh_ray self;
    self.path = path;
    self.drift = ovl_drift(target->position, ovl_taxicab_length(offset));
    self.slop = ovl_slop(0, target->position, size);
    self.limit = ovl_latest_tie(path->limit);
    self.verdict = OVL_MISS;
    ovl_basis frame;
    bool turned = !ovl_is_unrotated(target->rotation);
    if (turned) {
        frame = ovl_make_basis(target->rotation);
        offset = ovl_into_basis(&frame, offset);
        travel = ovl_into_basis(&frame, travel);
    }
    self.distance = ovl_taxicab_length(offset);
    double blur = 2 * tie_for(&self, size);
    self.search = (ovl_bvh_search){
        target->geometry,  target->size, {offset, {blur, blur, blur}}, travel, false, &self.limit, &self,
        try_mesh_triangle, NULL};
    ovl_trace_bvh(&self.search);
    if (self.verdict != OVL_HIT) {
        return self.verdict;
    }

    ovl_vec3 point = ovl_advance(offset, travel, self.time);
    frame = turned ? frame : ovl_make_basis((ovl_quat){0, 0, 0, 1});
    double time = ovl_min(self.time, 1);
    ovl_contact *contact = &meeting->contact;
    contact->time = time;
    contact->location = ovl_advance(path->mover->position, path->travel, time);
    contact->normal = ovl_grow(turned ? ovl_out_of_basis(&frame, self.normal) : self.normal, 0);
    contact->point = ovl_add(target->position, ovl_out_of_basis(&frame, point));
    contact->penetrating = false;
    contact->triangle = self.triangle;
    meeting->own_triangle = OVL_NO_TRIANGLE;
    meeting->edge_blur = 0;
    return time <= path->limit ? OVL_HIT : OVL_MISS;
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
