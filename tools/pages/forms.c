#include "pages/forms.h"

#include <math.h>

double largest_part(ovl_vec3 vector)
{
    return fmax(fabs(vector.x), fmax(fabs(vector.y), fabs(vector.z)));
}

// Three decimals, and more for a shape smaller than a unit.
static double steps_for(double size)
{
    return size > 0 && size < 1 ? pow(10, fmin(3 - floor(log10(size)), 9)) : 1000;
}

form primitive_form(const ovl_shape *shape, const ovl_transform *transform)
{
    ovl_vec3 scale = ovl_vec(fabs(transform->scale.x), fabs(transform->scale.y), fabs(transform->scale.z));
    form made = {.kind = shape->kind};
    if (shape->kind == OVL_SHAPE_BOX) {
        made.core = ovl_vec(shape->size.x * scale.x, shape->size.y * scale.y, shape->size.z * scale.z);
    } else if (shape->kind == OVL_SHAPE_SPHERE) {
        made.margin = shape->size.x * fmin(scale.x, fmin(scale.y, scale.z));
    } else if (shape->kind == OVL_SHAPE_CAPSULE) {
        double half_height = shape->size.z * scale.z;
        made.margin = fmin(shape->size.x * fmax(scale.x, scale.y), half_height);
        made.core.z = half_height - made.margin;
    }
    made.steps = steps_for(made.margin + largest_part(made.core));
    return made;
}

// Each index is written relative to the triangle before, whose indices are usually close to it.
static void add_triangles(json_list *list, const ovl_geometry *geometry, const ovl_geometry_info *info)
{
    size_t room = info->kind == OVL_GEOMETRY_HULL ? OVL_MAX_HULL_CORNERS : 3;
    uint32_t *corners = allocate(room, sizeof *corners);
    double before[3] = {0};
    for (uint32_t face = 0; face < info->face_count && !ovl_get_geometry_face(geometry, face, corners, room);)
        face++;
    for (uint32_t face = 0; face < info->face_count; face++) {
        size_t count = ovl_get_geometry_face(geometry, face, corners, room);
        if (count == 0) { // a hole has no area, and keeps the numbers of the rest
            corners[1] = corners[2] = corners[0];
            count = 3;
        }
        for (size_t last = 2; last < count; last++) {
            const double fan[3] = {corners[0], corners[last - 1], corners[last]};
            for (int i = 0; i < 3; i++) {
                append_number(list, fan[i] - before[i]);
                before[i] = fan[i];
            }
        }
    }
    free(corners);
}

static void add_geometry(json_list *list, const ovl_geometry *geometry, const ovl_geometry_info *info,
                         double size)
{
    static const char *const kind_names[] = {"hull", "mesh", "height field"};
    append_text(list, list->count > 0 ? ",{\"kind\":\"" : "{\"kind\":\"");
    append_text(list, kind_names[info->kind]);
    append_text(list, "\",\"vertices\":[");
    double steps = steps_for(size / 1000); // about seven digits, since it may be scaled up
    for (uint32_t i = 0; i < info->point_count; i++) {
        ovl_vec3 point = ovl_get_geometry_point(geometry, i);
        point.z = isnan(point.z) ? info->low.z : point.z; // no triangle uses a hole's point
        append_vector(list, point, steps);
    }
    append_text(list, "],\"triangles\":[");
    add_triangles(list, geometry, info);
    append_text(list, "]}");
}

form geometry_form(const ovl_geometry *geometry, const ovl_transform *transform, id_table *known,
                   json_list *unwritten)
{
    ovl_geometry_info info = ovl_get_geometry_info(geometry);
    double size =
        largest_part(ovl_vec(info.high.x - info.low.x, info.high.y - info.low.y, info.high.z - info.low.z));
    uint32_t count = id_table_count(known);
    uint32_t number = id_table_add(known, (const char *)&info.hash, sizeof info.hash);
    if (number == count)
        add_geometry(unwritten, geometry, &info, size);
    return (form){.kind = OVL_SHAPE_GEOMETRY + number,
                  .core = transform->scale,
                  .steps = steps_for(size * largest_part(transform->scale))};
}

bool same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool same_form(const form *a, const form *b)
{
    return a->kind == b->kind && a->margin == b->margin && same_vector(a->core, b->core);
}

void append_form(json_list *list, const form *shape)
{
    append_number(list, shape->kind);
    append_vector(list, shape->core, shape->kind < OVL_SHAPE_GEOMETRY ? shape->steps : 1000 * FINE_STEPS);
    append_rounded(list, shape->margin, shape->steps);
}
