// Making a geometry: checking a definition, copying it, and building its hull or BVH.
#include "base/float_mode.h"
#include "base/mix.h"
#include "base/refusal.h"
#include "mesh/geometry.h"

// A caller's numbers as a table: three to a row for points, and a grid of heights.
typedef struct table {
    const char *bytes;
    bool floats;
    size_t rows, columns, row_stride, column_stride;
} table;

static table table_of(const ovl_geometry_def *def)
{
    size_t size = ovl_number_size(def->number_type);
    bool floats = def->number_type == OVL_FLOAT;
    if (def->kind != OVL_GEOMETRY_HEIGHT_FIELD)
        return (table){
            def->points, floats, def->point_count, 3, def->point_stride ? def->point_stride : 3 * size, size};
    size_t stride = def->height_stride ? def->height_stride : size;
    return (table){def->heights,
                   floats,
                   def->rows,
                   def->columns,
                   def->row_stride ? def->row_stride : def->columns * stride,
                   stride};
}

// Copying allows any alignment.
static double number_at(const table *numbers, size_t row, size_t column)
{
    const char *at = numbers->bytes + row * numbers->row_stride + column * numbers->column_stride;
    float narrow;
    double wide;
    if (numbers->floats)
        return *(float *)memcpy(&narrow, at, sizeof narrow);
    return *(double *)memcpy(&wide, at, sizeof wide);
}

static ovl_status check_height_field(const ovl_geometry_def *def, ovl_refusal *refusal)
{
    if (def->columns < 2 || def->rows < 2)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT,
                          "a height field needs at least 2 rows and 2 columns");
    if (def->columns - 1 > OVL_MAX_TRIANGLES / 2 / (def->rows - 1))
        return OVL_REFUSE(refusal, OVL_ERROR_LIMIT,
                          "the height field has more than the limit of %d triangles (OVL_MAX_TRIANGLES)",
                          OVL_MAX_TRIANGLES);
    if (!isfinite(def->cell_x) || !isfinite(def->cell_y) || def->cell_x <= 0 || def->cell_y <= 0)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_NUMBER, "the size of a cell must be finite and above 0");
    if (def->cell_x > OVL_MAX_COORDINATE / (double)(def->columns - 1) ||
        def->cell_y > OVL_MAX_COORDINATE / (double)(def->rows - 1))
        return OVL_REFUSE(refusal, OVL_ERROR_LIMIT,
                          "the height field is wider than the limit of 1e15 (OVL_MAX_COORDINATE)");
    return def->heights ? OVL_OK : OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "heights is null");
}

static ovl_status check_mesh(const ovl_geometry_def *def, ovl_refusal *refusal)
{
    if (def->triangle_count > OVL_MAX_TRIANGLES || def->point_count > OVL_MAX_TRIANGLES)
        return OVL_REFUSE(refusal, OVL_ERROR_LIMIT,
                          "the mesh has more than the limit of %d triangles or points (OVL_MAX_TRIANGLES)",
                          OVL_MAX_TRIANGLES);
    if (def->triangle_count == 0)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "a mesh needs at least one triangle");
    if ((unsigned)def->index_type > OVL_UINT16)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "the index type is unknown");
    return def->triangles ? OVL_OK : OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "triangles is null");
}

static ovl_status check_def(const ovl_geometry_def *def, ovl_refusal *refusal)
{
    if ((unsigned)def->kind > OVL_GEOMETRY_HEIGHT_FIELD)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "the geometry's kind is unknown");
    if ((unsigned)def->number_type > OVL_FLOAT)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "the number type is unknown");
    if (def->kind == OVL_GEOMETRY_HEIGHT_FIELD)
        return check_height_field(def, refusal);
    if (def->kind == OVL_GEOMETRY_MESH)
        OVL_TRY(check_mesh(def, refusal));
    else if (def->point_count > OVL_MAX_HULL_POINTS)
        return OVL_REFUSE(refusal, OVL_ERROR_LIMIT,
                          "the hull has more than the limit of %d points (OVL_MAX_HULL_POINTS)",
                          OVL_MAX_HULL_POINTS);
    if (def->point_count == 0)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "there are no points");
    return def->points ? OVL_OK : OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT, "points is null");
}

