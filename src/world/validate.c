// Checks the invariants that the fast paths rely on.
#include "world/world.h"

#define REQUIRE(condition, ...)                                       \
    do {                                                              \
        if (!(condition))                                             \
            return ovl_refuse(world, OVL_ERROR_CORRUPT, __VA_ARGS__); \
    } while (0)

// What the components say that the world's own counts should be.
typedef struct tally {
    size_t components, listed, open_scopes, deferring, link_ends, indexed, stale;
    ovl_table actor_pairs, cached;
} tally;

static ovl_status check_rig(ovl_world *world, uint32_t slot, tally *seen)
{
    const ovl_scene *scene = &world->scene;
    const ovl_rig *rig = ovl_rig_of(scene, slot);
    uint32_t previous = OVL_NONE;
    for (uint32_t child = rig->first_child; child != OVL_NONE;
         child = ovl_rig_of(scene, child)->siblings.next) {
        REQUIRE(ovl_parent_of(scene, child) == slot &&
                    ovl_rig_of(scene, child)->siblings.previous == previous,
                "child %u of component %u is mislinked", child, slot);
        previous = child;
    }
    REQUIRE(rig->last_child == previous, "component %u has the wrong last child", slot);
    REQUIRE(rig->parent == OVL_NONE || ovl_has(scene, rig->parent, OVL_RIGGED),
            "component %u has a dead parent", slot);
    REQUIRE(rig->first_change == OVL_NONE, "component %u has changes left from a step", slot);
    seen->open_scopes += rig->scopes.count;
    seen->deferring += ovl_has(scene, slot, OVL_DEFERRING);
    return OVL_OK;
}

static ovl_status check_list(ovl_world *world, uint32_t slot, tally *seen)
{
    const ovl_links *links = &world->tracker.links;
    ovl_party *party = &links->parties.items[slot];
    const uint32_t *list = ovl_list_of(links, party);
    for (uint32_t at = party->count; at < ovl_list_capacity(party); at++)
        REQUIRE(list[at] == OVL_NONE, "the list of component %u has an entry past its end", slot);
    for (uint32_t at = 0; at < party->count; at++) {
        const ovl_party *other = &links->parties.items[list[at]];
        REQUIRE(ovl_find_link(links, slot, list[at]) == at && ovl_are_linked(links, list[at], slot) &&
                    !party->destroyed,
                "the link of %u and %u is not in both lists once", slot, list[at]);
        if ((party->compound || other->compound) && party->owner.actor.index < other->owner.actor.index) {
            ovl_table_entry *entry =
                ovl_table_add(&world->memory, &seen->actor_pairs,
                              ovl_unordered_key(party->owner.actor.index, other->owner.actor.index));
            if (entry)
                entry->value++;
        }
    }
    seen->link_ends += party->count;
    seen->indexed += party->is_indexed ? party->count : 0;
    return OVL_OK;
}

static ovl_status check_proxy(ovl_world *world, uint32_t slot, tally *seen)
{
    const ovl_scene *scene = &world->scene;
    const ovl_proxy *proxy = &scene->broadphase.tree.proxies.items[slot];
    seen->stale += proxy->stale;
    REQUIRE(ovl_has(scene, slot, OVL_SOLID) == (proxy->place != OVL_ABSENT),
            "component %u is in the broadphase only if it is not solid", slot);
    if (proxy->place == OVL_ABSENT)
        return OVL_OK;
    ovl_bounds bounds = ovl_bounds_of(scene, slot);
    ovl_aabb right = bounds.box, held = scene->broadphase.bounds.items[slot].box;
    REQUIRE(ovl_aabb_contains(right, held) && ovl_aabb_contains(held, right) &&
                ovl_aabb_contains(proxy->box, held),
            "the bounds of component %u are out of date", slot);
    return OVL_OK;
}

static ovl_status check_components(ovl_world *world, tally *seen)
{
    const ovl_scene *scene = &world->scene;
    for (uint32_t slot = 0; slot < scene->states.count; slot++) {
        const ovl_state *state = &scene->states.items[slot];
        seen->components += ovl_has(scene, slot, OVL_ALIVE);
        seen->listed += state->listed;
        REQUIRE(state->listed || !(state->queued || state->flags & OVL_LAGGING),
                "component %u is due but not pending", slot);
        if (state->flags & OVL_RIGGED)
            OVL_TRY(check_rig(world, slot, seen));
        OVL_TRY(check_list(world, slot, seen));
        OVL_TRY(check_proxy(world, slot, seen));
    }
    return OVL_OK;
}

