// The gap is the greatest separation along any direction, and the best direction joins two points, or is
// square to a line between two points, or to two such lines. All of those are tried.
#include "solids.h"

static ovl_geometry *make(ovl_geometry_def def)
{
    ovl_geometry *geometry;
    assert_int_equal(ovl_create_geometry(&def, &geometry, NULL), OVL_OK);
    return geometry;
}

ovl_geometry *make_hull(const ovl_vec3 *points, size_t count)
{
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = points;
    def.point_count = count;
    return make(def);
}

ovl_geometry *make_mesh(const ovl_vec3 *points, size_t point_count, const uint32_t *triangles, size_t count)
{
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_MESH;
    def.points = points;
    def.point_count = point_count;
    def.triangles = triangles;
    def.triangle_count = count;
    return make(def);
}

ovl_volume volume_of(const ovl_geometry *geometry)
{
    return (ovl_volume){OVL_SHAPE_GEOMETRY, STILL, {0, 0, 0, 1}, {1, 1, 1}, geometry};
}

ovl_volume roll_placement(dice *random, const ovl_geometry *geometry)
{
    ovl_volume volume = roll_volume(random);
    volume.kind = OVL_SHAPE_GEOMETRY;
    volume.geometry = geometry;
    volume.size = roll_below(random, 2) ? ovl_vec(1, 1, 1) : roll_vector(random, 2);
    return volume;
}

ovl_volume roll_convex(dice *random)
{
    uint32_t kind = roll_below(random, 5);
    if (kind == 0) {
        return roll_volume(random);
    }
    if (kind == 1) {
        return roll_below(random, 2) ? roll_volume(random)
                                     : shifted(placed(ovl_sphere(0), 0, 0, 0), roll_vector(random, 4));
    }
    ovl_vec3 points[7];
    size_t count = kind == 2 ? 3 : 1 + roll_below(random, 7);
    bool nearly_flat = roll_below(random, 6) == 0;
    ovl_quat turn = roll_rotation(random);
    for (size_t i = 0; i < count; i++) {
        points[i] = roll_vector(random, 3);
        points[i] = nearly_flat ? ovl_rotate(turn, ovl_vec(points[i].x, points[i].y, 0)) : points[i];
    }
    return roll_placement(random, kind == 2 ? make_mesh(points, 3, (uint32_t[]){0, 1, 2}, 1)
                                            : make_hull(points, count));
}

typedef struct cloud {
    ovl_vec3 points[16];
    int count;
    double radius;
} cloud;

static cloud cloud_of(const ovl_volume *volume)
{
    cloud made = {.count = 0};
    ovl_vec3 size = volume->size;
    if (volume->kind == OVL_SHAPE_GEOMETRY) {
        for (uint32_t i = 0; i < ovl_get_geometry_info(volume->geometry).point_count; i++) {
            made.points[made.count++] = ovl_mul(ovl_get_geometry_point(volume->geometry, i), size);
        }
    } else if (volume->kind == OVL_SHAPE_BOX) {
        for (int i = 0; i < 8; i++) {
            made.points[made.count++] =
                ovl_mul(ovl_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1), size);
        }
    } else {
        made = (cloud){{{0, 0, size.z - size.x}, {0, 0, size.x - size.z}}, 2, size.x};
    }
    for (int i = 0; i < made.count; i++) {
        made.points[i] = ovl_add(volume->position, ovl_rotate(volume->rotation, made.points[i]));
    }
    return made;
}

static double lowest(const cloud *shape, ovl_vec3 direction)
{
    double least = INFINITY;
    for (int i = 0; i < shape->count; i++) {
        least = ovl_min(least, ovl_dot(shape->points[i], direction));
    }
    return least - shape->radius;
}

static double separation(const cloud *a, const cloud *b, ovl_vec3 direction)
{
    return lowest(a, direction) + lowest(b, ovl_negate(direction));
}

// The better of `best` and both senses of an axis.
static double try_axis(const cloud *a, const cloud *b, ovl_vec3 axis, double best)
{
    axis = ovl_direction(axis);
    return ovl_is_zero(axis)
               ? best
               : ovl_max(best, ovl_max(separation(a, b, axis), separation(a, b, ovl_negate(axis))));
}

static int add_lines(const cloud *shape, ovl_vec3 *lines, int count)
{
    for (int i = 0; i < shape->count; i++) {
        for (int j = 0; j < i; j++) {
            lines[count++] = ovl_sub(shape->points[i], shape->points[j]);
        }
    }
    return count;
}

double slow_gap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target)
{
    cloud a = cloud_of(mover);
    cloud b = cloud_of(target);
    ovl_vec3 lines[60] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, travel};
    int count = add_lines(&b, lines, add_lines(&a, lines, 4));
    for (int i = 0, start = a.count; i < start && !ovl_is_zero(travel); i++) {
        a.points[a.count++] = ovl_add(a.points[i], travel);
    }
    double best = -(double)INFINITY;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            best = try_axis(&a, &b, ovl_true_cross(lines[i], lines[j]), best);
        }
    }

    // Only cores that are apart can be nearest at a corner or along an edge.
    for (int pair = 0; pair < a.count * b.count && best + a.radius + b.radius > -1e-9; pair++) {
        ovl_vec3 apart = ovl_sub(a.points[pair % a.count], b.points[pair / a.count]);
        best = try_axis(&a, &b, apart, best);
        for (int i = 3; i < count; i++) {
            best = try_axis(&a, &b, ovl_cross(lines[i], ovl_cross(apart, lines[i])), best);
        }
    }
    return best;
}

double slow_separation(const ovl_volume *mover, const ovl_volume *target, ovl_vec3 direction)
{
    cloud a = cloud_of(mover);
    cloud b = cloud_of(target);
    return separation(&a, &b, direction);
}

double slow_outline_overlap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target)
{
    cloud a = cloud_of(mover);
    cloud b = cloud_of(target);
    ovl_vec3 lines[60] = {{1, 0, 0}, {0, 1, 0}};
    int count = add_lines(&b, lines, add_lines(&a, lines, 2));
    double best = -(double)INFINITY;
    for (int i = 0; i < count; i++) {
        best = try_axis(&a, &b, ovl_true_cross(travel, lines[i]), best);
    }
    for (int pair = 0; pair < a.count * b.count; pair++) {
        ovl_vec3 apart = ovl_sub(a.points[pair % a.count], b.points[pair / a.count]);
        best = try_axis(&a, &b, ovl_cross(travel, ovl_cross(apart, travel)), best);
    }
    return -best;
}
