// Scoped movement.
#include "scene/scopes.h"
#include "api/world.h"

ovl_status ovl_begin_scope(ovl_world *world, ovl_component component, const ovl_scope_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    ovl_scope_def def = ovl_default_scope_def();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &def, given));
    ovl_scene *scene = &world->scene;
    if (ovl_extras_of(scene, component.index)->scopes.count == OVL_MAX_SCOPE_DEPTH)
        return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT,
                          "more open scopes than the limit of %d (OVL_MAX_SCOPE_DEPTH)", OVL_MAX_SCOPE_DEPTH);
    OVL_RECORD(world, begin_scope, component, &def);
    ovl_extras *extras = ovl_ensure_extras(scene, component.index);
    if (!extras)
        return ovl_leave(world);

    bool deferred = def.deferred || ovl_has(scene, component.index, OVL_DEFERRING);
    if (deferred)
        ovl_pin_published(scene, component.index);
    ovl_scope scope = {ovl_node_of(scene, component.index)->relative,
                       extras->touches.count,
                       extras->hits.count,
                       deferred,
                       def.require_events,
                       false};
    if (ovl_block_append(scene->memory, &scene->pool, &extras->scopes, &scope, 1, sizeof scope)) {
        scene->counts.open_scopes++;
        ovl_set_deferring(scene, component.index, deferred);
    }
    return ovl_leave(world);
}

static ovl_status enter_scope(ovl_world *world, ovl_component component, ovl_scope **scope)
{
    OVL_TRY(ovl_enter_component(world, component));
    *scope = ovl_edit_innermost_scope(&world->scene, component.index);
    return *scope ? OVL_OK : ovl_refuse_plainly(&world->why, OVL_ERROR_NO_SCOPE);
}

ovl_status ovl_revert_scope(ovl_world *world, ovl_component component)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_scope *scope;
    OVL_TRY(enter_scope(world, component, &scope));
    OVL_RECORD(world, revert_scope, component);
    ovl_extras *extras = ovl_ensure_extras(&world->scene, component.index);
    ovl_edit_node(&world->scene, component.index)->relative = scope->saved;
    world->scene.counts.gathered_touches -= extras->touches.count - scope->first_touch;
    extras->touches.count = scope->first_touch;
    extras->hits.count = scope->first_hit;
    scope->teleport = false;
    ovl_publish(&world->scene, component.index, OVL_PUBLISH_NORMAL);
    ovl_settle(&world->tracker, component.index, NULL);
    return ovl_leave(world);
}

// When the outermost deferred scope has ended.
static void settle_gathered(ovl_world *world, uint32_t component, bool teleport)
{
    ovl_scene *scene = &world->scene;
    ovl_hits *hits = &world->tracker.hits;
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    ovl_contacts contacts = {hits, hits->count, extras->touches.count, extras->hits.count, false};
    if (!OVL_APPEND(scene->memory, *hits, ovl_block_items(&scene->pool, &extras->touches),
                    extras->touches.count) ||
        !OVL_APPEND(scene->memory, *hits, ovl_block_items(&scene->pool, &extras->hits), extras->hits.count))
        return;
    scene->counts.gathered_touches -= extras->touches.count;
    extras->touches.count = extras->hits.count = 0;
    if (ovl_has(scene, component, OVL_MISSED_PUBLISH))
        ovl_publish(scene, component, teleport ? OVL_PUBLISH_TELEPORT : OVL_PUBLISH_NORMAL);
    ovl_settle(&world->tracker, component, &contacts);
    hits->count = contacts.first;
}

ovl_status ovl_end_scope(ovl_world *world, ovl_component component)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_scope *innermost;
    OVL_TRY(enter_scope(world, component, &innermost));
    OVL_RECORD(world, end_scope, component);
    ovl_scene *scene = &world->scene;
    ovl_scope ended = *innermost;
    ovl_ensure_extras(scene, component.index)->scopes.count--;
    scene->counts.open_scopes--;

    ovl_scope *outer = ovl_edit_innermost_scope(scene, component.index);
    if (outer && outer->deferred) {
        outer->teleport |= ended.teleport;
    } else if (ended.deferred) {
        ovl_set_deferring(scene, component.index, false);
        settle_gathered(world, component.index, ended.teleport);
    }
    return ovl_leave(world);
}
