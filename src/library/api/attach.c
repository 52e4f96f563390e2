// Attaching, detaching, and applying a server's attachment state.
#include "api/world.h"
#include "scene/scopes.h"

// Hooks are called at once, so unlike handlers they nest on the C stack.
enum {
    MOST_NESTED_HOOKS = 64
};

static bool is_attached(const ovl_scene *scene, uint32_t component, uint32_t parent, int32_t socket)
{
    return ovl_parent_of(scene, component) == parent &&
           (parent == OVL_NONE || ovl_socket_of(scene, component) == socket);
}

static ovl_status check_no_scope(ovl_world *world, uint32_t component)
{
    if (!ovl_innermost_scope(&world->scene, component))
        return OVL_OK;
    return OVL_REFUSE(&world->why, OVL_ERROR_SCOPE_OPEN,
                      "a component cannot change its parent while it has an open scope");
}

static ovl_status check_reattachment(ovl_world *world, uint32_t component, uint32_t parent, int32_t socket)
{
    if (is_attached(&world->scene, component, parent, socket))
        return OVL_OK;
    OVL_TRY(ovl_check_attachment(&world->why, &world->scene, component, parent, socket));
    return check_no_scope(world, component);
}

static void change_parent(ovl_world *world, uint32_t component, uint32_t parent, int32_t socket,
                          ovl_attach_rule rule)
{
    ovl_scene *scene = &world->scene;
    if (is_attached(scene, component, parent, socket))
        return;
    ovl_transform pose = ovl_transform_of(scene, component, OVL_POSE), origin = ovl_identity();
    ovl_set_parent(scene, component, parent, socket);
    if (rule != OVL_KEEP_RELATIVE)
        ovl_write_parts(scene, component, &pose, OVL_ALL_PARTS, 0);
    if (rule == OVL_SNAP)
        ovl_write_parts(scene, component, &origin, OVL_POSITION | OVL_ROTATION, OVL_ALL_PARTS);
    ovl_publish(scene, component, OVL_PUBLISH_TELEPORT);
    ovl_settle(&world->tracker, component, NULL);
    ovl_tidy_up(world);
}

static ovl_status reattach(ovl_world *world, uint32_t component, uint32_t parent, int32_t socket,
                           ovl_attach_rule rule)
{
    change_parent(world, component, parent, socket, rule);
    return ovl_leave(world);
}

ovl_status ovl_attach(ovl_world *world, ovl_component component, ovl_component parent, int32_t socket,
                      ovl_attach_rule rule)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    if (!ovl_is_component(&world->scene, parent))
        return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "the parent is null or destroyed");
    if ((unsigned)rule > OVL_SNAP)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the attachment rule is unknown");
    OVL_TRY(check_reattachment(world, component.index, parent.index, socket));
    OVL_RECORD(world, attach, component, parent, socket, rule);
    return reattach(world, component.index, parent.index, socket, rule);
}

ovl_status ovl_detach(ovl_world *world, ovl_component component, ovl_attach_rule rule)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    if ((unsigned)rule > OVL_KEEP_RELATIVE)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                          "detaching keeps the world or the relative transform");
    OVL_TRY(check_reattachment(world, component.index, OVL_NONE, OVL_NO_SOCKET));
    OVL_RECORD(world, detach, component, rule);
    return reattach(world, component.index, OVL_NONE, OVL_NO_SOCKET, rule);
}

static ovl_status find_root(ovl_world *world, ovl_actor actor, uint32_t *root)
{
    OVL_TRY(ovl_enter_actor(world, actor));
    *root = world->scene.actors.items[actor.index].first;
    return *root != OVL_NONE ? OVL_OK
                             : OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the actor has no root");
}

static ovl_status find_parent(ovl_world *world, const ovl_replicate_def *def, uint32_t *parent)
{
    bool by_actor = !ovl_is_null(def->parent_actor.index, def->parent_actor.generation);
    *parent = OVL_NONE;
    if (ovl_is_null(def->parent.index, def->parent.generation))
        return by_actor ? find_root(world, def->parent_actor, parent) : OVL_OK;
    if (by_actor)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "give parent or parent_actor, not both");
    if (!ovl_is_component(&world->scene, def->parent))
        return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "the parent is destroyed");
    *parent = def->parent.index;
    return OVL_OK;
}

