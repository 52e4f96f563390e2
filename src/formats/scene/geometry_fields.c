#include "formats/scene/geometry_fields.h"

#include "formats/mesh/mesh_file.h"
#include "support/json_lines.h"
#include "support/text.h"

#include <math.h>

// The key's list, unless it is something else or is shorter than `least`.
static const json_t *list_of(fields *from, key which, size_t least, const char *items)
{
    const json_t *list = from->values[which];
    if (json_array_size(list) < least)
        refuse(from, "\"%s\" must be a list of %s", key_names[which], items);
    return list;
}

static void read_points(fields *from, key which, triangle_mesh *mesh)
{
    const json_t *list = list_of(from, which, 1, "one or more points, such as [[0,0,0]]");
    for (size_t i = 0; i < json_array_size(list) && !from->failed; i++) {
        double at[3] = {0};
        if (!read_json_numbers(json_array_get(list, i), at, 3))
            refuse(from, "\"%s\"[%zu] must be a list of 3 numbers", key_names[which], i);
        array_push(&mesh->points, ovl_vec(at[0], at[1], at[2]));
    }
}

static void read_triangles(fields *from, triangle_mesh *mesh)
{
    const json_t *list = list_of(from, KEY_TRIANGLES, 1, "one or more triples, such as [[0,1,2]]");
    for (size_t i = 0; i < json_array_size(list) && !from->failed; i++) {
        const json_t *triple = json_array_get(list, i);
        triangle read;
        for (size_t k = 0; k < 3; k++) {
            int64_t index = 0;
            if (json_array_size(triple) != 3 || !read_json_integer(json_array_get(triple, k), &index))
                refuse(from, "\"triangles\"[%zu] must be a list of 3 whole numbers", i);
            if (index < 0 || index >= (int64_t)mesh->points.count)
                refuse(from,
                       "\"triangles\"[%zu] has the index %lld, but the vertices are numbered from 0 to %zu",
                       i, (long long)index, mesh->points.count - 1);
            read.corners[k] = (uint32_t)index;
        }
        array_push(&mesh->triangles, read);
    }
}

// A null is a hole.
static bool read_row(const json_t *row, double *heights, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const json_t *height = json_array_get(row, i);
        if (!json_is_number(height) && !json_is_null(height))
            return false;
        heights[i] = json_is_null(height) ? (double)NAN : json_number_value(height);
    }
    return json_array_size(row) == count;
}

static void read_heights(fields *from, geometry_source *source)
{
    const json_t *rows = list_of(from, KEY_HEIGHTS, 2, "two or more rows, such as [[0,0],[0,1]]");
    source->columns = json_array_size(json_array_get(rows, 0));
    if (source->columns < 2)
        refuse(from, "each row of \"heights\" must be a list of two or more numbers");
    for (size_t i = 0; i < json_array_size(rows) && !from->failed; i++) {
        array_resize(&source->heights, (i + 1) * source->columns);
        if (!read_row(json_array_get(rows, i), source->heights.items + i * source->columns, source->columns))
            refuse(from,
                   "\"heights\"[%zu] must be a list of %zu numbers or nulls, the length of the first row", i,
                   source->columns);
    }
    read_numbers(from, KEY_CELL, source->cell, 2);
}

static void read_file(fields *from, triangle_mesh *mesh)
{
    char *path = path_from(from->scene_path, read_text(from, KEY_FILE));
    from->failed = from->failed || !read_mesh_file(path, mesh, from->why);
    free(path);
}

static void require_together(fields *from, key first, key second)
{
    if (!from->values[first] != !from->values[second])
        refuse(from, "\"%s\" and \"%s\" must be given together", key_names[first], key_names[second]);
}

void read_geometry(fields *from, geometry_source *source)
{
    allow_one_of(from, GEOMETRY_SOURCE_KEYS);
    require_together(from, KEY_VERTICES, KEY_TRIANGLES);
    require_together(from, KEY_HEIGHTS, KEY_CELL);
    source->kind = OVL_GEOMETRY_MESH;
    if (from->values[KEY_HULL]) {
        source->kind = OVL_GEOMETRY_HULL;
        read_points(from, KEY_HULL, &source->mesh);
    } else if (from->values[KEY_HEIGHTS]) {
        source->kind = OVL_GEOMETRY_HEIGHT_FIELD;
        read_heights(from, source);
    } else if (from->values[KEY_VERTICES]) {
        read_points(from, KEY_VERTICES, &source->mesh);
        read_triangles(from, &source->mesh);
    } else if (from->values[KEY_FILE]) {
        read_file(from, &source->mesh);
    } else {
        refuse(from, "geometry needs \"hull\", \"vertices\", \"heights\" or \"file\"");
    }
}
