#include "narrowphase/pair.h"

// Of two shapes of a kind the larger is the base, since its frame is free of rounding.
static bool makes_better_base(const ovl_volume *a, const ovl_volume *b)
{
    if (a->kind != b->kind) {
        return a->kind == OVL_SHAPE_BOX || b->kind == OVL_SHAPE_SPHERE;
    }
    return ovl_largest(a->size) > ovl_largest(b->size);
}

static double radius_of(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX ? 0 : volume->size.x;
}

static ovl_vec3 core_of(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX ? volume->size : (ovl_vec3){0, 0, volume->size.z - volume->size.x};
}

static void set_spans(ovl_pair *pair)
{
    const ovl_volume *guest = pair->guest;
    ovl_vec3 core = core_of(guest);
    if (guest->kind != OVL_SHAPE_BOX && core.z == 0) {
        pair->spans[0] = (ovl_span){{0, 0, 0}, 0};
        pair->span_count = 0;
        return;
    }
    ovl_basis axes = ovl_make_basis(ovl_compose(ovl_conjugate(pair->base->rotation), guest->rotation));
    pair->spans[0] = (ovl_span){axes.z, core.z};
    pair->spans[1] = (ovl_span){axes.x, core.x};
    pair->spans[2] = (ovl_span){axes.y, core.y};
    pair->span_count = guest->kind == OVL_SHAPE_BOX ? 3 : 1;
}

void ovl_make_pair(const ovl_volume *first, const ovl_volume *second, ovl_pair *pair)
{
    bool swapped = makes_better_base(first, second);
    const ovl_volume *base = swapped ? first : second;
    const ovl_volume *guest = swapped ? second : first;
    pair->base = base;
    pair->guest = guest;
    pair->frame = ovl_make_basis(base->kind == OVL_SHAPE_SPHERE ? (ovl_quat){0, 0, 0, 1} : base->rotation);
    pair->half = core_of(base);
    set_spans(pair);
    pair->offset = ovl_into_basis(&pair->frame, ovl_sub(guest->position, base->position));
    pair->radius = radius_of(base) + radius_of(guest);
    pair->smaller_size = ovl_min(ovl_largest(base->size), ovl_largest(guest->size));
    pair->rounding = ovl_is_aligned_box(base) && ovl_is_aligned_box(guest) ? 0 : OVL_ROUNDING;
    pair->slop = 0;
}

// A direction with one part alone repeats a face of the base. Parts this small would vanish if squared.
static bool both_matter(double a, double b)
{
    return ovl_min(fabs(a), fabs(b)) > 1e-100;
}

// A cross product with an axis of the frame involves no arithmetic, so nearly parallel edges are harmless.
int ovl_face_axes(const ovl_pair *pair, ovl_vec3 axes[OVL_MAX_FACE_AXES])
{
    axes[0] = (ovl_vec3){1, 0, 0};
    axes[1] = (ovl_vec3){0, 1, 0};
    axes[2] = (ovl_vec3){0, 0, 1};
    int count = 3;
    for (int i = 0; i < pair->span_count; i++) {
        ovl_vec3 edge = pair->spans[i].direction;
        int oblique = count;
        if (both_matter(edge.y, edge.z)) {
            axes[count++] = (ovl_vec3){0, -edge.z, edge.y};
        }
        if (both_matter(edge.z, edge.x)) {
            axes[count++] = (ovl_vec3){edge.z, 0, -edge.x};
        }
        if (both_matter(edge.x, edge.y)) {
            axes[count++] = (ovl_vec3){-edge.y, edge.x, 0};
        }
        if (pair->span_count == 3 && count > oblique) {
            axes[count++] = edge;
        }
    }
    return count;
}
