// Turns the JSON object on a line of a scene into an operation.
#pragma once

#include "formats/scene/operation.h"
#include "support/problem.h"

#include <jansson.h>

// Leaves nothing to free when it fails. The message has no file or line yet.
bool parse_operation(json_t *object, const char *scene_path, scene_names *names, operation *parsed,
                     problem *why);