static bool syncs(ovl_world *world, ovl_actor actor)
{
    const ovl_callbacks *callbacks = &world->tracker.delivery.callbacks;
    bool sync = world->scene.actors.items[actor.index].sync;
    if (callbacks->should_sync) {
        OVL_USE_HOSTS_MODE(&world->workers.hosts_mode);
        world->hook_depth++;
        sync = callbacks->should_sync(callbacks->context, world, actor, sync);
        world->hook_depth--;
    }
    return sync;
}

static void call_hook(ovl_world *world, ovl_event_kind kind, ovl_actor actor)
{
    ovl_delivery *delivery = &world->tracker.delivery;
    ovl_side side = {.actor = actor, world->scene.actors.items[actor.index].user_data};
    ovl_post(delivery, (ovl_event){.kind = (uint16_t)kind, .self = side});
    void (*hook)(void *, ovl_world *, ovl_actor) = kind == OVL_EVENT_BEFORE_ATTACH
                                                       ? delivery->callbacks.before_attach
                                                       : delivery->callbacks.after_attach;
    if (!hook) {
        delivery->pending.unheard = delivery->pending.events.count;
    } else if (!ovl_failed(&world->memory)) {
        OVL_USE_HOSTS_MODE(&world->workers.hosts_mode);
        world->hook_depth++;
        hook(delivery->callbacks.context, world, actor);
        world->hook_depth--;
    }
}

// The first hook may destroy either side or rule the attachment out. The root's new relative
// transform must be published even so.
static ovl_status attach_between_hooks(ovl_world *world, ovl_actor actor, uint32_t root, ovl_component parent,
                                       int32_t socket)
{
    ovl_scene *scene = &world->scene;
    call_hook(world, OVL_EVENT_BEFORE_ATTACH, actor);
    if (ovl_is_actor(scene, actor) && ovl_is_component(scene, parent) &&
        check_reattachment(world, root, parent.index, socket) == OVL_OK) {
        change_parent(world, root, parent.index, socket, OVL_KEEP_RELATIVE);
    } else if (ovl_is_actor(scene, actor)) {
        ovl_publish(scene, root, OVL_PUBLISH_TELEPORT);
        ovl_settle(&world->tracker, root, NULL);
    }
    if (ovl_is_actor(scene, actor))
        call_hook(world, OVL_EVENT_AFTER_ATTACH, actor);
    return ovl_leave(world);
}

ovl_status ovl_replicate(ovl_world *world, ovl_actor actor, const ovl_replicate_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_replicate_def def = ovl_default_replicate_def();
    uint32_t root, parent;
    OVL_TRY(find_root(world, actor, &root));
    OVL_TRY(ovl_read_def(&world->why, &def, given));
    OVL_TRY(find_parent(world, &def, &parent));
    OVL_TRY(ovl_accept_transform(&world->why, &def.transform, OVL_ALL_PARTS));
    OVL_TRY(ovl_check_attachment(&world->why, &world->scene, root, parent, def.socket));
    OVL_TRY(check_no_scope(world, root));
    if (world->hook_depth == MOST_NESTED_HOOKS)
        return OVL_REFUSE(&world->why, OVL_ERROR_CASCADE_LIMIT,
                          "attach hooks have reached the cascade limit of depth %d", MOST_NESTED_HOOKS);
    OVL_RECORD(world, replicate, actor, given);
    if (parent == OVL_NONE)
        return reattach(world, root, OVL_NONE, OVL_NO_SOCKET, OVL_KEEP_WORLD);

    ovl_scene *scene = &world->scene;
    bool sync = syncs(world, actor);
    ovl_node *node = ovl_ensure_node(scene, root);
    if (!node)
        return ovl_leave(world);
    ovl_pin_published(scene, root); // a hook may look before the publish
    if (sync)
        node->relative = def.transform;
    if (!is_attached(scene, root, parent, def.socket))
        return attach_between_hooks(world, actor, root, ovl_component_handle(scene, parent), def.socket);
    if (sync)
        ovl_publish(scene, root, OVL_PUBLISH_LATE);
    return ovl_leave(world);
}
