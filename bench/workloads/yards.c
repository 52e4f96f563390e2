#include "bench/workloads/yards.h"

#include "bench/workloads/walkers.h"
#include "support/text.h"

#include <math.h>

enum {
    CELL = 160,
    CELLS_A_YARD = YARD_SIDE / CELL,
    BASE = -50, // where furniture ends, under the floor
    TOP = YARD_PLATFORM_HEIGHT,
    WALL = YARD_WALL_HEIGHT,
    CLEARANCE = 3,
    MOST_CORNERS = 18
};

// An outline over x and z, drawn out along y. It goes up from under the floor and down again, and its x
// never falls.
typedef struct ridge {
    double right, left;
    uint32_t corner_count;
    double corners[MOST_CORNERS][2];
} ridge;

static const ridge furniture[] = {
    // Eight stairs, the platform and the ramp.
    {-200,
     200,
     18,
     {{-500, BASE},
      {-500, 38},
      {-470, 38},
      {-470, 56},
      {-440, 56},
      {-440, 74},
      {-410, 74},
      {-410, 92},
      {-380, 92},
      {-380, 110},
      {-350, 110},
      {-350, 128},
      {-320, 128},
      {-320, 146},
      {-290, 146},
      {-290, TOP},
      {50, TOP},
      {500, -10}}},
    {-650, -400, 3, {{-380, -10}, {-300, 150}, {-220, -10}}},              // the bank
    {-600, -380, 4, {{50, BASE}, {50, 35}, {400, 35}, {400, BASE}}},       // the kerb
    {560, 590, 4, {{-400, BASE}, {-400, WALL}, {200, WALL}, {200, BASE}}}, // two walls that make a corner
    {350, 590, 4, {{200, BASE}, {200, WALL}, {230, WALL}, {230, BASE}}},
    {300, 380, 4, {{500, BASE}, {500, WALL}, {580, WALL}, {580, BASE}}}, // the pillar
};

static uint32_t add_point(yards *level, ovl_vec3 point)
{
    array_push(&level->points, (float)point.x);
    array_push(&level->points, (float)point.y);
    array_push(&level->points, (float)point.z);
    return (uint32_t)(level->points.count / 3 - 1);
}

// The corners go anticlockwise, seen from outside.
static void add_quad(yards *level, uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
{
    const uint32_t corners[] = {first, second, third, first, third, fourth};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        array_push(&level->triangles, corners[i]);
}

// Its points come first in the mesh, row by row.
static void add_floor(workload *self, yards *level)
{
    uint32_t across = (uint32_t)level->across * CELLS_A_YARD + 1;
    for (uint32_t row = 0; row < across; row++) {
        for (uint32_t column = 0; column < across; column++) {
            int32_t height = random_between(self, 0, YARD_BUMP_HEIGHT);
            uint32_t added = add_point(level, ovl_vec((double)column * CELL, (double)row * CELL, height));
            if (row > 0 && column > 0)
                add_quad(level, added - across - 1, added - across, added, added - 1);
        }
    }
}

// Faces share their points, so that an engine can tell which edges are real.
static void add_ridge(yards *level, const ridge *shape, ovl_vec3 origin, ovl_quat turn)
{
    uint32_t right = 0, left = 0, right_base = 0, left_base = 0;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        ovl_vec3 middle =
            ahead(ovl_vec(origin.x, origin.y, shape->corners[i][1]), turn, shape->corners[i][0]);
        uint32_t next_right = add_point(level, beside(middle, turn, shape->right));
        uint32_t next_left = add_point(level, beside(middle, turn, shape->left));
        if (i > 0)
            add_quad(level, right, next_right, next_left, left);
        if (i == 0 || shape->corners[i][0] > shape->corners[i - 1][0]) {
            middle.z = BASE;
            uint32_t next_right_base = add_point(level, beside(middle, turn, shape->right));
            uint32_t next_left_base = add_point(level, beside(middle, turn, shape->left));
            if (i > 0) {
                add_quad(level, right_base, next_right_base, next_right, right);
                add_quad(level, next_left_base, left_base, left, next_left);
            }
            right_base = next_right_base;
            left_base = next_left_base;
        }
        right = next_right;
        left = next_left;
    }
}

