// Concave faces are cut by clipping ears (Meisters, "Polygons Have Ears", 1975).
#include "formats/mesh/polygon.h"

#include <math.h>

// A corner as seen from the side on which the face runs anticlockwise, in a ring of those left to cut.
typedef struct corner {
    double x, y;
    uint32_t point;
    bool is_ear;
    struct corner *previous, *next;
} corner;

// Twice the triangle's area, negative if it runs clockwise.
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

// A face with a hole visits some places twice, so a point at one of the corners does not count as inside.
static bool is_ear(const corner *tip)
{
    const corner *before = tip->previous, *after = tip->next;
    double area = turn(before, tip, after);
    for (const corner *other = after->next; area > 0 && other != before; other = other->next)
        if (turn(before, tip, other) >= 0 && turn(tip, after, other) >= 0 &&
            turn(after, before, other) >= 0 && !coincide(other, before) && !coincide(other, tip) &&
            !coincide(other, after))
            return false;
    return area >= 0;
}

// Drops the axis that the face's normal is nearest to.
static corner *flatten(const triangle_mesh *mesh, const uint32_t *corners, size_t count)
{
    ovl_vec3 first = mesh->points.items[corners[0]], last = {0, 0, 0}, normal = {0, 0, 0};
    for (size_t i = 1; i < count; i++) {
        ovl_vec3 point = mesh->points.items[corners[i]];
        ovl_vec3 arm = ovl_vec(point.x - first.x, point.y - first.y, point.z - first.z);
        normal.x += last.y * arm.z - last.z * arm.y;
        normal.y += last.z * arm.x - last.x * arm.z;
        normal.z += last.x * arm.y - last.y * arm.x;
        last = arm;
    }
    double most = fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z)));
    corner *ring = allocate(count, sizeof *ring);
    for (size_t i = 0; i < count; i++) {
        ovl_vec3 point = mesh->points.items[corners[i]];
        ring[i] = fabs(normal.x) == most   ? (corner){.x = point.y, .y = normal.x < 0 ? -point.z : point.z}
                  : fabs(normal.y) == most ? (corner){.x = point.z, .y = normal.y < 0 ? -point.x : point.x}
                                           : (corner){.x = point.x, .y = normal.z < 0 ? -point.y : point.y};
        ring[i].point = corners[i];
        ring[i].previous = &ring[(i + count - 1) % count];
        ring[i].next = &ring[(i + 1) % count];
    }
    return ring;
}

static bool is_fan(const corner *ring, size_t count)
{
    for (size_t i = 2; i < count; i++)
        if (turn(&ring[0], &ring[i - 1], &ring[i]) < 0)
            return false;
    return true;
}

// A face that crosses itself may have no ear, and then loses the corner at which the search began.
static void clip_ears(triangle_mesh *mesh, corner *ring, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ring[i].is_ear = is_ear(&ring[i]);
    for (corner *tip = ring; count >= 3; count--, tip = tip->next) {
        for (size_t tried = 0; !tip->is_ear && tried < count; tried++)
            tip = tip->next;
        corner *before = tip->previous, *after = tip->next;
        array_push(&mesh->triangles, (triangle){{before->point, tip->point, after->point}});
        before->next = after;
        after->previous = before;
        before->is_ear = is_ear(before);
        after->is_ear = is_ear(after);
    }
}

bool add_polygon(triangle_mesh *mesh, const uint32_t *corners, size_t count)
{
    corner *ring = count > 3 ? flatten(mesh, corners, count) : NULL;
    bool fan = !ring || is_fan(ring, count);
    for (size_t i = 2; fan && i < count; i++)
        array_push(&mesh->triangles, (triangle){{corners[0], corners[i - 1], corners[i]}});
    if (!fan && count <= MAX_CONCAVE_CORNERS)
        clip_ears(mesh, ring, count);
    free(ring);
    return fan || count <= MAX_CONCAVE_CORNERS;
}
