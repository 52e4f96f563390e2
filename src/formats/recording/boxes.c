#include "formats/recording/boxes.h"

#include "support/memory.h"

#include <math.h>

// What an engine has been told of an id.
typedef struct shown_box {
    ovl_component handle; // null if it has no box
    int64_t seen;         // the latest look that found it
    flat_box box;
} shown_box;

typedef struct handle_pair {
    ovl_component first, second;
} handle_pair;

struct box_watcher {
    ovl_world *world;
    int64_t looks;
    int64_t links;              // begins less ends
    ARRAY(handle_pair) changed; // in this batch
    ARRAY(ovl_component) components;
    ARRAY(shown_box) shown; // by id
    ARRAY(uint32_t) removed;
    ARRAY(flat_box) added, moved;
};

static bool not_flat(problem *why, const char *obstacle)
{
    return fail(why, "the recording is not flat unrotated boxes: it has %s", obstacle);
}

static bool note_events(void *context, const ovl_events *events, problem *why)
{
    box_watcher *self = context;
    for (const ovl_event *event = events->items; event < events->items + events->count; event++) {
        if (event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT)
            return not_flat(why, "a sweep");
        if (event->kind > OVL_EVENT_END)
            continue;
        ovl_component a = event->self.component, b = event->other.component;
        array_push(&self->changed, a.index < b.index ? (handle_pair){a, b} : (handle_pair){b, a});
        self->links += event->kind == OVL_EVENT_BEGIN ? 1 : -1;
    }
    return true;
}

static int compare_pairs(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(handle_pair));
}

static bool check_events(box_watcher *self, problem *why)
{
    if (self->changed.count > 1)
        qsort(self->changed.items, self->changed.count, sizeof(handle_pair), compare_pairs);
    for (size_t i = 1; i < self->changed.count; i++)
        if (compare_pairs(&self->changed.items[i - 1], &self->changed.items[i]) == 0)
            return not_flat(why, "a pair that changes twice in a frame, which other engines cannot see");
    return (uint64_t)self->links == ovl_get_stats(self->world).links ||
           not_flat(why, "overlaps with no begin, as when it starts in the middle of a run");
}

// A resting box is a static one that ignores the others.
static bool read_box(const ovl_world *world, ovl_component component, const ovl_component_info *info,
                     flat_box *box, problem *why)
{
    ovl_transform body;
    size_t parts = 0;
    ovl_get_transform(world, component, OVL_BODY, &body);
    ovl_get_actor_components(world, info->actor, NULL, 0, &parts);
    if (info->shape.kind != OVL_SHAPE_BOX)
        return not_flat(why, "a shape other than a box");
    if (body.rotation.x != 0 || body.rotation.y != 0 || body.rotation.z != 0)
        return not_flat(why, "a rotation");
    if (parts > 1)
        return not_flat(why, "an actor with several components");
    bool resting = info->filter.channel == OVL_CHANNEL_WORLD_STATIC &&
                   info->filter.responses[OVL_CHANNEL_WORLD_STATIC] == OVL_IGNORE;
    for (size_t channel = resting; channel < OVL_CHANNEL_COUNT; channel++)
        if (info->filter.responses[channel] != OVL_OVERLAP)
            return not_flat(why, "a response other than overlap");
    size_t ignores = 0;
    ovl_get_ignores(world, component, NULL, 0, &ignores);
    ovl_vec3 at = body.position, size = info->shape.size;
    *box =
        (flat_box){(uint32_t)info->user_data,
                   resting,
                   {at.x, at.y, at.z},
                   {size.x * fabs(body.scale.x), size.y * fabs(body.scale.y), size.z * fabs(body.scale.z)}};
    return ignores == 0 || not_flat(why, "a list of ignored actors");
}

static bool is_in_place(const flat_box *a, const flat_box *b)
{
    bool same = true;
    for (int axis = 0; axis < 3; axis++)
        same = same && a->centre[axis] == b->centre[axis] && a->half[axis] == b->half[axis];
    return same;
}

static bool look_at(box_watcher *self, ovl_component component, problem *why)
{
    ovl_component_info info;
    flat_box box = {0};
    ovl_get_component(self->world, component, &info);
    if (!info.solid || !info.filter.events)
        return true;
    if (!read_box(self->world, component, &info, &box, why))
        return false;
    if (box.id >= self->shown.count)
        array_resize(&self->shown, (size_t)box.id + 1);
    shown_box *shown = &self->shown.items[box.id];
    bool stays = memcmp(&shown->handle, &component, sizeof component) == 0;
    bool moves = stays && !is_in_place(&shown->box, &box);
    if (stays && (shown->box.resting != box.resting || (moves && box.resting)))
        return not_flat(why, "a static box that changes");
    if (!stays && shown->handle.generation)
        array_push(&self->removed, box.id);
    if (!stays)
        array_push(&self->added, box);
    else if (moves)
        array_push(&self->moved, box);
    *shown = (shown_box){component, self->looks, box};
    return true;
}

static bool look(box_watcher *self, problem *why)
{
    self->looks++;
    self->removed.count = self->added.count = self->moved.count = 0;
    size_t count = (size_t)ovl_get_stats(self->world).components;
    array_resize(&self->components, count);
    ovl_get_components(self->world, self->components.items, count, &count);
    for (size_t i = 0; i < count; i++)
        if (!look_at(self, self->components.items[i], why))
            return false;
    for (uint32_t id = 0; id < self->shown.count; id++)
        if (self->shown.items[id].handle.generation && self->shown.items[id].seen != self->looks) {
            array_push(&self->removed, id);
            self->shown.items[id] = (shown_box){0};
        }
    return true;
}

bool watch_boxes(box_watcher *self, input *source, flat_frame *frame, problem *why)
{
    ovl_status status = self->world ? OVL_OK : ovl_create_world(NULL, &self->world);
    if (status != OVL_OK)
        return fail(why, "cannot make a world: %s", ovl_status_message(status));
    self->changed.count = 0;
    if (!source->apply(source, self->world, &(event_sink){.on_events = note_events, .context = self}, why) ||
        !look(self, why) || !check_events(self, why))
        return false;
    *frame = (flat_frame){.frame = source->frame,
                          .id_limit = (uint32_t)self->shown.count,
                          .removed = self->removed.items,
                          .added = self->added.items,
                          .moved = self->moved.items,
                          .removed_count = self->removed.count,
                          .added_count = self->added.count,
                          .moved_count = self->moved.count};
    return true;
}

box_watcher *new_box_watcher(void)
{
    return allocate(1, sizeof(box_watcher));
}

void free_box_watcher(box_watcher *self)
{
    if (!self)
        return;
    ovl_destroy_world(self->world);
    array_free(&self->changed);
    array_free(&self->components);
    array_free(&self->shown);
    array_free(&self->removed);
    array_free(&self->added);
    array_free(&self->moved);
    free(self);
}
