// Reads a scene's lines in batches, for the player or the flattener.
#include "formats/scene/scene.h"

#include "formats/mesh/mesh_file.h"
#include "formats/scene/flattener.h"
#include "formats/scene/parser.h"
#include "formats/scene/player.h"
#include "formats/scene/warnings.h"
#include "support/json_lines.h"

#include <math.h>
#include <xxhash.h>

// A batch with no step is cut short at whichever comes first.
enum {
    BATCH_OPERATIONS = 1 << 16,
    BATCH_BYTES = 32 << 20
};

typedef struct scene {
    input base;
    input_options options;
    line_reader *lines;
    scene_names names;
    scene_player *player;
    flattener *flat;
    scene_warnings warnings;
    uint64_t mesh_digest; // of the geometries, since those in files are not in the scene's lines
    ARRAY(operation) batch;
    bool cut_short;
    bool past_first_line;
    read_state state; // of the file, which is read ahead of what has run
    problem bad_line; // held back until the lines before it have run
} scene;

static void empty_batch(scene *self)
{
    for (size_t i = 0; i < self->batch.count; i++)
        free_operation(&self->batch.items[i]);
    self->batch.count = 0;
}

static bool check_header(const scene *self, json_t *object, problem *why)
{
    if (!check_format_line(object, "overlap-scene", why))
        return false;
    if (self->past_first_line)
        return fail(why, "only the first line may name the format");
    json_object_del(object, "format");
    json_object_del(object, "version");
    json_object_del(object, "meta");
    return json_object_size(object) == 0 || fail(why, "unknown key \"%.80s\" in the format line",
                                                 json_object_iter_key(json_object_iter(object)));
}

static void digest_mesh(scene *self, const triangle_mesh *mesh)
{
    uint64_t of_points =
        XXH3_64bits_withSeed(mesh->points.items, mesh->points.count * sizeof(ovl_vec3), self->mesh_digest);
    self->mesh_digest =
        XXH3_64bits_withSeed(mesh->triangles.items, mesh->triangles.count * sizeof(triangle), of_points);
}

static bool add_operation(scene *self, json_t *object, int64_t line, problem *why)
{
    operation op;
    if (!parse_operation(object, lines_name(self->lines), &self->names, &op, why))
        return false;
    op.line = self->base.line = line;
    if (op.kind == OP_MOVE && self->options.moves != MOVES_AS_WRITTEN)
        op.move.queue = self->options.moves == MOVES_QUEUED;
    if (op.kind == OP_WALK && self->options.moves != MOVES_AS_WRITTEN)
        op.walk.queue = self->options.moves == MOVES_QUEUED;
    self->base.steps += op.kind == OP_STEP;
    warn_of_operation(&self->warnings, lines_name(self->lines), &self->names, &op);
    if (op.kind == OP_GEOMETRY)
        digest_mesh(self, &op.lists->source.mesh);
    // A line that sets the frame comes first or last in its batch, so a recording can start at any frame.
    if (op.kind == OP_WORLD && op.world.has_frame) {
        self->cut_short = self->batch.count > 0;
        self->base.knows_frame |= self->batch.count == 0;
        self->base.frame = self->batch.count == 0 ? op.world.frame : self->base.frame;
    }
    array_push(&self->batch, op);
    return true;
}

static bool add_line(scene *self, const text_line *line, problem *why)
{
    json_t *object = parse_json_line(line->text, why);
    bool is_header = json_object_get(object, "format") && !json_object_get(object, "op");
    bool added = object && (is_header ? check_header(self, object, why)
                                      : add_operation(self, object, line->number, why));
    json_decref(object);
    self->past_first_line = true;
    // A mesh file is played through generated lines, whose numbers would mean nothing to the user.
    return added ||
           (!is_mesh_file(lines_name(self->lines)) && locate(why, lines_name(self->lines), line->number));
}

