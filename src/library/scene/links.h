// Overlap lists, and the count of links between each pair of actors.
//
// A short list lies in its own record. A longer one lies in the pool, where it is searched by SIMD scans, and
// a very long one also has a hash table of its positions. Unused places hold OVL_NONE, so scans need no mask.
#pragma once

#include "scene/scene.h"

enum {
    OVL_LINKS_PER_LINE = OVL_CACHE_LINE / sizeof(uint32_t),
    OVL_SCAN = 32,         // a pooled list has room for a multiple of this many, compared at once
    OVL_SCANNED_LINKS = 64 // a list with room for more is indexed
};

// Valid until any list next grows or shrinks.
static inline const uint32_t *ovl_list_items(const ovl_scene *scene, const ovl_overlap_list *list)
{
    return list->is_pooled ? (const uint32_t *)(scene->link_pool.lines.items + list->items.line)
                           : list->inline_items;
}

static inline uint32_t ovl_list_capacity(const ovl_overlap_list *list)
{
    return list->is_pooled ? list->items.line_count * OVL_LINKS_PER_LINE : OVL_INLINE_LINKS;
}

// Fetches the list's last item, and if it is to be searched, the first scan as well.
static inline void ovl_prefetch_list_part(const ovl_scene *scene, uint32_t component, bool searched)
{
    const ovl_overlap_list *list = &scene->lists.items[component];
    const uint32_t *items = ovl_list_items(scene, list), *last = items + list->count;
    ovl_prefetch_scattered(searched ? items : last);
    ovl_prefetch_scattered(searched ? items + OVL_LINKS_PER_LINE : last);
    ovl_prefetch_scattered(searched && list->count <= OVL_SCAN ? items : last);
}

static inline void ovl_prefetch_list_items(const ovl_scene *scene, uint32_t component)
{
    ovl_prefetch_list_part(scene, component, true);
}

static inline uint64_t ovl_match_scan(const uint32_t *items, uint32_t other)
{
    return ovl_match_16(items, other) | ovl_match_16(items + 16, other) << 16;
}

uint32_t ovl_find_indexed_link(const ovl_scene *scene, const ovl_overlap_list *list, uint32_t other);

// Where `other` is in `owner`'s list, or OVL_NONE.
static inline uint32_t ovl_find_link(const ovl_scene *scene, uint32_t owner, uint32_t other)
{
    const ovl_overlap_list *list = &scene->lists.items[owner];
    uint64_t matches;
    if (!list->is_pooled) {
        // This reads two words past the items, still within the record, and masks them off.
        const uint32_t *items =
            (const uint32_t *)((const char *)list + offsetof(ovl_overlap_list, inline_items));
        matches = ovl_match_8(items, other) & ((1U << OVL_INLINE_LINKS) - 1);
    } else if (!list->is_indexed) {
        const uint32_t *items = ovl_list_items(scene, list);
        matches = ovl_match_scan(items, other);
        for (uint32_t at = OVL_SCAN; at < list->count; at += OVL_LINKS_PER_LINE)
            matches |= (uint64_t)ovl_match_16(items + at, other) << at;
    } else {
        return ovl_find_indexed_link(scene, list, other);
    }
    return ovl_trailing_zeros(matches | 1ULL << 63) | (0 - (uint32_t)(matches == 0));
}

static inline bool ovl_are_linked(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return ovl_find_link(scene, a, b) != OVL_NONE;
}

static inline ovl_overlap_list *ovl_edit_list(ovl_scene *scene, uint32_t component)
{
    ovl_will_write(&scene->slot_pages, component);
    return &scene->lists.items[component];
}

// Gives a new component its empty list, and makes its actor compound if it is not the first.
void ovl_start_list(ovl_scene *scene, uint32_t component, uint64_t user_data);

// The rare halves of what follows.
void ovl_append_link_slowly(ovl_scene *scene, ovl_overlap_list *list, uint32_t other);
void ovl_remove_link_slowly(ovl_scene *scene, ovl_overlap_list *list, uint32_t at);
bool ovl_count_actor_link(ovl_scene *scene, const ovl_overlap_list *a, const ovl_overlap_list *b);
bool ovl_uncount_actor_link(ovl_scene *scene, const ovl_overlap_list *a, const ovl_overlap_list *b);

