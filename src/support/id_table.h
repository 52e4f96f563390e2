// Numbers distinct strings from 0, in the order that they are first seen.
#pragma once

#include "support/memory.h"

#include <stdint.h>

#define ID_NONE UINT32_MAX

typedef struct id_slot {
    uint32_t hash;
    uint32_t id_plus_one; // 0 marks an empty slot
} id_slot;

// All zeros is an empty table.
typedef struct id_table {
    ARRAY(char) text;     // every string, each with a terminator
    ARRAY(size_t) starts; // where each begins in `text`
    id_slot *slots;
    size_t slot_count;
} id_table;

// The number of `length` bytes of any kind, which are copied if they are new.
uint32_t id_table_add(id_table *table, const char *text, size_t length);

// The same without adding: ID_NONE if they are new.
uint32_t id_table_find(const id_table *table, const char *text, size_t length);

void id_table_free(id_table *table);

static inline uint32_t id_table_count(const id_table *table)
{
    return (uint32_t)table->starts.count;
}

// Terminated, and valid until the next addition.
static inline const char *id_table_text(const id_table *table, uint32_t id)
{
    return table->text.items + table->starts.items[id];
}
