#include "scene/scopes.h"

const ovl_scope *ovl_innermost_scope(const ovl_scene *scene, uint32_t component)
{
    const ovl_block *block = &ovl_extras_of(scene, component)->scopes;
    const ovl_scope *scopes = ovl_block_items(&scene->pool, block);
    return block->count ? &scopes[block->count - 1] : NULL;
}

ovl_scope *ovl_edit_innermost_scope(ovl_scene *scene, uint32_t component)
{
    ovl_edit_block(&scene->pool, &ovl_extras_of(scene, component)->scopes);
    return (ovl_scope *)ovl_innermost_scope(scene, component);
}

void ovl_gather(ovl_scene *scene, uint32_t component, const ovl_contacts *contacts, size_t touch_count,
                bool teleport)
{
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    ovl_edit_innermost_scope(scene, component)->teleport |= teleport;
    if (contacts->touch_count + contacts->hit_count == 0)
        return;
    const ovl_hit *touches = contacts->array->items + contacts->first;
    if (ovl_block_append(scene->memory, &scene->pool, &extras->touches, touches, touch_count,
                         sizeof *touches))
        scene->counts.gathered_touches += touch_count;
    ovl_block_append(scene->memory, &scene->pool, &extras->hits, touches + contacts->touch_count,
                     contacts->hit_count, sizeof *touches);
}

void ovl_set_deferring(ovl_scene *scene, uint32_t component, bool deferring)
{
    scene->counts.deferring += (uint32_t)deferring - ovl_has(scene, component, OVL_DEFERRING);
    ovl_set_flag(scene, component, OVL_DEFERRING, deferring);
}