static ovl_status check_counts(ovl_world *world, const tally *seen)
{
    const ovl_scene *scene = &world->scene;
    const ovl_links *links = &world->tracker.links;
    REQUIRE(seen->components == scene->counts.components && seen->listed == scene->pending.count &&
                seen->open_scopes == scene->counts.open_scopes &&
                seen->deferring == scene->counts.deferring && seen->stale == scene->broadphase.stale.count,
            "the scene's counts are wrong");
    REQUIRE(seen->link_ends == 2 * links->count && seen->indexed == links->positions.used &&
                seen->actor_pairs.used == links->actor_pairs.used,
            "the counts of links are wrong");
    for (size_t i = 0; i < seen->actor_pairs.entries.count; i++) {
        ovl_table_entry right = seen->actor_pairs.entries.items[i];
        const ovl_table_entry *held = right.key ? ovl_table_find(&links->actor_pairs, right.key) : &right;
        REQUIRE(held && held->value == right.value, "a pair of actors is miscounted");
    }
    return OVL_OK;
}

static bool is_stale(const ovl_world *world, uint32_t slot)
{
    return world->scene.broadphase.tree.proxies.items[slot].stale;
}

static ovl_status check_cached_pairs(ovl_world *world, const ovl_pairs *pairs, bool linked, tally *seen)
{
    for (size_t i = 0; i < pairs->count; i++) {
        uint32_t a = ovl_proxy_at(pairs->items[i].first), b = ovl_proxy_at(pairs->items[i].second);
        if (is_stale(world, a) || is_stale(world, b))
            continue;
        REQUIRE(linked == ovl_are_linked(&world->tracker.links, a, b) &&
                    (!linked || ovl_may_overlap(&world->scene, a, b)),
                "the cached pair of %u and %u is out of date", a, b);
        ovl_table_entry *entry = ovl_table_add(&world->memory, &seen->cached, ovl_unordered_key(a, b));
        REQUIRE(!entry || entry->value++ == 0, "the pair of %u and %u is cached twice", a, b);
    }
    return OVL_OK;
}

typedef struct neighbours {
    const ovl_world *world;
    const ovl_table *cached;
    uint32_t slot, missing;
} neighbours;

static void require_cached(neighbours *self, uint32_t other)
{
    if (other != self->slot && !is_stale(self->world, other) &&
        ovl_may_overlap(&self->world->scene, self->slot, other) &&
        !ovl_table_find(self->cached, ovl_unordered_key(self->slot, other)))
        self->missing = other;
}

static void require_all_cached(void *context, const uint32_t *visits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require_cached(context, ovl_visit_target(visits[i]));
}

static ovl_status check_cache(ovl_world *world, tally *seen)
{
    const ovl_broadphase *broadphase = &world->scene.broadphase;
    for (size_t lane = 0; lane < world->plan.lanes.count; lane++)
        for (int linked = 0; linked < 2; linked++)
            OVL_TRY(check_cached_pairs(world, &world->plan.lanes.items[lane].pairs[linked], linked, seen));
    for (uint32_t slot = 0; broadphase->now > 0 && slot < broadphase->bounds.count; slot++) {
        if (is_stale(world, slot) ||
            broadphase->bounds.items[slot].stamp < ovl_oldest_cached_stamp(broadphase))
            continue;
        neighbours near = {world, &seen->cached, slot, OVL_NONE};
        ovl_party *party = &world->tracker.links.parties.items[slot];
        ovl_tree_query(&broadphase->tree, &broadphase->tree.proxies.items[slot].box, 1, require_all_cached,
                       &near);
        for (uint32_t at = 0; at < party->count; at++)
            require_cached(&near, ovl_list_of(&world->tracker.links, party)[at]);
        REQUIRE(near.missing == OVL_NONE, "the pair of %u and %u is not cached", slot, near.missing);
    }
    return OVL_OK;
}

static ovl_status check_everything(ovl_world *world, tally *seen)
{
    REQUIRE(world->tracker.stack.count == 0 && world->tracker.hits.count == 0,
            "a call left its scratch behind");
    REQUIRE(ovl_tree_is_sound(&world->scene.broadphase.tree), "the tree is unsound");
    OVL_TRY(check_components(world, seen));
    OVL_TRY(check_counts(world, seen));
    return check_cache(world, seen);
}

ovl_status ovl_validate(ovl_world *world)
{
    OVL_TRY(ovl_enter_from_outside(world));
    tally seen = {0};
    ovl_status status = check_everything(world, &seen);
    ovl_array_free(&world->memory, &seen.actor_pairs.entries.raw);
    ovl_array_free(&world->memory, &seen.cached.entries.raw);
    if (!ovl_failed(&world->memory))
        return status;
    world->memory.failed = false; // only the tally went short
    return ovl_refuse_plainly(world, OVL_ERROR_OUT_OF_MEMORY);
}
