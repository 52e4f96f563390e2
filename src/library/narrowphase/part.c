#include "narrowphase/part.h"

#include "mesh/geometry.h"

static const ovl_vec3 segment_corners[2] = {{0, 0, -1}, {0, 0, 1}};
static const ovl_edge segment_edge = {{0, 1}, {0, 0}, {0, 1}};
static const ovl_polytope segment = {2, 1, 0, segment_corners, &segment_edge, NULL, NULL};

static const ovl_vec3 origin = {0, 0, 0};
static const ovl_polytope point = {1, 0, 0, &origin, NULL, NULL, NULL};

// Each triangle brings its own corners, and its normal follows from them.
static const ovl_face triangle_faces[2] = {{{0, 0, 0}, 0, 3}, {{0, 0, 0}, 3, 3}};
static const uint16_t triangle_rings[6] = {0, 1, 2, 2, 1, 0};
static const ovl_edge triangle_edges[3] = {
    {{0, 1}, {0, 1}, {2, 2}}, {{1, 2}, {0, 1}, {0, 0}}, {{2, 0}, {0, 1}, {1, 1}}};
static const ovl_polytope triangle_form = {3, 3, 2, NULL, triangle_edges, triangle_faces, triangle_rings};

static bool is_unscaled(const ovl_part *part)
{
    return part->scale.x == 1 && part->scale.y == 1 && part->scale.z == 1;
}

static void set_primitive(ovl_part *part, const ovl_volume *volume)
{
    if (volume->kind == OVL_SHAPE_BOX) {
        part->form = &ovl_cube;
    } else {
        part->radius = volume->size.x;
        part->scale = (ovl_vec3){0, 0, volume->size.z - volume->size.x};
        part->form = part->scale.z > 0 ? &segment : &point;
    }
    for (uint32_t i = 0; i < part->form->corner_count; i++) {
        part->own[i] = ovl_turned(part, ovl_mul(part->form->corners[i], part->scale));
    }
    part->size = ovl_taxicab_length(part->scale);
}

void ovl_set_part(ovl_part *part, const ovl_volume *volume, const ovl_basis *turn)
{
    part->corners = part->own;
    part->mapped = false;
    part->scale = volume->size;
    part->turn = turn;
    part->radius = 0;
    part->triangle = OVL_NO_TRIANGLE;
    if (volume->kind != OVL_SHAPE_GEOMETRY) {
        set_primitive(part, volume);
        return;
    }
    const ovl_geometry *geometry = volume->geometry;
    ovl_extent bounds = ovl_own_extent(geometry, part->scale);
    part->size = ovl_taxicab_length(bounds.centre) + ovl_taxicab_length(bounds.reach);
    part->form = &triangle_form;
    if (geometry->info.kind == OVL_GEOMETRY_HULL) {
        part->form = &geometry->hull.polytope;
        part->corners = part->form->corners;
        part->mapped = turn || !is_unscaled(part);
    }
}

void ovl_set_triangle(ovl_part *part, const ovl_geometry *mesh, uint32_t triangle)
{
    ovl_vec3 corners[3];
    ovl_corners_of(mesh, triangle, corners);
    part->triangle = triangle;
    part->size = 0;
    for (int i = 0; i < 3; i++) {
        part->own[i] = ovl_turned(part, ovl_mul(corners[i], part->scale));
        part->size = ovl_max(part->size, ovl_taxicab_length(part->own[i]));
    }
}

ovl_vec3 ovl_face_normal(const ovl_part *part, uint32_t face)
{
    if (part->form == &triangle_form) {
        ovl_vec3 normal = ovl_triangle_normal(part->own, part->size);
        return face == 0 ? normal : ovl_negate(normal);
    }
    ovl_vec3 normal = part->form->faces[face].normal;
    return ovl_turned(part, is_unscaled(part) ? normal : ovl_scaled_normal(normal, part->scale));
}
