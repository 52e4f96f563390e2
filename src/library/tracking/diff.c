#include "tracking/diff.h"

#include "scene/hierarchy.h"

static uint32_t drop_own_descendants(const ovl_scene *scene, uint32_t root, uint32_t *entries, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = entries[i] & ~OVL_GONE;
        if (ovl_actor_of(scene, other) != ovl_actor_of(scene, root) ||
            !ovl_is_at_or_under(scene, other, root))
            entries[kept++] = entries[i];
    }
    return kept;
}

// A root leaves its pairs with its own descendants to their updates.
static void apply_root_rule(const ovl_scene *scene, uint32_t component, ovl_diff_lists *both)
{
    const ovl_overlap_list *list = &scene->lists.items[component];
    if (!list->compound || scene->actors.items[list->owner.actor.index].first != component ||
        !scene->pairings.items[component].tracked)
        return;
    both->old_count = drop_own_descendants(scene, component, both->old, both->old_count);
    both->newcomer_count = drop_own_descendants(scene, component, both->newcomers, both->newcomer_count);
}

// The new list as the diff whittles it down. Its members are named by their index from `old`.
typedef struct new_list {
    uint64_t *members;
    uint64_t *positions; // of each member
    uint32_t count;
} new_list;

static bool sort_new_list(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter,
                          const ovl_diff_lists *both, new_list *sorted)
{
    const uint32_t *orders = scene->orders.items;
    uint32_t first_newcomer = (uint32_t)(both->newcomers - both->old),
             end = first_newcomer + both->newcomer_count;
    if (!ovl_sorter_reset(scene->memory, workers, sorter, end))
        return false;
    uint64_t *members = sorter->keyed.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < both->old_count; i++) {
        bool stays = !(both->old[i] & OVL_GONE);
        members[count] = ovl_keyed(orders[stays ? both->old[i] : 0], i);
        count += stays;
    }
    for (uint32_t i = first_newcomer; i < end; i++)
        members[count++] = ovl_keyed(orders[both->old[i]], i);
    sorter->keyed.count = count;
    ovl_sort(workers, sorter, 0, count, ovl_bit_width(scene->counts.next_order));

    *sorted = (new_list){sorter->keyed.items, sorter->spare.items, count};
    for (uint32_t at = 0; at < count; at++)
        sorted->positions[ovl_value_of(sorted->members[at])] = at;
    return true;
}

static void swap_remove_member(new_list *list, uint32_t member)
{
    uint64_t at = list->positions[member];
    list->members[at] = list->members[--list->count];
    list->positions[ovl_value_of(list->members[at])] = at;
}

// The behaviour's loop: each entry that is in both lists is swap-removed from both. `sorted` is
// null if the order of what stays in the new list cannot matter.
static void remove_common(ovl_diff_lists *both, new_list *sorted)
{
    uint32_t *old = both->old, count = both->old_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = i; // where the entry now at i began
        while (i < count && !(old[from] & OVL_GONE)) {
            if (sorted)
                swap_remove_member(sorted, from);
            from = --count;
        }
        old[i] = old[from];
    }
    both->old_count = count;
}

void ovl_order_diff(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter, uint32_t component,
                    ovl_diff_lists *both)
{
    apply_root_rule(scene, component, both);
    new_list sorted;
    if (both->newcomer_count < 2 || !sort_new_list(scene, workers, sorter, both, &sorted)) {
        remove_common(both, NULL);
        return;
    }
    remove_common(both, &sorted);
    for (uint32_t i = 0; i < sorted.count; i++)
        sorted.members[i] = both->old[ovl_value_of(sorted.members[i])];
    for (uint32_t i = 0; i < sorted.count; i++)
        both->newcomers[i] = (uint32_t)sorted.members[i];
}

bool ovl_close_diff(ovl_tracker *self, const ovl_diff *diff, uint64_t edits)
{
    const ovl_scene *scene = self->scene;
    uint32_t component = diff->component;
    size_t first_newcomer = diff->first + diff->old_count;
    ovl_diff_lists both = {self->stack.items + diff->first, self->stack.items + first_newcomer,
                           diff->old_count, (uint32_t)(self->stack.count - first_newcomer)};
    OVL_ASSERT(self->stack.count >= first_newcomer && edits <= self->edits);
    ovl_order_diff(scene, self->workers, &self->sorter, component, &both);

    // From here on handlers run, and may move the stack.
    for (uint32_t i = 0; i < both.old_count; i++) {
        uint32_t other = self->stack.items[diff->first + i] & ~OVL_GONE;
        if (!ovl_edited_since(self, edits, component, other) || !ovl_overlapping(scene, component, other))
            ovl_end(self, component, other);
    }
    for (uint32_t i = 0; i < both.newcomer_count; i++) {
        uint32_t other = self->stack.items[first_newcomer + i];
        if (!ovl_edited_since(self, edits, component, other) || ovl_overlapping(scene, component, other))
            ovl_begin(self, component, other, NULL);
    }
    self->stack.count = diff->first;
    return both.old_count + both.newcomer_count > 0;
}
