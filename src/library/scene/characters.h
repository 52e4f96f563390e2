// Characters' settings and queued walks.
#pragma once

#include "base/refusal.h"
#include "scene/transforms.h"

static inline bool ovl_is_character(const ovl_scene *scene, uint32_t component)
{
    return scene->character_indices.count > 0 && scene->character_indices.items[component] != OVL_NONE;
}

// Valid until another component becomes a character.
static inline const ovl_character *ovl_character_of(const ovl_scene *scene, uint32_t component)
{
    OVL_ASSERT(ovl_is_character(scene, component));
    return &scene->characters.items[scene->character_indices.items[component]];
}

static inline ovl_character *ovl_edit_character(ovl_scene *scene, uint32_t component)
{
    OVL_ASSERT(ovl_is_character(scene, component));
    ovl_will_write(&scene->character_pages, scene->character_indices.items[component]);
    return &scene->characters.items[scene->character_indices.items[component]];
}

// With the defaults filled in, in the world's units.
static inline ovl_character_settings ovl_settings_in_force(const ovl_scene *scene,
                                                           const ovl_character *character)
{
    const ovl_character_settings *given = &character->settings;
    double unit = scene->settings.centimetres_per_unit;
    return (ovl_character_settings){given->step_height < 0 ? 45 / unit : given->step_height,
                                    given->slope < 0 ? 45 : given->slope,
                                    given->gravity < 0 ? 980 / unit : given->gravity,
                                    given->fall_speed < 0 ? 4000 / unit : given->fall_speed};
}

ovl_status ovl_check_character_settings(ovl_refusal *why, const ovl_character_settings *settings);

// Makes a component a character if it is not one, and changes the settings that are given.
void ovl_store_character_settings(ovl_scene *scene, uint32_t component, const ovl_character_settings *given);

// Checks a walk's numbers, whoever is to take it.
ovl_status ovl_check_walk(ovl_refusal *why, const ovl_walk_def *walk);

// The part of ovl_store_queued_walk that threads may do for different components at once.
static inline void ovl_write_queued_walk(ovl_scene *scene, uint32_t component, const ovl_walk_def *walk)
{
    ovl_state *state = ovl_edit_state(scene, component);
    state->queued = ovl_without_parts(state->queued, OVL_POSITION) | OVL_QUEUED_SWEEP;
    ovl_edit_character(scene, component)->queued = *walk;
}

static inline void ovl_store_queued_walk(ovl_scene *scene, uint32_t component, const ovl_walk_def *walk)
{
    ovl_write_queued_walk(scene, component, walk);
    scene->counts.sweeps_queued = true;
    ovl_make_pending(scene, component);
}

// The radius for a capsule's shape that keeps it as wide as it is under a scale, whatever its height becomes.
double ovl_crouched_radius(ovl_shape shape, ovl_vec3 scale);
