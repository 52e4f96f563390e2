#include "serial/shapes.h"

#include "mesh/geometry.h"
#include "serial/values.h"

enum {
    LOOKS_PER_CALL = 64,

    // About how many bytes each takes while a geometry is built, for the load limit.
    GEOMETRY_MEMORY = 1024,
    POINT_MEMORY = 64,
    TRIANGLE_MEMORY = 128
};

static size_t width_of(ovl_number_type type)
{
    return type == OVL_FLOAT ? sizeof(float) : sizeof(double);
}

// The last `columns` coordinates of each point: all three, or a height field's z.
static const void *code_points(ovl_coder *coder, const ovl_geometry *source, size_t count, size_t columns,
                               ovl_number_type type)
{
    size_t width = width_of(type);
    if (coder->reading)
        return ovl_code_words(coder, NULL, count * columns, width);
    for (uint32_t i = 0; i < count; i++) {
        ovl_vec3 point = ovl_get_geometry_point(source, i);
        double doubles[] = {point.x, point.y, point.z};
        float floats[3];
        for (size_t axis = 3 - columns; type == OVL_FLOAT && axis < 3; axis++)
            floats[axis] = (float)doubles[axis];
        const unsigned char *row = type == OVL_FLOAT ? (const void *)floats : (const void *)doubles;
        ovl_code_words(coder, row + (3 - columns) * width, columns, width);
    }
    return NULL;
}

// Each index is stored as its difference from the one before, which in most meshes is small.
static const uint32_t *code_triangles(ovl_coder *coder, const ovl_geometry *source, size_t count)
{
    uint32_t *read = coder->reading ? ovl_list_room(coder, count, 3 * sizeof *read) : NULL;
    uint32_t previous = 0;
    for (size_t triangle = 0; triangle < count && ovl_is_sound(coder); triangle++) {
        uint32_t corners[3] = {0};
        if (source)
            ovl_get_geometry_face(source, (uint32_t)triangle, corners, 3);
        for (size_t i = 0; i < 3; i++) {
            int64_t difference = (int64_t)corners[i] - previous;
            ovl_code_i64(coder, &difference);
            previous += (uint32_t)difference;
            if (read)
                read[3 * triangle + i] = previous;
        }
    }
    return read;
}

// A writer gives `source`. A reader gets the definition that makes it again.
static ovl_geometry_def code_definition(ovl_coder *coder, const ovl_geometry *source)
{
    ovl_geometry_info info = ovl_get_geometry_info(source);
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = ovl_code_choice(coder, info.kind, OVL_GEOMETRY_HEIGHT_FIELD + 1);
    def.number_type = ovl_code_choice(coder, info.number_type, OVL_FLOAT + 1);
    if (def.kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        double cell[] = {info.cell_x, info.cell_y};
        def.columns = ovl_code_choice(coder, info.columns, OVL_MAX_TRIANGLES + 1);
        def.rows = ovl_code_choice(coder, info.rows, OVL_MAX_TRIANGLES + 1);
        ovl_code_numbers(coder, cell, 2);
        def.cell_x = cell[0];
        def.cell_y = cell[1];
        def.heights = code_points(coder, source, def.columns * def.rows, 1, def.number_type);
        return def;
    }
    def.point_count = info.point_count;
    ovl_code_count(coder, &def.point_count, 3 * width_of(def.number_type));
    def.points = code_points(coder, source, def.point_count, 3, def.number_type);
    if (def.kind == OVL_GEOMETRY_MESH) {
        def.triangle_count = info.face_count;
        ovl_code_count(coder, &def.triangle_count, 3);
        def.triangles = code_triangles(coder, source, def.triangle_count);
    }
    return def;
}

static bool make_number(ovl_coder *coder, size_t number)
{
    if (number < coder->geometries.count)
        return true;
    if (!OVL_TRY_RESERVE(coder->memory, coder->geometries, number + 1))
        return ovl_run_out_of_memory(coder);
    coder->geometries.items[coder->geometries.count++] = NULL;
    return true;
}

