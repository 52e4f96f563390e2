// Large walls beside small details, at all angles, are what make a real level harder to search than terrain.
#include "bench/workloads/rooms.h"

#include <string.h>

enum {
    ROOM = 1200,
    HEIGHT = 500,
    WALL = 30,
    STOREY = HEIGHT + 2 * WALL,
    DOOR_WIDTH = 200,
    DOOR_HEIGHT = 260,
    PILLARS = 4,
    PILLAR_SIDES = 12,
    CRATES = 8,
    STEPS = 10,
    BLOCKS = 2 + 2 * 3 + CRATES + STEPS, // the floor and ceiling, and three for each of two walls
    ROOM_POINTS = 2 * (4 * BLOCKS + PILLARS * PILLAR_SIDES),
    ROOM_TRIANGLES = 12 * BLOCKS + PILLARS * (4 * PILLAR_SIDES - 4)
};

static void add_triangle(rooms *level, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(&level->triangles[3 * level->triangle_count++], (uint32_t[]){a, b, c}, 3 * sizeof a);
}

// An upright prism on a convex outline.
static void add_prism(rooms *level, const ovl_vec3 *outline, uint32_t sides, double height)
{
    uint32_t first = (uint32_t)level->point_count;
    for (uint32_t i = 0; i < 2 * sides; i++) {
        ovl_vec3 foot = outline[i / 2];
        const float point[] = {(float)foot.x, (float)foot.y, (float)(foot.z + height * (i % 2))};
        memcpy(&level->points[3 * level->point_count++], point, sizeof point);
    }
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t here = first + 2 * i, next = first + 2 * ((i + 1) % sides);
        add_triangle(level, here, next, next + 1);
        add_triangle(level, here, next + 1, here + 1);
    }
    for (uint32_t here = first + 2; here < first + 2 * sides - 2; here += 2)
        add_triangle(level, first, here + 2, here);
    for (uint32_t here = first + 3; here < first + 2 * sides - 1; here += 2)
        add_triangle(level, first + 1, here, here + 2);
}

static void add_block(rooms *level, ovl_vec3 low, double x, double y, double height)
{
    const ovl_vec3 outline[] = {
        low, {low.x + x, low.y, low.z}, {low.x + x, low.y + y, low.z}, {low.x, low.y + y, low.z}};
    add_prism(level, outline, 4, height);
}

// A crate or pillar, somewhere on the floor of a room.
static void add_column(workload *self, rooms *level, ovl_vec3 room, uint32_t sides, double height)
{
    ovl_vec3 place = random_point(self, ROOM - 200, 1), outline[PILLAR_SIDES];
    double radius = random_between(self, 25, 70), yaw = random_below(self, 90);
    for (uint32_t i = 0; i < sides; i++) {
        // The library's trigonometry is the same on every machine. A quaternion holds half its angle.
        ovl_quat turn = ovl_quat_from_angles(0, yaw + 360.0 * i / sides, 0);
        double cosine = turn.w * turn.w - turn.z * turn.z, sine = 2 * turn.w * turn.z;
        outline[i] =
            ovl_vec(room.x + 100 + place.x + radius * cosine, room.y + 100 + place.y + radius * sine, room.z);
    }
    add_prism(level, outline, sides, height);
}

// Each room has two walls, and its neighbours have the others.
static void add_walls(workload *self, rooms *level, ovl_vec3 room)
{
    for (int along_y = 0; along_y < 2; along_y++) {
        double door = random_between(self, 100, ROOM - DOOR_WIDTH - 100);
        const double starts[] = {0, door, door + DOOR_WIDTH, ROOM};
        for (int i = 0; i < 3; i++) {
            double length = starts[i + 1] - starts[i], sill = i == 1 ? DOOR_HEIGHT : 0;
            ovl_vec3 low = ovl_vec(room.x + (along_y ? 0 : starts[i]), room.y + (along_y ? starts[i] : 0),
                                   room.z + sill);
            add_block(level, low, along_y ? WALL : length, along_y ? length : WALL, HEIGHT - sill);
        }
    }
}

static void add_room(workload *self, rooms *level, ovl_vec3 room)
{
    add_block(level, ovl_vec(room.x, room.y, room.z - WALL), ROOM, ROOM, WALL);
    add_block(level, ovl_vec(room.x, room.y, room.z + HEIGHT), ROOM, ROOM, WALL);
    add_walls(self, level, room);
    for (int i = 0; i < PILLARS; i++)
        add_column(self, level, room, PILLAR_SIDES, HEIGHT);
    for (int i = 0; i < CRATES; i++)
        add_column(self, level, room, 4, random_between(self, 40, 160));
    ovl_vec3 foot = random_point(self, ROOM / 2, 1);
    for (int i = 0; i < STEPS; i++)
        add_block(level, ovl_vec(room.x + 100 + foot.x + 30 * i, room.y + 100 + foot.y, room.z), 30, 200,
                  20 * (i + 1));
}

// The building is about as high as it is wide.
rooms build_rooms(workload *self)
{
    int32_t wanted = self->count / ROOM_TRIANGLES + 1;
    int32_t side = side_for((wanted + 1) / 2, 3, 1), per_storey = side * side;
    int32_t storeys = (wanted + per_storey / 2) / per_storey, count = storeys * per_storey;
    rooms level = {.size = ovl_vec(side * ROOM, side * ROOM, storeys * STOREY - 2 * WALL),
                   .points = allocate((size_t)count * ROOM_POINTS, 3 * sizeof *level.points),
                   .triangles = allocate((size_t)count * ROOM_TRIANGLES, 3 * sizeof *level.triangles)};
    for (int32_t i = 0; i < count; i++) {
        int32_t column = i % side, row = i / side % side, storey = i / per_storey;
        add_room(self, &level, ovl_vec(column * ROOM, row * ROOM, storey * STOREY));
    }
    return level;
}
