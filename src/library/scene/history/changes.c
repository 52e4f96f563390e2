// Keeps each slot's mark as its component changes between two ticks.
#include "base/lock.h"
#include "scene/history/recall.h"

OVL_NOINLINE static void wake(ovl_scene *scene, uint32_t component)
{
    ovl_history *history = &scene->history;
    ovl_past_body body = ovl_body_in_scene(scene, component);
    ovl_lock(&history->locked);
    size_t row = history->woken.rows.count;
    ovl_add_row(scene->memory, &history->woken, ovl_component_handle(scene, component), &body,
                history->marks.items[component].number);
    ovl_unlock(&history->locked);
    ovl_set_mark(history, component, OVL_MOVED, row);
}

void ovl_stir(ovl_scene *scene, uint32_t component)
{
    ovl_mark mark = scene->history.marks.items[component];
    if (mark.phase == OVL_RESTING)
        wake(scene, component);
    else
        ovl_set_mark(&scene->history, component, OVL_MOVED, mark.number);
}

void ovl_will_jump(ovl_scene *scene, uint32_t component)
{
    ovl_will_change_body(scene, component);
    ovl_mark mark = ovl_mark_of(&scene->history, component);
    if (mark.phase == OVL_MOVED)
        ovl_set_mark(&scene->history, component, OVL_JUMPED, mark.number);
}

void ovl_will_change_solidity(ovl_scene *scene, uint32_t component)
{
    ovl_history *history = &scene->history;
    ovl_will_change_body(scene, component);
    if (component >= history->marks.count || history->marks.items[component].phase != OVL_ABSENT)
        return;
    ovl_set_mark(history, component, OVL_ARRIVING, history->marks.items[component].number);
    OVL_PUSH(scene->memory, history->arrivals, component);
}

// No query will see it again, so it need not wake.
void ovl_will_destroy(ovl_scene *scene, uint32_t component)
{
    ovl_mark mark = ovl_mark_of(&scene->history, component);
    if (mark.phase == OVL_RESTING)
        ovl_set_mark(&scene->history, component, OVL_ABSENT, 0);
}
