#include "support/id_table.h"

#include <stdbool.h>
#include <string.h>
#include <xxhash.h>

static bool holds(const id_table *table, uint32_t id, const char *text, size_t length)
{
    size_t start = table->starts.items[id];
    size_t end = id + 1 < table->starts.count ? table->starts.items[id + 1] : table->text.count;
    return end - start - 1 == length && memcmp(table->text.items + start, text, length) == 0;
}

// The slot that has the text, or else the empty one where it belongs.
static id_slot *find_slot(const id_table *table, uint32_t hash, const char *text, size_t length)
{
    for (size_t at = hash;; at++) {
        id_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->id_plus_one || (slot->hash == hash && holds(table, slot->id_plus_one - 1, text, length)))
            return slot;
    }
}

static void grow(id_table *table)
{
    size_t count = table->slot_count ? 2 * table->slot_count : 16;
    id_slot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].id_plus_one)
            continue;
        size_t at = table->slots[i].hash & (count - 1);
        while (slots[at].id_plus_one)
            at = (at + 1) & (count - 1);
        slots[at] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

uint32_t id_table_add(id_table *table, const char *text, size_t length)
{
    if (2 * table->starts.count >= table->slot_count)
        grow(table);
    uint32_t hash = (uint32_t)XXH3_64bits(text, length);
    id_slot *slot = find_slot(table, hash, text, length);
    if (!slot->id_plus_one) {
        size_t start = table->text.count;
        array_resize(&table->text, start + length + 1);
        memcpy(table->text.items + start, text, length);
        array_push(&table->starts, start);
        *slot = (id_slot){hash, id_table_count(table)};
    }
    return slot->id_plus_one - 1;
}

uint32_t id_table_find(const id_table *table, const char *text, size_t length)
{
    if (!table->slot_count)
        return ID_NONE;
    return find_slot(table, (uint32_t)XXH3_64bits(text, length), text, length)->id_plus_one - 1;
}

void id_table_free(id_table *table)
{
    array_free(&table->text);
    array_free(&table->starts);
    free(table->slots);
    *table = (id_table){0};
}