static ovl_status refuse_number(const ovl_geometry_def *def, size_t row, size_t column, double number,
                                ovl_refusal *refusal)
{
    ovl_status status = isfinite(number) ? OVL_ERROR_LIMIT : OVL_ERROR_INVALID_NUMBER;
    const char *fault = isfinite(number) ? "is past the limit of 1e15 (OVL_MAX_COORDINATE)" : "is not finite";
    if (def->kind == OVL_GEOMETRY_HEIGHT_FIELD)
        return OVL_REFUSE(refusal, status, "the height in row %u, column %u %s", (unsigned)row,
                          (unsigned)column, fault);
    return OVL_REFUSE(refusal, status, "point %u %s", (unsigned)row, fault);
}

// Also finds the narrowest type that holds them all exactly.
static ovl_status check_numbers(const ovl_geometry_def *def, ovl_number_type *type, ovl_refusal *refusal)
{
    table numbers = table_of(def);
    bool narrow = true;
    for (size_t row = 0; row < numbers.rows; row++) {
        for (size_t column = 0; column < numbers.columns; column++) {
            double number = number_at(&numbers, row, column);
            if (isnan(number) && def->kind == OVL_GEOMETRY_HEIGHT_FIELD)
                continue;
            if (!islessequal(fabs(number), OVL_MAX_COORDINATE))
                return refuse_number(def, row, column, number, refusal);
            narrow &= (float)number == number;
        }
    }
    *type = narrow ? OVL_FLOAT : OVL_DOUBLE;
    return OVL_OK;
}

static void hash_number(ovl_geometry *geometry, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    ovl_mix(&geometry->info.hash, bits);
}

static void copy_numbers(const ovl_geometry_def *def, ovl_geometry *geometry)
{
    table numbers = table_of(def);
    size_t index = 0;
    for (size_t row = 0; row < numbers.rows; row++) {
        for (size_t column = 0; column < numbers.columns; column++) {
            double number = number_at(&numbers, row, column) + 0.0; // which turns -0 into 0
            geometry->has_holes |= isnan(number) != 0;
            number = isnan(number) ? (double)NAN : number; // one spelling, for the hash and for saves
            if (geometry->info.number_type == OVL_FLOAT)
                ((float *)geometry->numbers)[index++] = (float)number;
            else
                ((double *)geometry->numbers)[index++] = number;
            hash_number(geometry, number);
        }
    }
}

static ovl_status copy_indices(const ovl_geometry_def *def, ovl_geometry *geometry, ovl_refusal *refusal)
{
    uint16_t narrow[3];
    size_t size = def->index_type == OVL_UINT16 ? sizeof narrow : 3 * sizeof(uint32_t);
    size_t stride = def->triangle_stride ? def->triangle_stride : size;
    for (size_t triangle = 0; triangle < def->triangle_count; triangle++) {
        uint32_t *indices = geometry->indices + 3 * triangle;
        memcpy(def->index_type == OVL_UINT16 ? (void *)narrow : indices,
               (const char *)def->triangles + triangle * stride, size);
        for (int i = 0; i < 3; i++) {
            indices[i] = def->index_type == OVL_UINT16 ? narrow[i] : indices[i];
            if (indices[i] >= def->point_count)
                return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT,
                                  "triangle %u names point %u, but the points are numbered from 0 to %u",
                                  (unsigned)triangle, indices[i], (unsigned)def->point_count - 1);
            ovl_mix(&geometry->info.hash, indices[i]);
        }
    }
    return OVL_OK;
}

