#include "scene/links.h"

_Static_assert(sizeof(ovl_overlap_list) == OVL_CACHE_LINE, "the merge counts on one line a component");

// A long list's hash table, by linear probing. Each cell holds a position in the list, or OVL_NONE, and there
// are twice as many cells as the list has room for.
typedef struct list_index {
    const uint32_t *items, *cells;
    uint32_t mask;
} list_index;

static list_index index_of(const ovl_scene *scene, const ovl_overlap_list *list)
{
    OVL_ASSERT(list->is_indexed);
    return (list_index){ovl_list_items(scene, list),
                        (uint32_t *)(scene->link_pool.lines.items + list->index.line),
                        2 * ovl_list_capacity(list) - 1};
}

static uint32_t home_of(const list_index *index, uint32_t other)
{
    return (uint32_t)(other * 0x9E3779B97F4A7C15U >> 32) & index->mask;
}

// The cell with the position of `other`, or the vacant one where it belongs.
static uint32_t find_cell(const list_index *index, uint32_t other)
{
    uint32_t cell = home_of(index, other);
    while (index->cells[cell] != OVL_NONE && index->items[index->cells[cell]] != other)
        cell = (cell + 1) & index->mask;
    return cell;
}

static void store_cell(ovl_scene *scene, const ovl_overlap_list *list, uint32_t cell, uint32_t position)
{
    ovl_will_write(&scene->link_pool.pages, list->index.line + cell / OVL_LINKS_PER_LINE);
    ((uint32_t *)(scene->link_pool.lines.items + list->index.line))[cell] = position;
}

static void index_link(ovl_scene *scene, const ovl_overlap_list *list, uint32_t other, uint32_t position)
{
    list_index index = index_of(scene, list);
    store_cell(scene, list, find_cell(&index, other), position);
}

// Later cells shift back into the gap, so that the table never fills with tombstones.
static void unindex_link(ovl_scene *scene, const ovl_overlap_list *list, uint32_t other)
{
    list_index index = index_of(scene, list);
    uint32_t gap = find_cell(&index, other);
    for (uint32_t cell = (gap + 1) & index.mask; index.cells[cell] != OVL_NONE;
         cell = (cell + 1) & index.mask) {
        uint32_t displacement = (cell - home_of(&index, index.items[index.cells[cell]])) & index.mask;
        if (displacement >= ((cell - gap) & index.mask)) {
            store_cell(scene, list, gap, index.cells[cell]);
            gap = cell;
        }
    }
    store_cell(scene, list, gap, OVL_NONE);
}

uint32_t ovl_find_indexed_link(const ovl_scene *scene, const ovl_overlap_list *list, uint32_t other)
{
    list_index index = index_of(scene, list);
    return index.cells[find_cell(&index, other)];
}

static bool reserve_vacant(ovl_scene *scene, ovl_block *block, uint32_t count)
{
    if (!ovl_block_reserve(scene->memory, &scene->link_pool, block, count, sizeof(uint32_t)))
        return false;
    memset(ovl_edit_block(&scene->link_pool, block), 0xFF, count * sizeof(uint32_t));
    return true;
}

static void free_blocks(ovl_scene *scene, ovl_overlap_list old)
{
    if (old.is_pooled)
        ovl_block_free(&scene->link_pool, &old.items);
    if (old.is_indexed)
        ovl_block_free(&scene->link_pool, &old.index);
}

static bool enlarge(ovl_scene *scene, ovl_overlap_list *list)
{
    ovl_block items = {0}, index = {0};
    uint32_t capacity = list->is_pooled ? 2 * list->count : OVL_SCAN;
    bool indexed = capacity > OVL_SCANNED_LINKS;
    if (!reserve_vacant(scene, &items, capacity) || (indexed && !reserve_vacant(scene, &index, 2 * capacity)))
        return false;
    memcpy(ovl_edit_block(&scene->link_pool, &items), ovl_list_items(scene, list),
           list->count * sizeof(uint32_t));
    free_blocks(scene, *list);
    list->items = items;
    list->index = index;
    list->is_pooled = true;
    list->is_indexed = indexed;
    for (uint32_t at = 0; indexed && at < list->count; at++)
        index_link(scene, list, ovl_list_items(scene, list)[at], at);
    return true;
}

