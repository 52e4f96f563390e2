#include "pages/forms.h"

#include <math.h>

static double largest_part(ovl_vec3 vector)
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
    form made = {.kind = shape->kind, .rotation = transform->rotation};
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

bool same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool same_form(const form *a, const form *b)
{
    return a->kind == b->kind && a->margin == b->margin && same_vector(a->core, b->core) &&
           a->rotation.x == b->rotation.x && a->rotation.y == b->rotation.y &&
           a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

void append_form(json_list *list, const form *shape)
{
    append_number(list, shape->kind);
    append_vector(list, shape->core, shape->kind < OVL_SHAPE_GEOMETRY ? shape->steps : 1000 * FINE_STEPS);
    append_rounded(list, shape->margin, shape->steps);
    append_vector(list, ovl_vec(shape->rotation.x, shape->rotation.y, shape->rotation.z), FINE_STEPS);
    append_rounded(list, shape->rotation.w, FINE_STEPS);
}
