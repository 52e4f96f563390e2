#include "formats/trajectory/trajectory.h"

#include "formats/input/applying.h"
#include "formats/trajectory/read_rows.h"

#include <xxhash.h>

typedef struct object_state {
    ovl_component component;
    double yaw;         // in its latest row
    uint32_t shape;     // likewise
    uint32_t last_step; // that it had a row in, from 1; 0 while it does not exist
} object_state;

// Laid out for ovl_queue_moves to read in place.
typedef struct table_move {
    ovl_component component;
    table_row row;
} table_move;

typedef struct table {
    input base;
    input_options options;
    char *file;
    table_rows data;
    size_t step_count;
    object_state *objects;  // by id
    ARRAY(uint32_t) living; // in creation order

    // The prepared frame.
    int64_t frame;
    ARRAY(uint32_t) removed;
    ARRAY(table_row) added;
    ARRAY(table_move) moves;
    ARRAY(table_move) reshaped; // those of `moves` with another shape or yaw than before
    ARRAY(flat_box) boxes;
} table;

static void sort_row(table *self, const table_row *row)
{
    object_state *object = &self->objects[row->object];
    if (!object->last_step) {
        array_push(&self->added, *row);
        array_push(&self->living, row->object);
    } else {
        array_push(&self->moves, (table_move){object->component, *row});
        if (object->shape != row->shape || object->yaw != row->yaw)
            array_push(&self->reshaped, (table_move){object->component, *row});
    }
    object->shape = row->shape;
    object->yaw = row->yaw;
    object->last_step = (uint32_t)self->base.steps;
}

static void remove_absent(table *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->living.count; i++) {
        uint32_t id = self->living.items[i];
        if (self->objects[id].last_step == self->base.steps) {
            self->living.items[kept++] = id;
        } else {
            self->objects[id].last_step = 0;
            array_push(&self->removed, id);
        }
    }
    self->living.count = kept;
}

static input_state prepare_table(input *base, problem *why)
{
    (void)why;
    table *self = (table *)base;
    if ((size_t)base->steps == self->step_count)
        return INPUT_DONE;
    const table_frame *frame = &self->data.frames.items[base->steps++];
    base->progress = (double)base->steps / (double)self->step_count;
    base->knows_frame = true;
    self->frame = base->frame = frame->number;
    self->removed.count = self->added.count = self->moves.count = self->reshaped.count = 0;
    for (uint32_t i = 0; i < frame->count; i++)
        sort_row(self, ordered_row(&self->data, frame->first + i));
    if (!self->options.keep_absent)
        remove_absent(self);
    return INPUT_READY;
}

// Setting a shape would update at once, at the old position, and cause events that no frame shows.
// So an object that changes size has a unit shape, and its size is a scale that moves with it.
static ovl_move_def scaled_move(const table *self, const table_row *row)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = row->position;
    if (self->data.objects.items[row->object].turns) {
        def.parts |= OVL_ROTATION;
        def.transform.rotation = ovl_quat_from_angles(0, row->yaw, 0);
    }
    if (self->data.objects.items[row->object].resizes) {
        def.parts |= OVL_SCALE;
        def.transform.scale = self->data.shapes.items[row->shape].size;
    }
    return def;
}

static ovl_shape unscaled_shape(const table *self, const table_row *row)
{
    ovl_shape shape = self->data.shapes.items[row->shape];
    if (self->data.objects.items[row->object].resizes)
        shape.size = ovl_vec(1, 1, 1);
    return shape;
}

static ovl_status create_object(table *self, ovl_world *world, const table_row *row)
{
    ovl_actor_def actor = ovl_default_actor_def();
    ovl_component_def def = ovl_default_component_def();
    actor.playing = false;
    actor.user_data = def.user_data = row->object;
    def.transform = scaled_move(self, row).transform;
    def.shape = unscaled_shape(self, row);
    ovl_status status = ovl_create_actor(world, &actor, &def.actor);
    if (status == OVL_OK)
        status = ovl_create_component(world, &def, &self->objects[row->object].component);
    return status == OVL_OK ? ovl_play(world, def.actor, OVL_PLAY_QUEUED) : status;
}

static ovl_status queue_moves(const table *self, ovl_world *world)
{
    if (!self->moves.count)
        return OVL_OK;
    ovl_bulk_move_def bulk = ovl_default_bulk_move_def();
    bulk.count = self->moves.count;
    bulk.components = &self->moves.items->component;
    bulk.positions = &self->moves.items->row.position;
    bulk.component_stride = bulk.position_stride = sizeof(table_move);
    ovl_status status = ovl_queue_moves(world, &bulk, NULL);
    for (size_t i = 0; status == OVL_OK && i < self->reshaped.count; i++) {
        ovl_move_def def = scaled_move(self, &self->reshaped.items[i].row);
        status = ovl_queue_move(world, self->reshaped.items[i].component, &def);
    }
    return status;
}

static ovl_status go_on(const table *self, const ovl_world *world, ovl_status status)
{
    return excuse_link_limit(world, status, self->frame, self->file, self->options.held_back);
}

