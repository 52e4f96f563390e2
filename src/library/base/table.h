// A hash table from an ordered pair of different indices to a number.
#pragma once

#include "base/memory.h"

typedef struct ovl_table_entry {
    uint64_t key; // 0 is vacant: no key has equal halves
    uint32_t value;
} ovl_table_entry;

// All zeros is empty.
typedef struct ovl_table {
    OVL_ARRAY(ovl_table_entry) entries; // a power of two of them
    size_t used;
} ovl_table;

static inline uint64_t ovl_table_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline uint64_t ovl_unordered_key(uint32_t a, uint32_t b)
{
    return a < b ? ovl_table_key(a, b) : ovl_table_key(b, a);
}

// Null if the key is absent.
ovl_table_entry *ovl_table_find(const ovl_table *table, uint64_t key);

// Adds the key with the value 0 if it is absent. Null if memory ran out.
ovl_table_entry *ovl_table_add(ovl_memory *memory, ovl_table *table, uint64_t key);

void ovl_table_remove(ovl_table *table, ovl_table_entry *entry);
