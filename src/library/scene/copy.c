#include "scene/copy.h"

#include "scene/links.h"
#include "scene/transforms.h"

#include <overlap/geometry.h>

// An array of the scene, and the clock that times the writes to its pages.
typedef struct member {
    uint16_t offset, item_size;
    uint8_t clock;
} member;

// The clocks, and a mark for arrays that are copied whole: they are only as large as what is going on.
enum {
    SLOTS,
    NODES,
    EXTRAS,
    CHARACTERS,
    ACTORS,
    POOL,
    LINK_POOL,
    MARKS,
    WHOLE
};

static const uint16_t pages_offsets[OVL_SCENE_CLOCKS] = {
    offsetof(ovl_scene, slot_pages),      offsetof(ovl_scene, node_pages),
    offsetof(ovl_scene, extras_pages),    offsetof(ovl_scene, character_pages),
    offsetof(ovl_scene, actor_pages),     offsetof(ovl_scene, pool.pages),
    offsetof(ovl_scene, link_pool.pages), offsetof(ovl_scene, history.mark_pages)};

#define MEMBER(name, clock)                                                    \
    {                                                                          \
        offsetof(ovl_scene, name), sizeof *((ovl_scene *)0)->name.items, clock \
    }

// Arrays with one clock stand together, and are equally long unless they are empty.
static const member members[] = {
    MEMBER(states, SLOTS),
    MEMBER(bodies, SLOTS),
    MEMBER(rotations, SLOTS),
    MEMBER(goals, SLOTS),
    MEMBER(queued_rotations, SLOTS),
    MEMBER(pairings, SLOTS),
    MEMBER(orders, SLOTS),
    MEMBER(node_indices, SLOTS),
    MEMBER(character_indices, SLOTS),
    MEMBER(parents, SLOTS),
    MEMBER(jumps, SLOTS),
    MEMBER(actor_siblings, SLOTS),
    MEMBER(lists, SLOTS),
    MEMBER(nodes, NODES),
    MEMBER(extras, EXTRAS),
    MEMBER(characters, CHARACTERS),
    MEMBER(actors, ACTORS),
    MEMBER(pool.lines, POOL),
    MEMBER(link_pool.lines, LINK_POOL),
    MEMBER(history.marks, MARKS),
    MEMBER(history.arrivals, WHOLE),
    MEMBER(actor_pairs.entries, WHOLE),
    MEMBER(pending, WHOLE),
    MEMBER(queued_plays, WHOLE),
};

static const member *const members_end = members + sizeof members / sizeof *members;

static ovl_array *array_in(const ovl_scene *scene, const member *which)
{
    return (ovl_array *)((const char *)scene + which->offset);
}

static ovl_page_times *pages_in(const ovl_scene *scene, unsigned which)
{
    return (ovl_page_times *)((const char *)scene + pages_offsets[which]);
}

typedef struct copying {
    ovl_scene *to;
    const ovl_scene *from;
    const ovl_scene *written; // whichever of the two has changed since they were equal
    const ovl_moment *moment;
    ovl_indices *relinked; // null unless differences are wanted
} copying;

static void hand_over_geometries(const copying *self, size_t begin, size_t end)
{
    for (size_t node = begin; node < end; node++) {
        const ovl_geometry *old = node < self->to->nodes.count ? self->to->nodes.items[node].geometry : NULL;
        if (old != self->from->nodes.items[node].geometry) {
            ovl_retain_geometry(self->from->nodes.items[node].geometry);
            ovl_release_geometry(old);
        }
    }
}

static void release_geometries(ovl_scene *scene, size_t first_node)
{
    for (size_t node = first_node; node < scene->nodes.count; node++)
        ovl_release_geometry(scene->nodes.items[node].geometry);
}

// Geometries and lists of ignored actors lie outside the slot, so one that has either counts as altered.
static bool is_altered(const ovl_scene *now, const ovl_scene *then, uint32_t slot)
{
    const ovl_state *a = &now->states.items[slot], *b = &then->states.items[slot];
    const unsigned collision = OVL_SHAPE_BITS | OVL_SOLID | OVL_TURNED | OVL_SCALED;
    return a->generation != b->generation || (a->flags ^ b->flags) & collision ||
           memcmp(&now->pairings.items[slot], &then->pairings.items[slot], sizeof(ovl_pairing)) != 0 ||
           !ovl_same_vector(now->bodies.items[slot].size, then->bodies.items[slot].size) ||
           ovl_geometry_of(now, slot) != ovl_geometry_of(then, slot) || now->pairings.items[slot].has_ignores;
}

static bool has_moved(const ovl_scene *now, const ovl_scene *then, uint32_t slot)
{
    return !ovl_same_vector(now->bodies.items[slot].position, then->bodies.items[slot].position) ||
           !ovl_same_rotation(ovl_body_rotation(now, slot), ovl_body_rotation(then, slot));
}

