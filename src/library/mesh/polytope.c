#include "mesh/polytope.h"

// The bits of a corner's index say which of x, y and z are positive.
static const ovl_vec3 cube_corners[8] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                         {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const ovl_face cube_faces[6] = {{{1, 0, 0}, 0, 4},   {{-1, 0, 0}, 4, 4}, {{0, 1, 0}, 8, 4},
                                       {{0, -1, 0}, 12, 4}, {{0, 0, 1}, 16, 4}, {{0, 0, -1}, 20, 4}};
static const uint16_t cube_rings[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3,
                                        0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
static const ovl_edge cube_edges[12] = {
    {{0, 1}, {3, 5}, {4, 2}}, {{2, 3}, {2, 5}, {6, 0}}, {{4, 5}, {3, 4}, {0, 6}}, {{6, 7}, {2, 4}, {2, 4}},
    {{0, 2}, {1, 5}, {4, 1}}, {{1, 3}, {0, 5}, {5, 0}}, {{4, 6}, {1, 4}, {0, 5}}, {{5, 7}, {0, 4}, {1, 4}},
    {{0, 4}, {1, 3}, {2, 1}}, {{1, 5}, {0, 3}, {3, 0}}, {{2, 6}, {1, 2}, {0, 3}}, {{3, 7}, {0, 2}, {1, 2}}};
const ovl_polytope ovl_cube = {8, 12, 6, cube_corners, cube_edges, cube_faces, cube_rings};
