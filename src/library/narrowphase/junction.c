// The faces that meet at one point of a surface.
#include "narrowphase/gjk.h"
#include "narrowphase/midphase.h"
#include "narrowphase/rays.h"

// Normals this close, as the sum of the differences of their parts, are the same but for floats' rounding.
#define SAME_NORMAL 1e-5

typedef void part_visitor(const ovl_midphase *midphase, void *context);

typedef struct inquiry {
    part_visitor *visit;
    void *context;
} inquiry;

static void try_part(ovl_midphase *midphase, void *context)
{
    const inquiry *self = context;
    ovl_gjk search;
    ovl_start_gjk(&search, &midphase->pair);
    if (ovl_settle_distance(&search, &midphase->pair, midphase->pair.tie)) {
        self->visit(midphase, self->context);
    }
}

// Visits each part of `volume` whose core is within `blur` of a point, or within rounding.
static void visit_parts_at(const ovl_volume *volume, ovl_vec3 point, double blur, part_visitor *visit,
                           void *context)
{
    ovl_volume dot = ovl_point_volume(point);
    ovl_midphase midphase;
    ovl_begin_midphase(&midphase, &dot, (ovl_vec3){0, 0, 0}, volume);
    blur += 0x1p-50 * ovl_largest(ovl_abs(point));
    midphase.drift += blur;
    midphase.blur += blur;
    ovl_visit_pairs(&midphase, 0, true, try_part, &(inquiry){visit, context});
}

static void faces_in_world(const ovl_midphase *midphase, ovl_vec3 travel, ovl_faces *faces)
{
    const ovl_part_pair *pair = &midphase->pair;
    ovl_find_faces(&pair->target, pair->offset, pair->tie, ovl_into_basis(&midphase->frame, travel), faces);
    for (int i = 0; i < faces->count; i++) {
        faces->normals[i] = ovl_world_direction(midphase, faces->normals[i]);
    }
}

static void set_own_faces(const ovl_midphase *midphase, void *context)
{
    ovl_junction *junction = context;
    faces_in_world(midphase, junction->travel, &junction->faces);
}

void ovl_begin_junction(ovl_junction *junction, ovl_vec3 travel, const ovl_volume *target,
                        const ovl_meeting *meeting)
{
    *junction = (ovl_junction){.contact = meeting->contact, .travel = travel, .blur = meeting->edge_blur};
    visit_parts_at(target, meeting->contact.point, junction->blur, set_own_faces, junction);
    junction->shared = (1U << junction->faces.count) - 1;
}

static bool has_normal(const ovl_faces *faces, ovl_vec3 normal)
{
    for (int i = 0; i < faces->count; i++) {
        if (ovl_taxicab_length(ovl_sub(faces->normals[i], normal)) <= SAME_NORMAL) {
            return true;
        }
    }
    return false;
}

// The last face is the one least against the move.
static bool is_leaving(const ovl_faces *faces, ovl_vec3 travel)
{
    return ovl_heads_into(ovl_negate(travel), faces->normals[faces->count - 1]);
}

static void join_part(const ovl_midphase *midphase, void *context)
{
    ovl_junction *junction = context;
    ovl_faces faces;
    faces_in_world(midphase, junction->travel, &faces);
    if (faces.count == 0) {
        return;
    }
    for (int i = 0; i < junction->faces.count; i++) {
        ovl_vec3 normal = junction->faces.normals[i];
        junction->shared &= has_normal(&faces, normal) ? ~0U : ~(1U << i);
        junction->pinched |=
            has_normal(&faces, ovl_negate(normal)) && !has_normal(&junction->faces, ovl_negate(normal)) &&
            !is_leaving(&faces, junction->travel) && !is_leaving(&junction->faces, junction->travel);
    }
}

void ovl_join(ovl_junction *junction, const ovl_volume *other)
{
    visit_parts_at(other, junction->contact.point, junction->blur, join_part, junction);
}

ovl_vec3 ovl_junction_normal(const ovl_junction *junction)
{
    const ovl_contact *contact = &junction->contact;
    if (contact->penetrating && !junction->pinched) {
        return contact->normal;
    }
    if (junction->shared != 0) {
        return junction->faces.normals[ovl_trailing_zeros(junction->shared)];
    }
    return junction->pinched ? junction->faces.normals[0] : contact->normal;
}
