// This wrote characters-2.save, whose characters between them have every part of a character's state.
#include "tests/compatibility/stored_characters.h"

#include <overlap/overlap.h>
#include <stdio.h>

typedef struct game {
    ovl_world *world;
    ovl_component things[STORED_THINGS];
} game;

static bool write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static void add(game *self, stored_thing thing, ovl_shape shape, ovl_vec3 at, const ovl_geometry *geometry)
{
    ovl_component_def def = ovl_default_component_def();
    def.user_data = thing;
    def.shape = shape;
    def.geometry = geometry;
    def.transform.position = at;
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    ovl_create_component(self->world, &def, &self->things[thing]);
}

static void add_level(game *self)
{
    static const double heights[4] = {0};
    ovl_geometry_def def = ovl_default_geometry_def();
    ovl_geometry *field = NULL;
    def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    def.heights = heights;
    def.columns = def.rows = 2;
    def.cell_x = def.cell_y = 8000;
    ovl_create_geometry(&def, &field, NULL);
    add(self, STORED_FIELD, (ovl_shape){0}, ovl_vec(-1000, -4000, 0), field);
    ovl_release_geometry(field);
    add(self, STORED_LIFT, ovl_box(200, 200, 10), ovl_vec(0, 0, 0), NULL);
    add(self, STORED_TELEPORTER, ovl_box(200, 200, 10), ovl_vec(1000, 0, 0), NULL);
    add(self, STORED_PRESS, ovl_box(200, 200, 10), ovl_vec(2000, 0, 400), NULL);
}

static void walk(const game *self, stored_thing thing, double seconds, double jump)
{
    ovl_walk_def def = {sizeof def, seconds, {0, 0, 0}, jump, 0, 0};
    ovl_walk(self->world, self->things[thing], &def);
}

int main(int argc, char **argv)
{
    game self;
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file || ovl_create_world(NULL, &self.world) != OVL_OK)
        return 2;
    add_level(&self);
    ovl_character_def settings = {sizeof settings, 30, OVL_UNCHANGED, 500, OVL_UNCHANGED};
    for (stored_thing thing = STORED_RIDER; thing < STORED_THINGS; thing++) {
        add(&self, thing, ovl_capsule(30, 90), ovl_vec(1000.0 * (thing - STORED_RIDER), 0, 105), NULL);
        ovl_set_character(self.world, self.things[thing], &settings);
        if (thing != STORED_NEWCOMER)
            walk(&self, thing, 1, 0);
    }
    ovl_move_def move = ovl_default_move_def();
    move.transform.position = ovl_vec(1000, 50, 0);
    move.teleport = true;
    ovl_move(self.world, self.things[STORED_TELEPORTER], &move, NULL);
    ovl_move_to(self.world, self.things[STORED_LIFT], ovl_vec(0, 50, 0));
    ovl_move_to(self.world, self.things[STORED_PRESS], ovl_vec(2000, 0, 170));
    walk(&self, STORED_VICTIM, 0.125, 0);
    walk(&self, STORED_JUMPER, 0.25, 400);
    ovl_walk_def queued = {sizeof queued, 1, {0, 200, 0}, 0, 0, 60};
    ovl_queue_walk(self.world, self.things[STORED_NEWCOMER], &queued);
    bool written = ovl_write_world(self.world, write_file, file) == OVL_OK;
    ovl_destroy_world(self.world);
    return fclose(file) == 0 && written ? 0 : 1;
}