// Either side may answer for a link that the copy makes or breaks. Relinking costs as much as the list is
// long, so it falls to the shorter. Returns whether that is `slot`, which then answers for all of its links.
static bool relink_shorter_side(const copying *self, uint32_t slot, uint32_t other)
{
    const ovl_scene *then = self->from;
    bool is_own =
        other < then->lists.count && then->lists.items[other].count >= then->lists.items[slot].count;
    OVL_PUSH(self->to->memory, *self->relinked, is_own ? slot : other);
    return is_own;
}

// The first place from `at` on that may have been written, in a list that both scenes have in one block.
static uint32_t skip_unwritten_links(const copying *self, const ovl_overlap_list *list, uint32_t at)
{
    const size_t per_page = (size_t)OVL_PAGE_ITEMS * OVL_LINKS_PER_LINE,
                 first = (size_t)list->items.line * OVL_LINKS_PER_LINE, end = first + ovl_list_capacity(list);
    size_t place = first + at;
    while (place < end &&
           !ovl_written_since(&self->to->link_pool.pages, place / per_page, self->moment->times[LINK_POOL]))
        place += per_page - place % per_page;
    return (uint32_t)(place - first);
}

// Call it before the slot or the pool of links is copied.
static void list_changed_links(const copying *self, uint32_t slot)
{
    const ovl_scene *now = self->to, *then = self->from;
    const ovl_overlap_list *held = &now->lists.items[slot], *wanted = &then->lists.items[slot];
    if (!held->is_pooled && !wanted->is_pooled) {
        if (memcmp(held->inline_items, wanted->inline_items, sizeof held->inline_items) != 0)
            OVL_PUSH(now->memory, *self->relinked, slot);
        return;
    }
    bool in_one_block = held->is_pooled && wanted->is_pooled && held->items.line == wanted->items.line &&
                        held->items.line_count == wanted->items.line_count;
    const uint32_t *held_items = ovl_list_items(now, held), *wanted_items = ovl_list_items(then, wanted);
    for (uint32_t at = 0; at < held->count || at < wanted->count; at++) {
        if (in_one_block)
            at = skip_unwritten_links(self, held, at);
        uint32_t leaving = at < held->count ? held_items[at] : OVL_NONE,
                 coming = at < wanted->count ? wanted_items[at] : OVL_NONE;
        if (leaving == coming)
            continue;
        // One that is elsewhere in the other list has only changed its place.
        if ((leaving != OVL_NONE && !ovl_are_linked(then, slot, leaving) &&
             relink_shorter_side(self, slot, leaving)) ||
            (coming != OVL_NONE && !ovl_are_linked(now, slot, coming) &&
             relink_shorter_side(self, slot, coming)))
            return;
    }
}

static void list_differences(const copying *self, size_t begin, size_t end)
{
    ovl_scene *now = self->to;
    for (uint32_t slot = (uint32_t)begin; slot < end; slot++) {
        if (slot >= now->states.count || is_altered(now, self->from, slot)) {
            OVL_PUSH(now->memory, now->changed, slot | OVL_ALTERED);
            continue;
        }
        if (has_moved(now, self->from, slot))
            ovl_body_moved(now, slot);
        list_changed_links(self, slot);
    }
}

static void copy_items(const copying *self, const member *first, size_t begin, size_t end)
{
    OVL_ASSERT(begin < end && end <= array_in(self->from, first)->count &&
               end <= array_in(self->to, first)->capacity);
    if (first->clock == NODES)
        hand_over_geometries(self, begin, end);
    if (first->clock == SLOTS && self->relinked)
        list_differences(self, begin, end);
    if (self->written == self->to)
        ovl_will_write_range(pages_in(self->to, first->clock), begin, end - begin);
    for (const member *at = first; at->clock == first->clock; at++) {
        if (array_in(self->from, at)->count == 0)
            continue;
        OVL_ASSERT(array_in(self->from, at)->count == array_in(self->from, first)->count);
        memcpy((char *)array_in(self->to, at)->items + begin * at->item_size,
               (const char *)array_in(self->from, at)->items + begin * at->item_size,
               (end - begin) * at->item_size);
    }
}

// Copies the runs of pages that were written, and those that `to` lacks in whole or in part.
static void copy_pages(const copying *self, const member *first)
{
    const ovl_page_times *times = pages_in(self->written, first->clock);
    uint64_t time = self->moment->times[first->clock];
    OVL_ASSERT(time <= times->now);
    size_t count = array_in(self->from, first)->count, held = array_in(self->to, first)->count;
    size_t pages = held < count ? held / OVL_PAGE_ITEMS : (count + OVL_PAGE_ITEMS - 1) / OVL_PAGE_ITEMS;
    for (size_t page = 0; page < pages; page++) {
        size_t run = page;
        while (page < pages && ovl_written_since(times, page, time))
            page++;
        if (page > run)
            copy_items(self, first, run * OVL_PAGE_ITEMS, ovl_smaller(page * OVL_PAGE_ITEMS, count));
    }
    if (held < count)
        copy_items(self, first, pages * OVL_PAGE_ITEMS, count);
}

static bool reserve_room(const copying *self)
{
    for (const member *at = members; at < members_end; at++) {
        ovl_array *array = array_in(self->to, at);
        size_t count = array_in(self->from, at)->count;
        if (count > array->capacity && !ovl_array_grow(self->to->memory, array, count, at->item_size))
            return false;
        if (self->written == self->to && at->clock != WHOLE &&
            !ovl_extend_pages(self->to->memory, pages_in(self->to, at->clock), count))
            return false;
    }
    return true;
}