static void fill_batch(scene *self)
{
    size_t limit = self->options.batch_limit ? self->options.batch_limit : BATCH_OPERATIONS;
    int64_t steps = self->base.steps;
    for (size_t bytes = 0; self->state == READ_OK && self->base.steps == steps && !self->cut_short;) {
        text_line line;
        self->state = read_filled_line(self->lines, &line, &self->bad_line);
        if (self->state == READ_END)
            warn_of_ending(&self->warnings, lines_name(self->lines));
        if (self->state != READ_OK)
            return;
        if (self->batch.count >= limit || bytes >= BATCH_BYTES) {
            unread_line(self->lines);
            self->cut_short = true;
            return;
        }
        bytes += line.length;
        if (!add_line(self, &line, &self->bad_line))
            self->state = READ_FAILED;
    }
}

static input_state prepare_scene(input *base, problem *why)
{
    scene *self = (scene *)base;
    empty_batch(self);
    self->cut_short = base->knows_frame = false;
    if (!self->options.frames || base->steps < self->options.frames)
        fill_batch(self);

    base->warnings = self->warnings.list.items;
    base->warning_count = self->warnings.list.count;
    base->progress = lines_progress(self->lines);
    if (self->options.frames && base->progress >= 0)
        base->progress = fmax(base->progress, (double)base->steps / (double)self->options.frames);
    if (self->batch.count)
        return INPUT_READY;
    if (self->state == READ_FAILED) {
        *why = self->bad_line;
        return INPUT_FAILED;
    }
    uint64_t moves = self->options.moves;
    base->digest = XXH3_64bits_withSeed(&moves, sizeof moves, lines_digest(self->lines) ^ self->mesh_digest);
    return INPUT_DONE;
}

static bool apply_scene(input *base, ovl_world *world, const event_sink *sink, problem *why)
{
    scene *self = (scene *)base;
    return play_operations(self->player, self->batch.items, self->batch.count, world, sink, why);
}

static bool flatten_scene(input *base, flat_frame *frame, problem *why)
{
    scene *self = (scene *)base;
    for (size_t i = 0; i < self->batch.count; i++)
        if (!flatten_operation(self->flat, &self->batch.items[i], why))
            return locate(why, lines_name(self->lines), self->batch.items[i].line);
    *frame = take_flat_frame(self->flat, !self->cut_short);
    return true;
}

static const char *scene_id(const input *base, uint64_t user_data, bool is_actor, char room[INPUT_NAME_ROOM])
{
    (void)is_actor;
    (void)room;
    return id_table_text(&((const scene *)base)->names.ids, (uint32_t)user_data);
}

static void close_scene(input *base)
{
    scene *self = (scene *)base;
    empty_batch(self);
    array_free(&self->batch);
    free_player(self->player);
    free_flattener(self->flat);
    id_table_free(&self->names.ids);
    id_table_free(&self->names.bones);
    id_table_free(&self->names.channels);
    id_table_free(&self->names.geometries);
    free_scene_warnings(&self->warnings);
    close_lines(self->lines);
    free(self);
}

input *open_scene(line_reader *lines, const input_options *options, problem *why)
{
    (void)why;
    scene *self = allocate(1, sizeof *self);
    self->base = (input){.prepare = prepare_scene,
                         .apply = apply_scene,
                         .flatten = flatten_scene,
                         .name = scene_id,
                         .close = close_scene,
                         .channels = &self->names.channels};
    self->options = *options;
    self->lines = lines;
    self->player = new_player(lines_name(lines), &self->names, options->held_back);
    self->flat = new_flattener(&self->names, options->moves == MOVES_IMMEDIATE);
    return &self->base;
}

input *open_mesh_as_scene(const char *path, const input_options *options, problem *why)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    json_t *string = json_string(name);
    if (!string) {
        fail(why, "%s: a mesh file's name must be UTF-8", path);
        return NULL;
    }
    char *quoted = must_have(json_dumps(string, JSON_ENCODE_ANY));
    char *text = format_text("{\"op\":\"geometry\",\"id\":%s,\"file\":%s}\n"
                             "{\"op\":\"component\",\"id\":%s,\"geometry\":%s,\"profile\":\"BlockAll\"}\n",
                             quoted, quoted, quoted, quoted);
    input *opened = open_scene(open_lines_in_memory(path, text, strlen(text)), options, why);
    free(text);
    free(quoted);
    json_decref(string);
    return opened;
}
