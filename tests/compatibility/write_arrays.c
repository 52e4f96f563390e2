// This wrote arrays-2.ovl, which has every call on whole arrays, and history-2.save, the world at its end.
#include <overlap/overlap.h>
#include <stdio.h>

enum {
    PAWNS = 2,
    BALLS = 4,
    STEPS = 6
};

typedef struct game {
    ovl_world *world;
    ovl_component pawns[PAWNS], balls[BALLS];
} game;

static bool write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

// A floor, two pawns with a hitbox on a bone of the first, and a row of balls in that one's way.
static ovl_status build(game *self)
{
    ovl_component floor, hitbox;
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    def.shape = ovl_box(2000, 2000, 10);
    def.transform.position = ovl_vec(0, 0, -10);
    ovl_status status = ovl_create_component(self->world, &def, &floor);

    ovl_transform bone = ovl_identity();
    def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN);
    def.shape = ovl_capsule(40, 90);
    def.bones = &bone;
    def.bone_count = 1;
    for (uint32_t i = 0; i < PAWNS && status == OVL_OK; i++) {
        def.user_data = 1 + i;
        def.transform.position = ovl_vec(0, 500.0 * i, 91);
        status = ovl_create_component(self->world, &def, &self->pawns[i]);
        if (status == OVL_OK)
            status = ovl_set_character(self->world, self->pawns[i], NULL);
    }

    def = ovl_default_component_def();
    def.user_data = 3;
    def.shape = ovl_sphere(10);
    def.parent = self->pawns[0];
    def.socket = 0;
    def.transform.position = ovl_vec(0, 0, 150);
    if (status == OVL_OK)
        status = ovl_create_component(self->world, &def, &hitbox);

    static const float centres[BALLS][3] = {{100, 0, 90}, {300, 0, 90}, {400, 0, 340}, {900, 0, 90}};
    static const float radii[BALLS] = {10, 20, 30, 40};
    static const uint64_t ids[BALLS] = {10, 11, 12, 13};
    def = ovl_default_component_def();
    def.shape.kind = OVL_SHAPE_SPHERE;
    ovl_bulk_component_def balls = ovl_default_bulk_component_def();
    balls.number_type = OVL_FLOAT;
    balls.count = BALLS;
    balls.shared = &def;
    balls.positions = centres;
    balls.sizes = radii;
    balls.user_data = ids;
    balls.components = self->balls;
    return status == OVL_OK ? ovl_create_components(self->world, &balls, NULL) : status;
}

// The pawns walk 100 a step, the hitbox rises by 25, and the last ball goes 100 along y.
static bool queue(const game *self, int step)
{
    static const double velocities[PAWNS][3] = {{400, 0, 0}, {400, 0, 0}};
    ovl_bulk_walk_def walks = ovl_default_bulk_walk_def();
    walks.count = PAWNS;
    walks.seconds = 0.25;
    walks.components = self->pawns;
    walks.velocities = velocities;

    double bone[3] = {0, 0, 25.0 * step}, place[3] = {900, 100.0 * step, 90};
    ovl_bulk_pose_def poses = ovl_default_bulk_pose_def();
    poses.count = poses.bone_count = 1;
    poses.components = self->pawns;
    poses.positions = bone;

    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = 1;
    moves.components = &self->balls[BALLS - 1];
    moves.positions = place;
    return ovl_queue_walks(self->world, &walks, NULL) == OVL_OK &&
           ovl_queue_poses(self->world, &poses, NULL) == OVL_OK &&
           ovl_queue_moves(self->world, &moves, NULL) == OVL_OK;
}

// Looks for the last ball where it was half way between frames 3 and 4.
static bool finds_the_past(const game *self)
{
    static const double start[3] = {800, 350, 90}, goal[3] = {900, 350, 90};
    ovl_instant at = {3, 0.5};
    ovl_component met = {0, 0};
    ovl_bulk_ray_def rays = ovl_default_bulk_ray_def();
    rays.count = 1;
    rays.starts = start;
    rays.goals = goal;
    rays.views.at = &at;
    rays.components = &met;

    uint32_t count = 0;
    ovl_bulk_overlap_def points = ovl_default_bulk_overlap_def();
    points.count = 1;
    points.positions = goal;
    points.views.at = &at;
    points.counts = &count;
    return ovl_cast_rays(self->world, &rays, NULL) == OVL_OK && met.index == self->balls[BALLS - 1].index &&
           ovl_overlap_shapes(self->world, &points, NULL) == OVL_OK && count == 1;
}

static bool play(game *self)
{
    bool played = ovl_set_history(self->world, 4) == OVL_OK && build(self) == OVL_OK;
    for (int step = 0; played && step < STEPS; step++)
        played = queue(self, step) && ovl_step(self->world) == OVL_OK;
    return played && finds_the_past(self) &&
           ovl_destroy_components(self->world, self->balls, 2, 0, NULL) == OVL_OK &&
           ovl_queue_flip(self->world, self->pawns[1]) == OVL_OK;
}

int main(int argc, char **argv)
{
    game self;
    if (argc != 3 || ovl_create_world(NULL, &self.world) != OVL_OK)
        return 2;
    FILE *recording = fopen(argv[1], "wb"), *save = fopen(argv[2], "wb");
    ovl_recording_def def = ovl_default_recording_def();
    def.write = write_file;
    def.context = recording;
    bool written = recording && save && ovl_start_recording(self.world, &def) == OVL_OK && play(&self) &&
                   ovl_stop_recording(self.world) == OVL_OK &&
                   ovl_write_world(self.world, write_file, save) == OVL_OK;
    ovl_destroy_world(self.world);
    written = recording && fclose(recording) == 0 && written;
    return save && fclose(save) == 0 && written ? 0 : 1;
}