static ovl_status move_at_once(const table *self, ovl_world *world)
{
    ovl_status status = OVL_OK;
    for (size_t i = 0; status == OVL_OK && i < self->moves.count; i++) {
        ovl_move_def def = scaled_move(self, &self->moves.items[i].row);
        status = go_on(self, world, ovl_move(world, self->moves.items[i].component, &def, NULL));
    }
    return status;
}

static ovl_status run_frame(table *self, ovl_world *world)
{
    ovl_status status = ovl_set_frame(world, self->frame);
    for (size_t i = 0; status == OVL_OK && i < self->removed.count; i++)
        status = ovl_destroy_component(world, self->objects[self->removed.items[i]].component);
    for (size_t i = 0; status == OVL_OK && i < self->added.count; i++)
        status = create_object(self, world, &self->added.items[i]);
    if (status == OVL_OK)
        status =
            self->options.moves == MOVES_IMMEDIATE ? move_at_once(self, world) : queue_moves(self, world);
    return status == OVL_OK ? go_on(self, world, ovl_step(world)) : status;
}

static bool apply_table(input *base, ovl_world *world, const event_sink *sink, problem *why)
{
    table *self = (table *)base;
    if (accepted(world, run_frame(self, world), why))
        return send_events(sink, ovl_step_events(world), why);
    problem lesser;
    send_pending_events(sink, world, &lesser);
    uint32_t first_row = self->data.order.items[self->data.frames.items[base->steps - 1].first];
    return locate(why, self->file, self->data.rows.items[first_row].line);
}

static bool flatten_table(input *base, flat_frame *frame, problem *why)
{
    table *self = (table *)base;
    size_t added = self->added.count;
    array_resize(&self->boxes, added + self->moves.count);
    for (size_t i = 0; i < self->boxes.count; i++) {
        const table_row *row = i < added ? &self->added.items[i] : &self->moves.items[i - added].row;
        const ovl_shape *shape = &self->data.shapes.items[row->shape];
        if (shape->kind != OVL_SHAPE_BOX || row->yaw != 0)
            return fail_at(why, self->file, row->line, "the table is not flat unrotated boxes: it has %s",
                           shape->kind == OVL_SHAPE_BOX      ? "turned boxes"
                           : shape->kind == OVL_SHAPE_SPHERE ? "spheres"
                                                             : "capsules");
        ovl_vec3 at = row->position, half = shape->size;
        self->boxes.items[i] = (flat_box){row->object, false, {at.x, at.y, at.z}, {half.x, half.y, half.z}};
    }
    *frame = (flat_frame){.frame = self->frame,
                          .id_limit = id_table_count(&self->data.ids),
                          .removed = self->removed.items,
                          .added = self->boxes.items,
                          .moved = self->boxes.items + added,
                          .removed_count = self->removed.count,
                          .added_count = added,
                          .moved_count = self->moves.count};
    return true;
}

static const char *table_id(const input *base, uint64_t user_data, bool is_actor, char room[INPUT_NAME_ROOM])
{
    (void)is_actor;
    (void)room;
    return id_table_text(&((const table *)base)->data.ids, (uint32_t)user_data);
}

static void close_table(input *base)
{
    table *self = (table *)base;
    free_table_rows(&self->data);
    array_free(&self->living);
    array_free(&self->removed);
    array_free(&self->added);
    array_free(&self->moves);
    array_free(&self->reshaped);
    array_free(&self->boxes);
    free(self->objects);
    free(self->file);
    free(self);
}

static uint64_t digest_with_options(uint64_t digest, const input_options *options, size_t steps)
{
    char *text = format_text("%zu %d %d %a %s", steps, options->moves == MOVES_IMMEDIATE,
                             options->keep_absent, options->radius, options->columns ? options->columns : "");
    digest = XXH3_64bits_withSeed(text, strlen(text), digest);
    free(text);
    for (size_t i = 0; i < options->where_count; i++)
        digest = XXH3_64bits_withSeed(options->where[i], strlen(options->where[i]), digest);
    return digest + options->repeat;
}

input *open_trajectory(line_reader *lines, const input_options *options, problem *why)
{
    table *self = allocate(1, sizeof *self);
    self->base = (input){.prepare = prepare_table,
                         .apply = apply_table,
                         .flatten = flatten_table,
                         .name = table_id,
                         .close = close_table};
    self->options = *options;
    self->file = copy_text(lines_name(lines));
    bool read = read_table_rows(lines, options, &self->data, why);
    uint64_t contents = lines_digest(lines);
    close_lines(lines);
    if (!read) {
        close_table(&self->base);
        return NULL;
    }
    self->objects = allocate(self->data.objects.count, sizeof *self->objects);
    self->base.summary = self->data.summary;
    self->base.warnings = self->data.warnings.items;
    self->base.warning_count = self->data.warnings.count;
    self->step_count = self->data.frames.count;
    if (options->frames && (uint64_t)options->frames < self->step_count)
        self->step_count = (size_t)options->frames;
    self->base.digest = digest_with_options(contents, options, self->step_count);
    return &self->base;
}