// Null if memory ran out.
static ovl_geometry *allocate(ovl_memory *memory, const ovl_geometry_def *def, ovl_number_type type)
{
    ovl_geometry_info info = {.size = sizeof info, .kind = def->kind, .number_type = type, .hash = 1};
    size_t number_count = 3 * def->point_count;
    size_t index_count = def->kind == OVL_GEOMETRY_MESH ? 3 * def->triangle_count : 0;
    info.point_count = (uint32_t)def->point_count;
    info.face_count = (uint32_t)(index_count / 3);
    if (def->kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        info.columns = (uint32_t)def->columns;
        info.rows = (uint32_t)def->rows;
        info.cell_x = def->cell_x;
        info.cell_y = def->cell_y;
        number_count = info.point_count = info.columns * info.rows;
        info.face_count = 2 * (info.columns - 1) * (info.rows - 1);
    }
    size_t numbers_size = number_count * ovl_number_size(type);
    size_t size = sizeof(ovl_geometry) + numbers_size + index_count * sizeof(uint32_t);
    ovl_geometry *geometry = ovl_allocate(memory, size);
    if (!geometry)
        return NULL;
    *geometry = (ovl_geometry){
        .info = info, .numbers = geometry + 1, .allocator = def->allocator, .own_size = size, .holds = 1};
    if (index_count > 0)
        geometry->indices = (uint32_t *)((char *)geometry->numbers + numbers_size);
    const double header[] = {info.kind, info.point_count, info.columns, info.cell_x, info.cell_y};
    for (size_t i = 0; i < sizeof header / sizeof *header; i++)
        hash_number(geometry, header[i]);
    return geometry;
}

static ovl_status fill(ovl_memory *memory, const ovl_geometry_def *def, ovl_geometry *geometry,
                       ovl_refusal *refusal)
{
    copy_numbers(def, geometry);
    uint32_t triangle = 0;
    while (triangle < geometry->info.face_count && ovl_is_hole(geometry, triangle))
        triangle++;
    if (geometry->has_holes && triangle == geometry->info.face_count)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_NUMBER, "the height field's holes leave it no triangle");
    if (def->kind == OVL_GEOMETRY_MESH)
        OVL_TRY(copy_indices(def, geometry, refusal));
    ovl_status status =
        def->kind == OVL_GEOMETRY_HULL ? ovl_build_hull(memory, geometry) : ovl_build_bvh(memory, geometry);
    geometry->info.bytes = memory->bytes;
    if (status == OVL_ERROR_LIMIT)
        return OVL_REFUSE(refusal, status,
                          "the hull has more than the limit of %d corners (OVL_MAX_HULL_CORNERS)",
                          OVL_MAX_HULL_CORNERS);
    return status;
}

static ovl_status create(const ovl_geometry_def *given, ovl_geometry **geometry, ovl_refusal *refusal)
{
    if (!given || !geometry)
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT,
                          "the definition, or the place for the geometry, is null");
    ovl_geometry_def def = ovl_default_geometry_def();
    OVL_TRY(ovl_read_def(refusal, &def, given));
    OVL_TRY(check_def(&def, refusal));
    ovl_number_type type = OVL_DOUBLE;
    OVL_TRY(check_numbers(&def, &type, refusal));
    ovl_memory memory;
    if (!ovl_memory_init(&memory, &def.allocator))
        return OVL_REFUSE(refusal, OVL_ERROR_INVALID_ARGUMENT,
                          "the allocator has only one of its two functions");

    ovl_geometry *made = allocate(&memory, &def, type);
    ovl_status status = made ? fill(&memory, &def, made, refusal) : OVL_ERROR_OUT_OF_MEMORY;
    if (status == OVL_OK)
        *geometry = made;
    else
        ovl_release_geometry(made);
    return status;
}

ovl_status ovl_create_geometry(const ovl_geometry_def *def, ovl_geometry **geometry, ovl_refusal *refusal)
{
    OVL_USE_DEFAULT_MODE();
    if (geometry)
        *geometry = NULL;
    ovl_status status = create(def, geometry, refusal);
    if (status == OVL_OK || status == OVL_ERROR_OUT_OF_MEMORY)
        ovl_explain(refusal, "%s", ovl_status_message(status));
    return status;
}