// A reference is twice the number, plus one if the definition follows.
static void write_geometry(ovl_coder *coder, const ovl_geometry *geometry)
{
    ovl_table_entry *entry = ovl_table_find(&coder->geometry_numbers, (uintptr_t)geometry);
    if (entry) {
        ovl_code_u64(coder, &(uint64_t){2 * (uint64_t)entry->value});
        return;
    }
    ovl_indices *spare = &coder->spare_numbers;
    uint32_t number = spare->count ? spare->items[--spare->count] : (uint32_t)coder->geometries.count;
    if (make_number(coder, number))
        entry = ovl_table_add(coder->memory, &coder->geometry_numbers, (uintptr_t)geometry);
    if (!entry) {
        ovl_run_out_of_memory(coder);
        return;
    }
    entry->value = number;
    ovl_retain_geometry(geometry); // or another could be made at its address
    coder->geometries.items[number] = geometry;
    ovl_code_u64(coder, &(uint64_t){2 * (uint64_t)number + 1});
    code_definition(coder, geometry);
}

static void define_geometry(ovl_coder *coder, size_t number)
{
    ovl_geometry_def def = code_definition(coder, NULL);
    def.allocator = coder->memory->hook;
    uint64_t points = def.point_count + (uint64_t)def.columns * def.rows;
    uint64_t memory =
        GEOMETRY_MEMORY + points * POINT_MEMORY + (uint64_t)def.triangle_count * TRIANGLE_MEMORY;
    if (!ovl_is_sound(coder) || !ovl_claim_memory(coder, memory) || !make_number(coder, number))
        return;
    if (!OVL_TRY_RESERVE(coder->memory, coder->replaced, coder->replaced.count + 1)) {
        ovl_run_out_of_memory(coder);
        return;
    }
    ovl_geometry *made = NULL;
    ovl_status status = ovl_create_geometry(&def, &made, NULL);
    if (status == OVL_ERROR_OUT_OF_MEMORY)
        ovl_run_out_of_memory(coder);
    else if (status != OVL_OK)
        ovl_reject(coder, "a geometry is not valid");
    // An earlier part of this record, or a call in progress, may point to the number's last owner.
    if (coder->geometries.items[number])
        coder->replaced.items[coder->replaced.count++] = coder->geometries.items[number];
    coder->geometries.items[number] = made;
}

static const ovl_geometry *read_geometry(ovl_coder *coder)
{
    uint64_t reference = 0;
    ovl_code_u64(coder, &reference);
    uint64_t number = reference >> 1, defines = reference & 1;
    if (coder->skims) {
        if (defines)
            code_definition(coder, NULL);
        return NULL;
    }
    if (number >= coder->geometries.count + defines)
        ovl_reject(coder, "a geometry is used before it is defined");
    else if (defines)
        define_geometry(coder, (size_t)number);
    return ovl_is_sound(coder) ? coder->geometries.items[number] : NULL;
}

void ovl_code_shape(ovl_coder *coder, ovl_shape *shape, const ovl_geometry **geometry)
{
    shape->kind =
        ovl_code_choice(coder, *geometry ? OVL_SHAPE_GEOMETRY : shape->kind, OVL_SHAPE_GEOMETRY + 1);
    double sizes[] = {shape->size.x, shape->size.z};
    switch (shape->kind) {
    case OVL_SHAPE_NONE:
        break;
    case OVL_SHAPE_BOX:
        ovl_code_vector(coder, &shape->size);
        break;
    case OVL_SHAPE_SPHERE:
        ovl_code_numbers(coder, sizes, 1);
        *shape = ovl_sphere(sizes[0]);
        break;
    case OVL_SHAPE_CAPSULE:
        ovl_code_numbers(coder, sizes, 2);
        *shape = ovl_capsule(sizes[0], sizes[1]);
        break;
    case OVL_SHAPE_GEOMETRY:
        if (coder->reading)
            *geometry = read_geometry(coder);
        else if (coder->drafts)
            ovl_set_fault(&coder->fault, OVL_ERROR_UNSUPPORTED, "only the file numbers geometry");
        else
            write_geometry(coder, *geometry);
        break;
    }
}

void ovl_drop_unused_geometry(ovl_coder *coder, size_t *cursor)
{
    for (size_t look = 0; look < ovl_smaller(LOOKS_PER_CALL, coder->geometries.count); look++) {
        *cursor = (*cursor + 1) % coder->geometries.count;
        const ovl_geometry *geometry = coder->geometries.items[*cursor];
        if (!geometry || atomic_load(&geometry->holds) > 1 ||
            !OVL_TRY_RESERVE(coder->memory, coder->spare_numbers, coder->spare_numbers.count + 1))
            continue;
        coder->spare_numbers.items[coder->spare_numbers.count++] = (uint32_t)*cursor;
        coder->geometries.items[*cursor] = NULL;
        ovl_table_remove(&coder->geometry_numbers,
                         ovl_table_find(&coder->geometry_numbers, (uintptr_t)geometry));
        ovl_release_geometry(geometry);
    }
}
