// The characters' part of the walk in state_walk.h.
#pragma once

#include "scene/characters.h"
#include "serial/pass.h"
#include "serial/state_checks.h"

OVL_SPECIALISED void pass_character_settings(ovl_pass *self, uint32_t slot)
{
    ovl_character_settings settings = {0};
    if (!ovl_is_loading(self))
        settings = ovl_character_of(self->scene, slot)->settings;
    ovl_pass_number(self, &settings.step_height);
    ovl_pass_number(self, &settings.slope);
    ovl_pass_number(self, &settings.gravity);
    ovl_pass_number(self, &settings.fall_speed);
    if (OVL_LOADS_IF(self,
                     self->coder->version > 1 && ovl_check_character_settings(NULL, &settings) == OVL_OK,
                     "a character's settings are out of range"))
        ovl_store_character_settings(self->scene, slot, &settings);
}

OVL_SPECIALISED void pass_queued_walk(ovl_pass *self, uint32_t slot)
{
    ovl_walk_def walk =
        ovl_is_loading(self) ? ovl_default_walk_def() : ovl_character_of(self->scene, slot)->queued;
    ovl_pass_number(self, &walk.seconds);
    ovl_pass_vector(self, &walk.velocity);
    ovl_pass_number(self, &walk.jump);
    ovl_pass_number(self, &walk.rise);
    ovl_pass_number(self, &walk.half_height);
    if (OVL_LOADS_IF(self, ovl_is_character(self->scene, slot) && ovl_check_walk(NULL, &walk) == OVL_OK,
                     "a queued walk is impossible"))
        ovl_store_queued_walk(self->scene, slot, &walk);
}

OVL_SPECIALISED void pass_ground(ovl_pass *self, ovl_ground *ground)
{
    const ovl_scene *scene = self->scene;
    ovl_pass_handle(self, &ground->component);
    bool exists = ovl_is_component(scene, ground->component);
    uint32_t jumps = exists ? scene->jumps.items[ground->component.index] : ground->jumps;
    bool has_jumped = ground->jumps != jumps;
    OVL_PASS_FLAGS(self, &has_jumped, &ground->scrambling, &ground->on_face);
    ground->jumps = jumps - has_jumped;
    uint32_t triangle = ground->triangle + 1; // so that none is 0
    ovl_pass_u32(self, &triangle);
    ground->triangle = triangle - 1;
    ovl_pass_transform(self, &ground->body, OVL_ALL_PARTS);
    ovl_pass_vector(self, &ground->normal);
    ovl_pass_number(self, &ground->foothold);
}

// It names other components, so when loading they must all be there.
OVL_SPECIALISED void pass_gait(ovl_pass *self, uint32_t slot)
{
    ovl_gait gait = ovl_character_of(self->scene, slot)->gait;
    bool has_ground = gait.ground.component.generation != 0, has_crusher = gait.crusher.generation != 0;
    OVL_PASS_FLAGS(self, &gait.has_walked, &has_ground, &has_crusher, &gait.crushed, &gait.met_wall,
                   &gait.met_ceiling);
    if (!gait.has_walked) {
        (void)OVL_LOADS_IF(self,
                           !(has_ground | has_crusher | gait.crushed | gait.met_wall | gait.met_ceiling),
                           "a character's state is impossible");
        return;
    }
    ovl_transform turn = {gait.ground_velocity, gait.ground_turn, {1, 1, 1}};
    ovl_pass_vector(self, &gait.position);
    ovl_pass_vector(self, &gait.flight);
    ovl_pass_vector(self, &gait.velocity);
    ovl_pass_transform(self, &turn, OVL_POSITION | OVL_ROTATION);
    gait.ground_velocity = turn.position;
    gait.ground_turn = turn.rotation;
    if (has_ground)
        pass_ground(self, &gait.ground);
    if (has_crusher) {
        ovl_pass_handle(self, &gait.crusher);
        ovl_pass_vector(self, &gait.crush_normal);
    }
    if (OVL_LOADS_IF(self,
                     ovl_is_possible_gait(&gait) && has_ground == (gait.ground.component.generation != 0) &&
                         has_crusher == (gait.crusher.generation != 0),
                     "a character's state is impossible"))
        ovl_edit_character(self->scene, slot)->gait = gait;
}