void ovl_append_link_slowly(ovl_scene *scene, ovl_overlap_list *list, uint32_t other)
{
    if (list->count == ovl_list_capacity(list) && !enlarge(scene, list))
        return;
    if (list->is_indexed)
        index_link(scene, list, other, list->count);
    ovl_store_link(scene, list, list->count++, other);
}

void ovl_remove_link_slowly(ovl_scene *scene, ovl_overlap_list *list, uint32_t at)
{
    const uint32_t *items = ovl_list_items(scene, list);
    if (list->is_indexed) {
        unindex_link(scene, list, items[at]);
        if (at != list->count - 1)
            index_link(scene, list, items[list->count - 1], at);
    }
    ovl_swap_remove_link(scene, list, at);
    if (list->count < OVL_INLINE_LINKS / 2) {
        ovl_overlap_list old = *list;
        memcpy(list->inline_items, items, sizeof list->inline_items);
        list->is_pooled = list->is_indexed = false;
        free_blocks(scene, old);
    }
}

bool ovl_count_actor_link(ovl_scene *scene, const ovl_overlap_list *a, const ovl_overlap_list *b)
{
    uint32_t first = a->owner.actor.index, second = b->owner.actor.index;
    if (first == second)
        return false;
    ovl_table_entry *entry =
        ovl_table_add(scene->memory, &scene->actor_pairs, ovl_unordered_key(first, second));
    return entry && entry->value++ == 0;
}

bool ovl_uncount_actor_link(ovl_scene *scene, const ovl_overlap_list *a, const ovl_overlap_list *b)
{
    uint32_t first = a->owner.actor.index, second = b->owner.actor.index;
    if (first == second)
        return false;
    ovl_table_entry *entry = ovl_table_find(&scene->actor_pairs, ovl_unordered_key(first, second));
    OVL_ASSERT(entry && entry->value > 0);
    if (--entry->value > 0)
        return false;
    ovl_table_remove(&scene->actor_pairs, entry);
    return true;
}

static void make_compound(ovl_scene *scene, uint32_t root)
{
    ovl_overlap_list *list = ovl_edit_list(scene, root);
    list->compound = true;
    for (uint32_t at = 0; at < list->count; at++) {
        const ovl_overlap_list *other = &scene->lists.items[ovl_list_items(scene, list)[at]];
        if (!other->compound)
            ovl_count_actor_link(scene, list, other);
    }
}

void ovl_start_list(ovl_scene *scene, uint32_t component, uint64_t user_data)
{
    uint32_t actor = ovl_actor_of(scene, component);
    ovl_actor_record *owner = ovl_edit_actor(scene, actor);
    if (owner->first != component && !owner->compound) {
        owner->compound = true;
        make_compound(scene, owner->first);
    }
    ovl_overlap_list *list = ovl_edit_list(scene, component);
    OVL_ASSERT(list->count == 0 && !list->is_pooled);
    *list = (ovl_overlap_list){.self = {.component = ovl_component_handle(scene, component), user_data},
                               .owner = {.actor = ovl_actor_handle(scene, actor), owner->user_data},
                               .compound = owner->compound};
    memset(list->inline_items, 0xFF, sizeof list->inline_items);
}

bool ovl_are_actors_linked(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    const ovl_actor_record *first = &scene->actors.items[a], *second = &scene->actors.items[b];
    if (a == b || first->first == OVL_NONE || second->first == OVL_NONE)
        return false;
    if (first->compound || second->compound)
        return ovl_table_find(&scene->actor_pairs, ovl_unordered_key(a, b));
    return ovl_are_linked(scene, first->first, second->first);
}
