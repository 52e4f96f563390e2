// Checks the invariants that the fast paths rely on.
#include "api/world.h"

#define REQUIRE(condition, ...)                                             \
    do {                                                                    \
        if (!(condition))                                                   \
            return OVL_REFUSE(&world->why, OVL_ERROR_CORRUPT, __VA_ARGS__); \
    } while (0)

// What the components say that the world's own counts should be.
typedef struct tally {
    size_t components, pending, open_scopes, deferring, trusted, link_ends, touches;
    ovl_table actor_pairs;
} tally;

static ovl_status check_node(ovl_world *world, uint32_t slot)
{
    const ovl_scene *scene = &world->scene;
    const ovl_node *node = ovl_node_of(scene, slot);
    uint32_t previous = OVL_NONE;
    for (uint32_t child = node->first_child; child != OVL_NONE;
         child = ovl_node_of(scene, child)->siblings.next) {
        REQUIRE(ovl_parent_of(scene, child) == slot &&
                    ovl_node_of(scene, child)->siblings.previous == previous,
                "child %u of component %u is mislinked", child, slot);
        previous = child;
    }
    REQUIRE(node->last_child == previous, "component %u has the wrong last child", slot);
    REQUIRE(ovl_parent_of(scene, slot) == OVL_NONE ||
                ovl_has(scene, ovl_parent_of(scene, slot), OVL_HAS_NODE),
            "component %u has a dead parent", slot);
    return OVL_OK;
}

static ovl_status check_list(ovl_world *world, uint32_t slot, tally *seen)
{
    const ovl_scene *scene = &world->scene;
    const ovl_overlap_list *list = &scene->lists.items[slot];
    const uint32_t *items = ovl_list_items(scene, list);
    for (uint32_t at = list->count; at < ovl_list_capacity(list); at++)
        REQUIRE(items[at] == OVL_NONE, "the list of component %u has an entry past its end", slot);
    for (uint32_t at = 0; at < list->count; at++) {
        const ovl_overlap_list *other = &scene->lists.items[items[at]];
        REQUIRE(ovl_find_link(scene, slot, items[at]) == at && ovl_are_linked(scene, items[at], slot) &&
                    !list->destroyed,
                "the link of %u and %u is not in both lists once", slot, items[at]);
        if ((list->compound || other->compound) && list->owner.actor.index < other->owner.actor.index) {
            ovl_table_entry *entry =
                ovl_table_add(&world->memory, &seen->actor_pairs,
                              ovl_unordered_key(list->owner.actor.index, other->owner.actor.index));
            if (entry)
                entry->value++;
        }
    }
    REQUIRE(ovl_are_links_possible(scene, slot), "component %u is linked to one that it may not overlap",
            slot);
    seen->link_ends += list->count;
    return OVL_OK;
}

static ovl_status check_components(ovl_world *world, tally *seen)
{
    const ovl_scene *scene = &world->scene;
    for (uint32_t slot = 0; slot < scene->states.count; slot++) {
        const ovl_state *state = &scene->states.items[slot];
        seen->components += ovl_has(scene, slot, OVL_ALIVE);
        seen->pending += state->pending;
        seen->open_scopes += ovl_extras_of(scene, slot)->scopes.count;
        seen->touches += ovl_extras_of(scene, slot)->touches.count;
        seen->deferring += ovl_has(scene, slot, OVL_DEFERRING);
        seen->trusted += ovl_has(scene, slot, OVL_TRUSTED);
        REQUIRE(state->pending || !(state->queued || state->flags & (OVL_LAGGING | OVL_HELD_BACK) ||
                                    ovl_is_flip_queued(scene, slot)),
                "component %u is due but not pending", slot);
        REQUIRE(scene->counts.held_back || !(state->flags & OVL_HELD_BACK),
                "component %u is held back, but the scene does not say so", slot);
        unsigned phase = ovl_mark_of(&scene->history, slot).phase;
        REQUIRE(slot >= scene->history.marks.count ||
                    phase != (state->flags & OVL_SOLID ? OVL_ABSENT : OVL_RESTING),
                "the history has missed a change to whether component %u is solid", slot);
        if (state->flags & OVL_HAS_NODE)
            OVL_TRY(check_node(world, slot));
        OVL_TRY(check_list(world, slot, seen));
    }
    return OVL_OK;
}

static ovl_status check_counts(ovl_world *world, const tally *seen)
{
    const ovl_scene *scene = &world->scene;
    REQUIRE(seen->components == scene->counts.components && seen->pending == scene->pending.count &&
                seen->open_scopes == scene->counts.open_scopes &&
                seen->deferring == scene->counts.deferring && seen->trusted == scene->counts.trusted &&
                seen->touches == scene->counts.gathered_touches,
            "the scene's counts are wrong");
    REQUIRE(seen->link_ends == 2 * scene->counts.links && seen->actor_pairs.used == scene->actor_pairs.used,
            "the counts of links are wrong");
    for (size_t i = 0; i < seen->actor_pairs.entries.count; i++) {
        ovl_table_entry right = seen->actor_pairs.entries.items[i];
        const ovl_table_entry *held = right.key ? ovl_table_find(&scene->actor_pairs, right.key) : &right;
        REQUIRE(held && held->value == right.value, "a pair of actors is miscounted");
    }
    return OVL_OK;
}

static ovl_status check_everything(ovl_world *world, tally *seen)
{
    REQUIRE(world->tracker.stack.count == 0 && world->tracker.hits.count == 0,
            "a call left its scratch behind");
    OVL_TRY(check_components(world, seen));
    OVL_TRY(check_counts(world, seen));
    const char *fault = ovl_broadphase_check(world->tracker.broadphase);
    REQUIRE(!fault, "%s", fault);
    return OVL_OK;
}

ovl_status ovl_validate(ovl_world *world)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_from_outside(world));
    tally seen = {0};
    ovl_status status = check_everything(world, &seen);
    ovl_array_free(&world->memory, &seen.actor_pairs.entries.raw);
    if (!ovl_failed(&world->memory))
        return status;
    world->memory.failed = false; // only the tally went short
    return ovl_refuse_plainly(&world->why, OVL_ERROR_OUT_OF_MEMORY);
}
