#include "scene/history/sheet.h"

#include "scene/transforms.h"

enum {
    SHEET_ARRAYS = 6
};

typedef struct array_list {
    ovl_array *arrays[SHEET_ARRAYS];
} array_list;

static array_list arrays_of(const ovl_sheet *given)
{
    ovl_sheet *sheet = (ovl_sheet *)given;
    return (array_list){{&sheet->slots.raw, &sheet->rows.raw, &sheet->details.raw, &sheet->geometries.raw,
                         &sheet->runs.raw, &sheet->nodes.raw}};
}

uint32_t ovl_find_row(const ovl_sheet *sheet, uint32_t slot, size_t guess)
{
    if (ovl_is_row_of(sheet, guess, slot))
        return (uint32_t)guess;
    size_t row = 0;
    for (size_t count = sheet->slots.count; count > 1; count -= count / 2)
        row += sheet->slots.items[row + count / 2] <= slot ? count / 2 : 0;
    return ovl_is_row_of(sheet, row, slot) ? (uint32_t)row : OVL_NONE;
}

ovl_past_body ovl_read_row(const ovl_sheet *sheet, size_t row)
{
    const ovl_sheet_row *held = &sheet->rows.items[row];
    ovl_past_body body = {
        {held->kind, held->size}, NULL, {held->position, held->rotation, {1, 1, 1}}, held->jumped};
    if (held->is_detailed) {
        body.geometry = sheet->details.items[row].geometry;
        body.transform.scale = sheet->details.items[row].scale;
    }
    return body;
}

void ovl_write_row(ovl_sheet *sheet, size_t row, uint32_t generation, const ovl_past_body *body,
                   uint64_t since)
{
    const ovl_transform *transform = &body->transform;
    sheet->rows.items[row] =
        (ovl_sheet_row){.position = transform->position,
                        .size = body->shape.size,
                        .rotation = transform->rotation,
                        .generation = generation,
                        .kind = (uint8_t)body->shape.kind,
                        .jumped = body->jumped,
                        .is_detailed = body->geometry || !ovl_is_unit_scale(transform->scale)};
    sheet->details.items[row] = (ovl_row_details){transform->scale, body->geometry, since};
}

bool ovl_hold_geometry(ovl_memory *memory, ovl_sheet *sheet, const ovl_geometry *geometry)
{
    if (!geometry)
        return true;
    if (!OVL_RESERVE_MORE(memory, sheet->geometries, 1))
        return false;
    ovl_retain_geometry(geometry);
    sheet->geometries.items[sheet->geometries.count++] = geometry;
    return true;
}

bool ovl_add_row(ovl_memory *memory, ovl_sheet *sheet, ovl_component component, const ovl_past_body *body,
                 uint64_t since)
{
    if (!OVL_RESERVE_MORE(memory, sheet->slots, 1) || !OVL_RESERVE_MORE(memory, sheet->rows, 1) ||
        !OVL_RESERVE_MORE(memory, sheet->details, 1) || !ovl_hold_geometry(memory, sheet, body->geometry))
        return false;
    OVL_ASSERT(sheet->details.count == sheet->rows.count);
    sheet->slots.items[sheet->slots.count++] = component.index;
    sheet->details.count++;
    ovl_write_row(sheet, sheet->rows.count++, component.generation, body, since);
    return true;
}

bool ovl_reserve_sheet(ovl_memory *memory, ovl_sheet *sheet, const ovl_sheet *model)
{
    array_list own = arrays_of(sheet), wanted = arrays_of(model);
    for (size_t i = 0; i < SHEET_ARRAYS; i++)
        if (wanted.arrays[i]->count > own.arrays[i]->capacity &&
            !ovl_array_grow(memory, own.arrays[i], wanted.arrays[i]->count, wanted.arrays[i]->item_size))
            return false;
    return true;
}

static void clear_sheet(ovl_sheet *sheet)
{
    for (size_t i = 0; i < sheet->geometries.count; i++)
        ovl_release_geometry(sheet->geometries.items[i]);
    array_list own = arrays_of(sheet);
    for (size_t i = 0; i < SHEET_ARRAYS; i++)
        own.arrays[i]->count = 0;
}

void ovl_copy_sheet(ovl_sheet *to, const ovl_sheet *from)
{
    clear_sheet(to);
    array_list own = arrays_of(to), given = arrays_of(from);
    for (size_t i = 0; i < SHEET_ARRAYS; i++) {
        size_t count = own.arrays[i]->count = given.arrays[i]->count;
        OVL_ASSERT(count <= own.arrays[i]->capacity);
        if (count > 0)
            memcpy(own.arrays[i]->items, given.arrays[i]->items, count * given.arrays[i]->item_size);
    }
    to->origin = from->origin;
    for (size_t i = 0; i < to->geometries.count; i++)
        ovl_retain_geometry(to->geometries.items[i]);
}

void ovl_empty_sheet(ovl_memory *memory, ovl_sheet *sheet)
{
    const size_t few_rows = 1024;
    if (sheet->rows.capacity > 8 * sheet->rows.count + few_rows)
        ovl_free_sheet(memory, sheet);
    else
        clear_sheet(sheet);
}

void ovl_free_sheet(ovl_memory *memory, ovl_sheet *sheet)
{
    clear_sheet(sheet);
    array_list own = arrays_of(sheet);
    for (size_t i = 0; i < SHEET_ARRAYS; i++)
        ovl_array_free(memory, own.arrays[i]);
}

size_t ovl_sheet_size(const ovl_sheet *sheet)
{
    array_list own = arrays_of(sheet);
    size_t size = 0;
    for (size_t i = 0; i < SHEET_ARRAYS; i++)
        size += own.arrays[i]->count * own.arrays[i]->item_size;
    return size;
}
