#include "formats/scene/warnings.h"

#include <ctype.h>

static problem *new_warning(scene_warnings *found)
{
    array_resize(&found->list, found->list.count + 1);
    return &found->list.items[found->list.count - 1];
}

#define warn_at(found, file, line, ...) \
    (fail(new_warning(found), __VA_ARGS__), locate(&(found)->list.items[(found)->list.count - 1], file, line))

// Whether they differ only in letter case, spaces, hyphens and underscores.
static bool look_alike(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, " \t-_");
        second += strspn(second, " \t-_");
        if (!*first || tolower((unsigned char)*first) != tolower((unsigned char)*second))
            return !*first && !*second;
    }
}

static void warn_of_channel(scene_warnings *found, const char *file, int64_t line, const id_table *channels,
                            uint32_t channel)
{
    const char *name = id_table_text(channels, channel);
    if (look_alike(name, "default") && strcmp(name, "default") != 0) {
        warn_at(found, file, line,
                "\"%.80s\" is taken as a channel; the response to unlisted channels is spelt \"default\"",
                name);
    }
    for (uint32_t earlier = 0; earlier < channel; earlier++) {
        if (look_alike(name, id_table_text(channels, earlier))) {
            warn_at(found, file, line,
                    "\"%.80s\" and \"%.80s\" are different channels; if one is meant, spell them alike, "
                    "letter case included",
                    name, id_table_text(channels, earlier));
            return;
        }
    }
}

void warn_of_operation(scene_warnings *found, const char *file, const scene_names *names, const operation *op)
{
    while (found->channels_seen < id_table_count(&names->channels))
        warn_of_channel(found, file, op->line, &names->channels, found->channels_seen++);
    if (op->kind == OP_GEOMETRY && op->lists->source.mesh.warning)
        fail(new_warning(found), "%s", op->lists->source.mesh.warning);
    found->has_components = found->has_components || op->kind == OP_COMPONENT;

    bool queues = ((op->kind == OP_MOVE || op->kind == OP_FLIP) && op->move.queue) ||
                  (op->kind == OP_WALK && op->walk.queue) ||
                  (op->kind == OP_PLAY && op->play_mode == OVL_PLAY_QUEUED);
    if (queues && found->queued_line == 0)
        found->queued_line = op->line;
    if (op->kind == OP_SCOPE)
        array_push(&found->scope_lines, op->line);
    if (op->kind == OP_END_SCOPE && found->scope_lines.count > 0)
        found->scope_lines.count--;
    if (op->kind == OP_STEP) {
        found->queued_line = 0;
        found->scope_lines.count = 0; // the step would be refused, unless their components are gone
    }
}

void warn_of_ending(scene_warnings *found, const char *file)
{
    if (!found->has_components)
        fail(new_warning(found), "%s: the scene is empty: it makes no components", file);
    if (found->queued_line != 0) {
        warn_at(found, file, found->queued_line,
                "what is queued from this line on never happens, as no step follows; end the scene with "
                "{\"op\":\"step\"}");
    }
    if (found->scope_lines.count > 0) {
        warn_at(found, file, found->scope_lines.items[0],
                "from this line on there are more scopes than end_scopes, so deferred moves may have had no "
                "events");
    }
}

void free_scene_warnings(scene_warnings *found)
{
    array_free(&found->list);
    array_free(&found->scope_lines);
}