static ovl_vec3 middle_of(int32_t column, int32_t row)
{
    return ovl_vec((column + 0.5) * YARD_SIDE, (row + 0.5) * YARD_SIDE, 0);
}

// Each yard at the edge has its own length of the outer wall.
static void add_outer_wall(yards *level)
{
    const double edge = 0.5 * YARD_SIDE;
    const ridge wall = {-edge, edge, 4, {{edge, BASE}, {edge, WALL}, {edge + 30, WALL}, {edge + 30, BASE}}};
    int32_t last = level->across - 1;
    for (int32_t i = 0; i <= last; i++) {
        const ovl_vec3 middles[] = {middle_of(last, i), middle_of(i, last), middle_of(0, i), middle_of(i, 0)};
        for (int quarter = 0; quarter < 4; quarter++)
            add_ridge(level, &wall, middles[quarter], ovl_quat_from_angles(0, 90 * quarter, 0));
    }
}

void create_yards(workload *self, yards *level, int32_t across)
{
    *level =
        (yards){.across = across, .turns = allocate((size_t)across * (size_t)across, sizeof *level->turns)};
    add_floor(self, level);
    add_outer_wall(level);
    for (int32_t yard = 0; yard < across * across; yard++) {
        level->turns[yard] = ovl_quat_from_angles(0, random_below(self, 360), 0);
        for (size_t i = 0; i < COUNT_OF(furniture); i++)
            add_ridge(level, &furniture[i], middle_of(yard % across, yard / across), level->turns[yard]);
    }
}

void free_yards(yards *level)
{
    free(level->turns);
    array_free(&level->points);
    array_free(&level->triangles);
}

static double floor_height(const yards *level, double x, double y)
{
    size_t across = (size_t)level->across * CELLS_A_YARD + 1, column = (size_t)(x / CELL),
           row = (size_t)(y / CELL);
    double along_x = x / CELL - (double)column, along_y = y / CELL - (double)row;
    const float *first = &level->points.items[3 * (row * across + column) + 2];
    double between = first[3 * (along_x > along_y ? 1 : across)], last = first[3 * (across + 1)];
    return *first + fmax(along_x, along_y) * (between - *first) + fmin(along_x, along_y) * (last - between);
}

// The highest that a ridge is between two values of x.
static double ridge_height(const ridge *shape, double least, double most)
{
    double highest = BASE;
    for (uint32_t i = 1; i < shape->corner_count; i++) {
        const double *from = shape->corners[i - 1], *to = shape->corners[i];
        if (from[0] == to[0] || to[0] < least || from[0] > most)
            continue;
        double slope = (to[1] - from[1]) / (to[0] - from[0]);
        double x = slope > 0 ? fmin(most, to[0]) : fmax(least, from[0]);
        highest = fmax(highest, from[1] + slope * (x - from[0]));
    }
    return highest;
}

double clear_height(const yards *level, double x, double y, double radius)
{
    int32_t column = (int32_t)(x / YARD_SIDE), row = (int32_t)(y / YARD_SIDE);
    ovl_vec3 middle = middle_of(column, row);
    ovl_vec3 forward = ahead(ovl_vec(0, 0, 0), level->turns[row * level->across + column], 1);
    double along = (x - middle.x) * forward.x + (y - middle.y) * forward.y;
    double leftward = (y - middle.y) * forward.x - (x - middle.x) * forward.y;
    double highest = floor_height(level, x, y);
    for (const ridge *each = furniture; each < furniture + COUNT_OF(furniture); each++)
        if (leftward + radius >= each->right && leftward - radius <= each->left)
            highest = fmax(highest, ridge_height(each, along - radius, along + radius));
    return highest + CLEARANCE;
}
