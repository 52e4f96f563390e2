#include "scene/order.h"

void ovl_sort_by_creation(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter,
                          uint32_t *components, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && ovl_created_before(scene, components[sorted - 1], components[sorted]))
        sorted++;
    if (sorted >= count || !ovl_sorter_reset(workers->memory, workers, sorter, count))
        return;
    for (size_t i = 0; i < count; i++)
        sorter->keyed.items[i] = ovl_keyed(scene->orders.items[components[i]], components[i]);
    ovl_sort(workers, sorter, 0, count, ovl_bit_width(scene->counts.next_order));
    for (size_t i = 0; i < count; i++)
        components[i] = ovl_value_of(sorter->keyed.items[i]);
}

bool ovl_list_by_creation(const ovl_scene *scene, ovl_memory *memory, ovl_indices *slots)
{
    OVL_ASSERT(slots->count == 0);
    if (!OVL_RESERVE(memory, *slots, scene->counts.components))
        return false;
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        if (ovl_has(scene, slot, OVL_ALIVE))
            slots->items[slots->count++] = slot;
    ovl_workers alone = {.threads = 1, .memory = memory};
    ovl_sorter sorter = {0};
    ovl_sort_by_creation(scene, &alone, &sorter, slots->items, slots->count);
    ovl_sorter_free(memory, &sorter);
    return !ovl_failed(memory);
}

void ovl_renumber(ovl_scene *scene)
{
    ovl_indices slots = {0};
    if (!ovl_failed(scene->memory) && ovl_list_by_creation(scene, scene->memory, &slots)) {
        ovl_will_write_range(&scene->slot_pages, 0, scene->orders.count);
        for (uint32_t rank = 0; rank < slots.count; rank++)
            scene->orders.items[slots.items[rank]] = rank;
        scene->counts.next_order = (uint32_t)slots.count;
    }
    ovl_array_free(scene->memory, &slots.raw);
}
