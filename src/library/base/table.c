// Linear probing. Removal shifts entries back, so a busy table never fills with tombstones.
#include "base/table.h"

static size_t home_of(const ovl_table *table, uint64_t key)
{
    uint64_t mixed = (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
    return (size_t)(mixed >> 32) & (table->entries.count - 1);
}

// The key's entry, or the vacancy where it belongs.
static ovl_table_entry *probe(const ovl_table *table, uint64_t key)
{
    size_t at = home_of(table, key);
    while (table->entries.items[at].key && table->entries.items[at].key != key)
        at = (at + 1) & (table->entries.count - 1);
    return &table->entries.items[at];
}

ovl_table_entry *ovl_table_find(const ovl_table *table, uint64_t key)
{
    if (table->used == 0)
        return NULL;
    ovl_table_entry *entry = probe(table, key);
    return entry->key ? entry : NULL;
}

static bool enlarge(ovl_memory *memory, ovl_table *table)
{
    size_t count = table->entries.count ? 2 * table->entries.count : 64, size = sizeof(ovl_table_entry);
    // Allocated exactly: a growing array's spare capacity would never be used.
    ovl_table larger = {{{ovl_allocate(memory, count * size), count, count, size}}, table->used};
    if (!larger.entries.items)
        return false;
    memset(larger.entries.items, 0, count * size);
    for (size_t i = 0; i < table->entries.count; i++)
        if (table->entries.items[i].key)
            *probe(&larger, table->entries.items[i].key) = table->entries.items[i];
    ovl_array_free(memory, &table->entries.raw);
    *table = larger;
    return true;
}

ovl_table_entry *ovl_table_add(ovl_memory *memory, ovl_table *table, uint64_t key)
{
    if (2 * table->used >= table->entries.count && !enlarge(memory, table))
        return NULL;
    ovl_table_entry *entry = probe(table, key);
    if (!entry->key) {
        *entry = (ovl_table_entry){key, 0};
        table->used++;
    }
    return entry;
}

void ovl_table_remove(ovl_table *table, ovl_table_entry *entry)
{
    ovl_table_entry *entries = table->entries.items;
    size_t mask = table->entries.count - 1, gap = (size_t)(entry - entries);
    for (size_t at = (gap + 1) & mask; entries[at].key; at = (at + 1) & mask) {
        size_t displacement = (at - home_of(table, entries[at].key)) & mask;
        if (displacement >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap].key = 0;
    table->used--;
}
