#include "tracking/links.h"

_Static_assert(sizeof(ovl_party) == OVL_CACHE_LINE, "the merge counts on one line a component");

static void index_link(ovl_links *links, uint32_t owner, uint32_t other, uint32_t at)
{
    ovl_table_entry *entry = ovl_table_add(links->memory, &links->positions, ovl_table_key(owner, other));
    if (entry)
        entry->value = at;
}

static void unindex_link(ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_table_entry *entry = ovl_table_find(&links->positions, ovl_table_key(owner, other));
    if (entry)
        ovl_table_remove(&links->positions, entry);
}

static bool enlarge_list(ovl_links *links, uint32_t owner)
{
    ovl_party *party = &links->parties.items[owner];
    ovl_block larger = {0};
    uint32_t capacity = party->is_far ? 2 * party->count : OVL_SCAN;
    if (!ovl_block_reserve(links->memory, &links->pool, &larger, capacity, sizeof(uint32_t)))
        return false;
    uint32_t *list = ovl_block_items(&links->pool, &larger);
    memcpy(list, ovl_list_of(links, party), party->count * sizeof *list);
    memset(list + party->count, 0xFF, (capacity - party->count) * sizeof *list);
    if (party->is_far)
        ovl_block_free(&links->pool, &party->far);
    party->far = larger;
    party->is_far = true;

    for (uint32_t at = 0; capacity > OVL_SCANNED_LINKS && !party->is_indexed && at < party->count; at++)
        index_link(links, owner, list[at], at);
    party->is_indexed = capacity > OVL_SCANNED_LINKS;
    return true;
}

static void bring_list_near(ovl_links *links, uint32_t owner)
{
    ovl_party *party = &links->parties.items[owner];
    ovl_block far = party->far;
    memcpy(party->near, ovl_list_of(links, party), sizeof party->near);
    for (uint32_t at = 0; party->is_indexed && at < party->count; at++)
        unindex_link(links, owner, party->near[at]);
    ovl_block_free(&links->pool, &far);
    party->is_far = party->is_indexed = false;
}

void ovl_append_link_slowly(ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_party *party = &links->parties.items[owner];
    if (party->count == ovl_list_capacity(party) && !enlarge_list(links, owner))
        return;
    if (party->is_indexed)
        index_link(links, owner, other, party->count);
    ovl_list_of(links, party)[party->count++] = other;
}

void ovl_remove_link_slowly(ovl_links *links, uint32_t owner, uint32_t at)
{
    ovl_party *party = &links->parties.items[owner];
    uint32_t *list = ovl_list_of(links, party);
    if (party->is_indexed) {
        index_link(links, owner, list[party->count - 1], at);
        unindex_link(links, owner, list[at]);
    }
    ovl_swap_remove(list, &party->count, at);
    if (party->count < OVL_NEAR_LINKS / 2)
        bring_list_near(links, owner);
}

bool ovl_count_actor_link(ovl_links *links, const ovl_party *a, const ovl_party *b)
{
    uint32_t first = a->owner.actor.index, second = b->owner.actor.index;
    if (first == second)
        return false;
    ovl_table_entry *entry =
        ovl_table_add(links->memory, &links->actor_pairs, ovl_unordered_key(first, second));
    return entry && entry->value++ == 0;
}

bool ovl_uncount_actor_link(ovl_links *links, const ovl_party *a, const ovl_party *b)
{
    uint32_t first = a->owner.actor.index, second = b->owner.actor.index;
    if (first == second)
        return false;
    ovl_table_entry *entry = ovl_table_find(&links->actor_pairs, ovl_unordered_key(first, second));
    if (--entry->value > 0)
        return false;
    ovl_table_remove(&links->actor_pairs, entry);
    return true;
}

static void make_compound(ovl_links *links, uint32_t root)
{
    ovl_party *party = &links->parties.items[root];
    party->compound = true;
    for (uint32_t at = 0; at < party->count; at++) {
        const ovl_party *other = &links->parties.items[ovl_list_of(links, party)[at]];
        if (!other->compound)
            ovl_count_actor_link(links, party, other);
    }
}

void ovl_enrol(ovl_links *links, ovl_scene *scene, uint32_t component, uint64_t user_data)
{
    if (!OVL_RESIZE(links->memory, links->parties, scene->states.count))
        return;
    uint32_t actor = ovl_actor_of(scene, component);
    ovl_actor_record *owner = &scene->actors.items[actor];
    if (owner->first != component && !owner->compound) {
        owner->compound = true;
        make_compound(links, owner->first);
    }
    ovl_party *party = &links->parties.items[component];
    *party = (ovl_party){.self = {.component = ovl_component_handle(scene, component), user_data},
                         .owner = {.actor = ovl_actor_handle(scene, actor), owner->user_data},
                         .compound = owner->compound};
    memset(party->near, 0xFF, sizeof party->near);
}

bool ovl_are_actors_linked(const ovl_links *links, const ovl_scene *scene, uint32_t a, uint32_t b)
{
    const ovl_actor_record *first = &scene->actors.items[a], *second = &scene->actors.items[b];
    if (a == b || first->first == OVL_NONE || second->first == OVL_NONE)
        return false;
    if (first->compound || second->compound)
        return ovl_table_find(&links->actor_pairs, ovl_unordered_key(a, b));
    return ovl_are_linked(links, first->first, second->first);
}