// A write that skipped ovl_will_write would show here. The rotations are left out, as an array that has been
// emptied and made again keeps only those that are in use.
static bool are_equal(const ovl_scene *a, const ovl_scene *b)
{
    for (const member *at = members; at < members_end; at++) {
        size_t size = array_in(a, at)->count * at->item_size;
        if (size > 0 && array_in(a, at) != &a->queued_rotations.raw && array_in(a, at) != &a->rotations.raw &&
            memcmp(array_in(a, at)->items, array_in(b, at)->items, size) != 0)
            return false;
    }
    return true;
}

static bool copy_scene(const copying *self)
{
    ovl_scene *to = self->to;
    const ovl_scene *from = self->from;
    if (!reserve_room(self) || !ovl_copy_history(&to->history, to->memory, &from->history,
                                                 &self->written->history, self->moment->times[MARKS]))
        return false;
    for (size_t slot = from->states.count; self->relinked && slot < to->states.count; slot++)
        OVL_PUSH(to->memory, to->changed, (uint32_t)slot | OVL_ALTERED);
    // An array of slots that has been empty lacks the pages that were not written too.
    for (const member *at = members; at < members_end; at++) {
        size_t size = array_in(from, at)->count * at->item_size;
        if (size > 0 &&
            (at->clock == WHOLE || (at->clock == SLOTS && array_in(to, at)->count < to->states.count)))
            memcpy(array_in(to, at)->items, array_in(from, at)->items, size);
        else if (at->clock != WHOLE && (at == members || at[-1].clock != at->clock))
            copy_pages(self, at);
    }
    release_geometries(to, from->nodes.count);
    for (const member *at = members; at < members_end; at++)
        array_in(to, at)->count = array_in(from, at)->count;
    to->settings = from->settings;
    to->counts = from->counts;
    to->actor_pairs.used = from->actor_pairs.used;
    memcpy(to->pool.spare, from->pool.spare, sizeof to->pool.spare);
    memcpy(to->link_pool.spare, from->link_pool.spare, sizeof to->link_pool.spare);
    OVL_ASSERT(are_equal(to, from));
    return true;
}

bool ovl_update_copy(ovl_scene *copy, const ovl_scene *scene, ovl_moment *moment)
{
    OVL_ASSERT(scene->changed.count + scene->dead_components.count + scene->dead_actors.count == 0);
    if (!copy_scene(&(copying){copy, scene, scene, moment, NULL}))
        return false;
    for (unsigned clock = 0; clock < OVL_SCENE_CLOCKS; clock++)
        moment->times[clock] = ovl_advance_clock(pages_in(scene, clock));
    return true;
}

void ovl_revert_to_copy(ovl_scene *scene, const ovl_scene *copy, const ovl_moment *moment,
                        ovl_indices *relinked)
{
    OVL_ASSERT(copy->changed.count + copy->dead_components.count + copy->dead_actors.count == 0);
    scene->changed.count = scene->dead_components.count = scene->dead_actors.count = 0;
    copy_scene(&(copying){scene, copy, scene, moment, moment->times[SLOTS] > 0 ? relinked : NULL});
}

size_t ovl_scene_size(const ovl_scene *scene)
{
    size_t size = sizeof *scene + ovl_history_size(&scene->history);
    for (const member *at = members; at < members_end; at++)
        size += array_in(scene, at)->count * at->item_size;
    return size;
}

static bool has_queued_rotation(const ovl_scene *scene)
{
    for (size_t i = 0; i < scene->pending.count; i++)
        if (scene->states.items[scene->pending.items[i]].queued & OVL_ROTATION)
            return true;
    return false;
}

bool ovl_trim_scene(ovl_scene *scene, size_t array)
{
    const size_t copied = (size_t)(members_end - members);
    ovl_array *others[] = {&scene->dead_components.raw, &scene->dead_actors.raw, &scene->changed.raw};
    if (array >= copied + sizeof others / sizeof(ovl_array *))
        return false;
    ovl_array *trimmed = array < copied ? array_in(scene, &members[array]) : others[array - copied];
    if (trimmed == &scene->queued_rotations.raw && !has_queued_rotation(scene))
        trimmed->count = 0;
    ovl_array_trim(scene->memory, trimmed);
    return true;
}

void ovl_free_scene(ovl_scene *scene)
{
    release_geometries(scene, 0);
    ovl_shorten_history(&scene->history, scene->memory, 0);
    for (const member *at = members; at < members_end; at++)
        ovl_array_free(scene->memory, array_in(scene, at));
    for (unsigned clock = 0; clock < OVL_SCENE_CLOCKS; clock++)
        ovl_array_free(scene->memory, &pages_in(scene, clock)->written.raw);
    ovl_array_free(scene->memory, &scene->dead_components.raw);
    ovl_array_free(scene->memory, &scene->dead_actors.raw);
    ovl_array_free(scene->memory, &scene->changed.raw);
}
