#include "formats/scene/operation.h"

const char *const operation_names[OP_COUNT] = {
    "world",  "actor",     "component", "set",    "play", "move",      "step",      "scope",
    "revert", "end_scope", "attach",    "detach", "pose", "flip",      "replicate", "destroy",
    "on",     "probe",     "geometry",  "cast",   "near", "character", "walk"};

void free_operation(operation *parsed)
{
    operation_lists *lists = parsed->lists;
    if (!lists)
        return;
    for (size_t i = 0; i < lists->actions.count; i++)
        free_operation(&lists->actions.items[i]);
    array_free(&lists->actions);
    array_free(&lists->bones);
    array_free(&lists->ignore);
    array_free(&lists->source.heights);
    free_mesh(&lists->source.mesh);
    free(lists->label);
    free(lists);
    parsed->lists = NULL;
}
