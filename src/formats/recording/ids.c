#include "formats/recording/ids.h"

#include "support/numbers.h"

#include <inttypes.h>
#include <jansson.h>

// A trace can hold only names that are UTF-8.
static bool is_usable(const char *name)
{
    const char *at = name;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    json_t *text = *at ? json_string(name) : json_true(); // null unless it is UTF-8
    json_decref(text);
    return text && *name;
}

static uint32_t plain_id(recorded_ids *ids, const ovl_identity_info *info)
{
    if (info->name && is_usable(info->name))
        return id_table_add(&ids->table, info->name, strlen(info->name));
    char digits[NUMBER_ROOM];
    return id_table_add(&ids->table, digits, (size_t)(write_unsigned(digits, info->side.user_data) - digits));
}

static bool exists(const recorded_ids *ids, bool is_actor, uint32_t slot, uint32_t generation)
{
    return is_actor ? ovl_actor_exists(ids->world, (ovl_actor){slot, generation})
                    : ovl_component_exists(ids->world, (ovl_component){slot, generation});
}

static uint32_t present_id(const recorded_ids *ids, const ovl_identity_info *info)
{
    ovl_actor_info actor = {0};
    ovl_component_info component = {0};
    if (info->is_actor)
        ovl_get_actor(ids->world, info->side.actor, &actor);
    else
        ovl_get_component(ids->world, info->side.component, &component);
    return (uint32_t)(info->is_actor ? actor.user_data : component.user_data);
}

// While a save is being read, the world still has the state from before it.
static bool is_held_by_another(const recorded_ids *ids, uint32_t id, const ovl_identity_info *info)
{
    bool is_actor = info->is_actor;
    if (id >= ids->holders[is_actor].count)
        return false;
    uint32_t holder = ids->holders[is_actor].items[id];
    const slot_id *known = &ids->slots[is_actor].items[holder];
    if (holder == info->side.component.index || known->id != id)
        return false;
    if (info->save)
        return known->save == info->save;
    return exists(ids, is_actor, holder, known->generation);
}

static uint32_t id_with_handle(recorded_ids *ids, uint32_t id, bool is_actor, ovl_component handle)
{
    const char *plain = id_table_text(&ids->table, id);
    char kind = is_actor ? 'a' : 'c';
    char *text = handle.generation == 1
                     ? format_text("%s#%c%" PRIu32, plain, kind, handle.index)
                     : format_text("%s#%c%" PRIu32 ".%" PRIu32, plain, kind, handle.index, handle.generation);
    id = id_table_add(&ids->table, text, strlen(text));
    free(text);
    return id;
}

uint32_t identify_recorded(recorded_ids *ids, const ovl_identity_info *info)
{
    bool is_actor = info->is_actor;
    ovl_component handle = info->side.component; // an actor's has the same layout
    if (handle.index >= 2 * OVL_MAX_COMPONENTS)  // no world has such a slot, so the replay will fail
        return plain_id(ids, info);
    if (handle.index >= ids->slots[is_actor].count)
        array_resize(&ids->slots[is_actor], (size_t)handle.index + 1);
    slot_id *known = &ids->slots[is_actor].items[handle.index];
    bool is_known = known->generation == handle.generation && handle.generation != 0;
    if (info->in_event)
        return is_known && known->save == info->save ? known->id : plain_id(ids, info);
    // A restore lets a handle be given out again, so only the world knows whether this is something new.
    if (ids->permanent && !info->save && exists(ids, is_actor, handle.index, handle.generation))
        return present_id(ids, info);

    uint32_t id = plain_id(ids, info);
    if (is_held_by_another(ids, id, info))
        id = id_with_handle(ids, id, is_actor, handle);
    if (id >= ids->holders[is_actor].count)
        array_resize(&ids->holders[is_actor], (size_t)id + 1);
    ids->holders[is_actor].items[id] = handle.index;
    *known = (slot_id){handle.generation, id, info->save};
    return id;
}

void free_recorded_ids(recorded_ids *ids)
{
    id_table_free(&ids->table);
    for (int kind = 0; kind < 2; kind++) {
        array_free(&ids->slots[kind]);
        array_free(&ids->holders[kind]);
    }
}
