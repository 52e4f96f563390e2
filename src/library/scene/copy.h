// Copying a scene, a page at a time. Its arrays refer to each other by index, so the bytes are all it takes.
#pragma once

#include "scene/scene.h"

enum {
    OVL_SCENE_CLOCKS = 8
};

// A moment in the life of one scene: a time for each of its clocks. All zeros is before its beginning.
typedef struct ovl_moment {
    uint64_t times[OVL_SCENE_CLOCKS];
} ovl_moment;

// Makes `copy` equal to `scene`. They were equal at `*moment` of `scene`, which becomes the present. False,
// with the copy as it was, if its memory ran out.
bool ovl_update_copy(ovl_scene *copy, const ovl_scene *scene, ovl_moment *moment);

// The other way round: takes `scene` back to its copy of `moment`. Unless that is all zeros, it lists in
// `scene->changed` the bodies that differed, and in `relinked` the components whose lists may have.
void ovl_revert_to_copy(ovl_scene *scene, const ovl_scene *copy, const ovl_moment *moment,
                        ovl_indices *relinked);

// The bytes in use.
size_t ovl_scene_size(const ovl_scene *scene);

// Gives back the spare room of one of its arrays, which are numbered from 0. False if there is no such array.
bool ovl_trim_scene(ovl_scene *scene, size_t array);

void ovl_free_scene(ovl_scene *scene);
