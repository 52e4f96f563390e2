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
    if (!ovl_block_reserve(links->memory, &links->pool, &larger, party->count + 1, sizeof(uint32_t)))
        return false;
    uint32_t *list = ovl_block_items(&links->pool, &larger);
    uint32_t capacity = larger.line_count * (uint32_t)(OVL_CACHE_LINE / sizeof *list);
    memcpy(list, ovl_list_of(links, party), party->count * sizeof *list);
    memset(list + party->count, 0xFF, (capacity - party->count) * sizeof *list);

    bool was_indexed = ovl_is_indexed(party);
    if (party->capacity > OVL_NEAR_LINKS)
        ovl_block_free(&links->pool, &party->far);
    party->far = larger;
    party->capacity = capacity;
    for (uint32_t at = 0; at < party->count && !was_indexed && ovl_is_indexed(party); at++)
        index_link(links, owner, list[at], at);
    return true;
}

static void bring_list_near(ovl_links *links, uint32_t owner)
{
    ovl_party *party = &links->parties.items[owner];
    ovl_block far = party->far;
    memcpy(party->near, ovl_block_items(&links->pool, &far), sizeof party->near);
    for (uint32_t at = 0; at < party->count && ovl_is_indexed(party); at++)
        unindex_link(links, owner, party->near[at]);
    ovl_block_free(&links->pool, &far);
    party->capacity = OVL_NEAR_LINKS;
}

static inline void append(ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_party *party = &links->parties.items[owner];
    if (party->count == party->capacity && !enlarge_list(links, owner))
        return;
    if (ovl_is_indexed(party))
        index_link(links, owner, other, party->count);
    ovl_list_of(links, party)[party->count++] = other;
}

static inline void swap_remove(ovl_links *links, uint32_t owner, uint32_t at)
{
    ovl_party *party = &links->parties.items[owner];
    uint32_t *list = ovl_list_of(links, party), last = --party->count;
    if (ovl_is_indexed(party)) {
        index_link(links, owner, list[last], at);
        unindex_link(links, owner, list[at]);
    }
    list[at] = list[last];
    list[last] = OVL_NONE;
    // Well below the near capacity, so that a list about that long does not go back and forth.
    if (party->capacity > OVL_NEAR_LINKS && party->count <= OVL_NEAR_LINKS / 2)
        bring_list_near(links, owner);
}

// Returns whether it is the first link between the two actors.
static bool count_actor_link(ovl_links *links, const ovl_party *a, const ovl_party *b)
{
    uint64_t key = ovl_unordered_key(a->actor.index, b->actor.index);
    ovl_table_entry *entry = ovl_table_add(links->memory, &links->actor_pairs, key);
    return entry && entry->value++ == 0;
}

static void make_compound(ovl_links *links, uint32_t root)
{
    ovl_party *party = &links->parties.items[root];
    party->compound = true;
    for (uint32_t at = 0; at < party->count; at++) {
        const ovl_party *other = &links->parties.items[ovl_list_of(links, party)[at]];
        if (!other->compound)
            count_actor_link(links, party, other);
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
    *party = (ovl_party){.user_data = user_data,
                         .actor_user_data = owner->user_data,
                         .actor = ovl_actor_handle(scene, actor),
                         .generation = scene->states.items[component].generation,
                         .capacity = OVL_NEAR_LINKS,
                         .compound = owner->compound};
    memset(party->near, 0xFF, sizeof party->near);
}

bool ovl_link(ovl_links *links, uint32_t a, uint32_t b)
{
    append(links, a, b);
    append(links, b, a);
    links->count++;
    const ovl_party *first = &links->parties.items[a], *second = &links->parties.items[b];
    if (!first->compound && !second->compound)
        return true;
    return first->actor.index != second->actor.index && count_actor_link(links, first, second);
}

bool ovl_unlink(ovl_links *links, uint32_t a, uint32_t at, uint32_t b)
{
    if (ovl_failed(links->memory)) // a link may have been left half made
        return false;
    swap_remove(links, a, at);
    swap_remove(links, b, ovl_find_link(links, b, a));
    links->count--;
    const ovl_party *first = &links->parties.items[a], *second = &links->parties.items[b];
    if (!first->compound && !second->compound)
        return true;
    if (first->actor.index == second->actor.index)
        return false;
    ovl_table_entry *entry =
        ovl_table_find(&links->actor_pairs, ovl_unordered_key(first->actor.index, second->actor.index));
    if (--entry->value > 0)
        return false;
    ovl_table_remove(&links->actor_pairs, entry);
    return true;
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
