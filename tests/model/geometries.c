// Random hulls, meshes and height fields.
#include "generator.h"

#include <stdlib.h>

enum {
    MOST_POINTS = 16,
    MOST_TRIANGLES = 12
};

// They often lie to one side of their origin, and hulls of few points are flat, or lines or points.
static size_t scatter_points(generator *g, ovl_vec3 *points)
{
    size_t count = 1 + roll(&g->dice, MOST_POINTS);
    ovl_vec3 middle = random_offset(g, chance(&g->dice, 50) ? 80 : 0);
    for (size_t i = 0; i < count; i++)
        points[i] = ovl_add(middle, random_offset(g, 70));
    return count;
}

static ovl_geometry *make_geometry(generator *g, ovl_geometry_kind kind)
{
    ovl_vec3 points[MOST_POINTS];
    uint32_t corners[3 * MOST_TRIANGLES];
    double heights[MOST_POINTS];
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = kind;
    def.points = points;
    def.triangles = corners;
    def.heights = heights;
    if (kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        def.columns = 2 + roll(&g->dice, 3);
        def.rows = 2 + roll(&g->dice, 3);
        def.cell_x = random_length(g, 25, 90);
        def.cell_y = random_length(g, 25, 90);
        double roughness = chance(&g->dice, 70) ? 40 : 0;
        for (size_t i = 0; i < def.columns * def.rows; i++)
            heights[i] = random_length(g, -roughness, roughness);
        if (def.columns * def.rows >= 9 && chance(&g->spare_dice, 60))
            heights[roll(&g->spare_dice, def.columns * def.rows)] = NAN;
    } else {
        def.point_count = scatter_points(g, points);
        def.triangle_count = 1 + roll(&g->dice, MOST_TRIANGLES);
        for (size_t i = 0; i < 3 * def.triangle_count; i++)
            corners[i] = (uint32_t)roll(&g->dice, def.point_count);
    }
    ovl_geometry *geometry = NULL;
    ovl_refusal refusal;
    if (ovl_create_geometry(&def, &geometry, &refusal) != OVL_OK) {
        fprintf(stderr, "cannot make a geometry: %s\n", refusal.message);
        abort();
    }
    return geometry;
}

const ovl_geometry *random_geometry(generator *g)
{
    size_t index = roll(&g->dice, COUNT_OF(g->geometries));
    if (!g->geometries[index])
        g->geometries[index] = make_geometry(g, (ovl_geometry_kind)(index % 3));
    return g->geometries[index];
}

void release_geometries(generator *g)
{
    for (size_t i = 0; i < COUNT_OF(g->geometries); i++)
        ovl_release_geometry(g->geometries[i]);
}
