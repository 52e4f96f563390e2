// A wider margin lasts longer but holds more candidates, each retested in every step. Any margin is
// correct; these only set the balance, and all are ratios to the body's own size and last move.
#include "broadphase/margin.h"

static const float first_share = 0.3F;   // of the thinnest side
static const float travel_share = 0.8F;  // of the size: the farthest that a margin reaches ahead
static const float most_moves = 20;      // that a margin provides for
static const float fewest_moves = 1.5F;  // below which a margin costs more than it saves
static const float turning_share = 0.1F; // of the reach ahead, given on every side

// From 0 to 1.
static float scatter(uint32_t seed)
{
    seed = (seed ^ seed >> 15) * 0x9E3779B1U;
    seed = (seed ^ seed >> 13) * 0x85EBCA6BU;
    return (float)(int)(seed >> 8) * 0x1p-24F;
}

ovl_aabb ovl_first_margin(ovl_aabb box, uint32_t seed)
{
    float thinnest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        thinnest = ovl_minf(thinnest, box.high[axis] - box.low[axis]);
    return ovl_aabb_inflate(box, thinnest * first_share * (0.25F + scatter(seed)));
}

ovl_aabb ovl_moving_margin(ovl_aabb before, ovl_aabb box, float typical_size, uint32_t seed)
{
    float falls[3], rises[3], speed = 0;
    for (int axis = 0; axis < 3; axis++) {
        falls[axis] = ovl_maxf(before.low[axis] - box.low[axis], 0);
        rises[axis] = ovl_maxf(box.high[axis] - before.high[axis], 0);
        speed = ovl_maxf(speed, ovl_maxf(falls[axis], rises[axis]));
    }
    // The typical size includes margins, so it counts for less or they would feed on themselves.
    float reach = travel_share * ovl_maxf(ovl_aabb_size(box), 0.5F * typical_size);
    if (speed * fewest_moves > reach)
        return box;

    float moves = (speed * most_moves > reach ? reach / speed : most_moves) * (0.6F + 0.8F * scatter(seed));
    float turning = turning_share * moves * speed;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= moves * falls[axis] + turning;
        box.high[axis] += moves * rises[axis] + turning;
    }
    return box;
}