// The list must be open for writing.
static inline void ovl_store_link(ovl_scene *scene, ovl_overlap_list *list, uint32_t at, uint32_t other)
{
    OVL_ASSERT(at < ovl_list_capacity(list));
    if (list->is_pooled)
        ovl_will_write(&scene->link_pool.pages, list->items.line + at / OVL_LINKS_PER_LINE);
    ((uint32_t *)ovl_list_items(scene, list))[at] = other;
}

static inline void ovl_append_link(ovl_scene *scene, uint32_t owner, uint32_t other)
{
    ovl_overlap_list *list = ovl_edit_list(scene, owner);
    if (list->is_indexed || list->count == ovl_list_capacity(list))
        ovl_append_link_slowly(scene, list, other);
    else
        ovl_store_link(scene, list, list->count++, other);
}

static inline void ovl_swap_remove_link(ovl_scene *scene, ovl_overlap_list *list, uint32_t at)
{
    OVL_ASSERT(at < list->count);
    uint32_t last = --list->count;
    ovl_store_link(scene, list, at, ovl_list_items(scene, list)[last]);
    ovl_store_link(scene, list, last, OVL_NONE);
}

// A list leaves the pool only well below the inline capacity, so that one about that long stays put.
static inline void ovl_remove_link(ovl_scene *scene, uint32_t owner, uint32_t at)
{
    ovl_overlap_list *list = ovl_edit_list(scene, owner);
    if (list->is_pooled && (list->is_indexed || list->count <= OVL_INLINE_LINKS / 2))
        ovl_remove_link_slowly(scene, list, at);
    else
        ovl_swap_remove_link(scene, list, at);
}

// For a link that is in both lists. Returns whether it is the first between two different actors.
static inline bool ovl_count_link(ovl_scene *scene, const ovl_overlap_list *a, const ovl_overlap_list *b)
{
    scene->counts.links++;
    return !(a->compound | b->compound) || ovl_count_actor_link(scene, a, b);
}

// Returns whether this linked two different actors.
static inline bool ovl_link(ovl_scene *scene, uint32_t a, uint32_t b)
{
    OVL_ASSERT(a != b && (ovl_failed(scene->memory) || !ovl_are_linked(scene, b, a)));
    const ovl_overlap_list *first = &scene->lists.items[a], *second = &scene->lists.items[b];
    ovl_append_link(scene, a, b);
    ovl_append_link(scene, b, a);
    return ovl_count_link(scene, first, second);
}

// For `b` at position `at` of `a`'s list. Returns whether this unlinked two different actors.
static inline bool ovl_unlink(ovl_scene *scene, uint32_t a, uint32_t at, uint32_t b)
{
    const ovl_overlap_list *first = &scene->lists.items[a], *second = &scene->lists.items[b];
    if (ovl_failed(scene->memory)) // a link may have been left half made
        return false;
    uint32_t back = ovl_find_link(scene, b, a);
    ovl_remove_link(scene, a, at);
    ovl_remove_link(scene, b, back);
    scene->counts.links--;
    return !(first->compound | second->compound) || ovl_uncount_actor_link(scene, first, second);
}

// Appends `other` to a list that is inline and not full, or if it is there, removes it. Which would be a coin
// toss.
static inline void ovl_toggle_inline_link(ovl_overlap_list *list, uint32_t other)
{
    uint32_t *items = (uint32_t *)((char *)list + offsetof(ovl_overlap_list, inline_items)),
             count = list->count;
    uint32_t at = ovl_trailing_zeros(ovl_match_8(items, other) | 1U << count), last = count - (at < count);
    uint32_t moved = items[last], is_new = 0 - (uint32_t)(at == count);
    items[at] = moved;
    items[last] = other | ~is_new;
    list->count = last - is_new;
}

// ovl_link or ovl_unlink, if it is for two whole actors with short lists. Returns whether it was.
static inline bool ovl_try_to_toggle_link(ovl_scene *scene, uint32_t a, uint32_t b, bool link)
{
    ovl_overlap_list *first = &scene->lists.items[a], *second = &scene->lists.items[b];
    if (first->is_pooled | second->is_pooled | first->compound | second->compound |
        (first->count == OVL_INLINE_LINKS) | (second->count == OVL_INLINE_LINKS))
        return false;
    OVL_ASSERT(ovl_are_linked(scene, a, b) != link);
    ovl_toggle_inline_link(ovl_edit_list(scene, a), b);
    ovl_toggle_inline_link(ovl_edit_list(scene, b), a);
    scene->counts.links += 2 * (uint64_t)link - 1;
    return true;
}

bool ovl_are_actors_linked(const ovl_scene *scene, uint32_t a, uint32_t b);
