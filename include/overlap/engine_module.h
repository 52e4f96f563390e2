/// What another collision engine exports to be timed by `overlap bench --engines PATH.so`.
///
/// A module needs this header alone, and does not link to the library. The least that it must do is
/// find the boxes that may intersect. The benchmark tests those exactly, makes begin and end events
/// from them, and checks the events against Overlap's.
#ifndef OVERLAP_ENGINE_MODULE_H
#define OVERLAP_ENGINE_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A later benchmark still loads a module of this version.
#define OVL_ENGINE_VERSION 1
/// The most set-ups that a module offers.
#define OVL_ENGINE_MAX_STRATEGIES 4
/// In place of an id, for a ray that meets nothing.
#define OVL_ENGINE_MISS UINT32_MAX

/// What an input may need beyond unrotated boxes. A module gets only inputs whose features it has.
enum {
    OVL_ENGINE_SHAPES = 1, ///< frames have `shapes` and `meets`
    OVL_ENGINE_RAYS = 2,   ///< frames have `rays`
    OVL_ENGINE_WALKS = 4   ///< frames have `walking`, and go to `walk` in place of `step`
};

/// With this among its features, a module gets only inputs whose shapes are all resting meshes.
enum {
    OVL_ENGINE_ONLY_MESHES = 8
};

/// With this among its features, a module gives only the changes to its pairs: see `lost_pairs`.
enum {
    OVL_ENGINE_CHANGES = 16
};

/// A closed, unrotated box, unless the frame gives it a shape.
typedef struct ovl_engine_box {
    uint32_t id;  ///< below the set-up's `id_limit`, and free for reuse once removed
    bool resting; ///< never moves, and ignores other resting boxes
    double centre[3], half[3];
} ovl_engine_box;

/// How a shape reads its box's `half`.
typedef enum ovl_engine_shape_kind {
    OVL_ENGINE_BOX = 0,
    OVL_ENGINE_SPHERE,  ///< the radius is x
    OVL_ENGINE_CAPSULE, ///< along local Z; the radius is x, and the half height, caps included, is z
    OVL_ENGINE_MESH     ///< `half` is unused; two-sided triangles, which only rays and walks meet
} ovl_engine_shape_kind;

/// What stands at a box's centre in its place.
typedef struct ovl_engine_shape {
    ovl_engine_shape_kind kind;
    uint32_t actor;            ///< shapes of one actor ignore each other
    uint32_t channel;          ///< below 32
    double rotation[4];        ///< a unit quaternion: x, y, z, w
    const float *points;       ///< a mesh's: x, y, z
    const uint32_t *triangles; ///< three indices into `points` for each
    size_t point_count, triangle_count;
} ovl_engine_shape;

/// A segment. One that starts inside a solid meets it at once.
typedef struct ovl_engine_ray {
    double start[3], goal[3];
} ovl_engine_ray;

/// A frame's walks, in centimetres and seconds, with +Z up. Frame 0 adds a level of resting meshes, whose
/// triangles are anticlockwise from outside, and upright capsules, which are the characters. No other frame
/// adds, moves or removes anything. Channels that meet block each other.
typedef struct ovl_engine_walking {
    double step_height, slope, gravity; ///< of every character; the steepest ground is in degrees
    double seconds;
    const double *velocities; ///< x, y and 0 for each character, whose ids count from 0
    size_t count;             ///< 0 in frame 0
} ovl_engine_walking;

/// What has changed since the last frame. The arrays last until the next.
typedef struct ovl_engine_frame {
    int64_t frame;
    uint32_t id_limit;           ///< of this frame; at most the set-up's
    const uint32_t *removed;     ///< first these go,
    const ovl_engine_box *added; ///< then these come,
    const ovl_engine_box *moved; ///< and these move, turn or change size
    size_t removed_count, added_count, moved_count;

    const ovl_engine_shape *shapes; ///< by id, for every box; only `rotation` changes after it is added
    const uint32_t *meets;      ///< for each channel, a bit for each that it overlaps; symmetric and fixed
    const ovl_engine_ray *rays; ///< to be cast after the step
    size_t ray_count;
    const ovl_engine_walking *walking;
} ovl_engine_frame;

/// How to make an engine.
typedef struct ovl_engine_setup {
    uint32_t id_limit; ///< over the whole input
    uint32_t threads;  ///< the most to use
    uint32_t strategy; ///< an index into the module's `strategies`
    uint32_t features; ///< those that the input needs
} ovl_engine_setup;

/// Two ids, in either order.
typedef struct ovl_engine_pair {
    uint32_t first, second;
} ovl_engine_pair;

/// Some pairs, such as one thread's. Repeats are harmless, and so are pairs that are apart, unless `certain`.
typedef struct ovl_engine_pairs {
    const ovl_engine_pair *pairs;
    size_t count;
    bool certain; ///< the engine has proved that they overlap, so the benchmark need not test them
} ovl_engine_pairs;

/// What a step found. It is zeros beforehand, and its arrays must last until the next step.
typedef struct ovl_engine_found {
    const ovl_engine_pairs *lists;
    size_t list_count;
    uint32_t threads_used; ///< 0 counts as 1
} ovl_engine_found;

/// The nearest thing that a ray meets.
typedef struct ovl_engine_hit {
    uint32_t id;     ///< or OVL_ENGINE_MISS
    double fraction; ///< of the way to the goal
} ovl_engine_hit;

/// An engine. Several may exist at once, but one thread makes all the calls.
typedef struct ovl_engine {
    uint32_t version;   ///< OVL_ENGINE_VERSION
    uint32_t features;  ///< OVL_ENGINE_SHAPES and so on
    uint32_t max_boxes; ///< 0 for no limit

    /// Names of set-ups, which race on each input so that the fastest is timed. The first must never be
    /// very slow. Leave them null if there is only one.
    const char *strategies[OVL_ENGINE_MAX_STRATEGIES];

    /// Returns the engine's state, or null on failure. A later strategy may return null to sit a race out.
    void *(*create)(const ovl_engine_setup *setup);

    /// Applies the frame, and finds at least every overlapping pair in which a box was added or moved.
    /// Returns false on failure, or to give up a race once `seconds_allowed` have passed.
    bool (*step)(void *engine, const ovl_engine_frame *frame, double seconds_allowed,
                 ovl_engine_found *found);

    /// With OVL_ENGINE_RAYS: fills in a hit for each ray, and returns the threads used.
    uint32_t (*cast_rays)(void *engine, const ovl_engine_ray *rays, size_t count, ovl_engine_hit *hits);

    void (*destroy)(void *engine);

    /// With OVL_ENGINE_WALKS: applies the frame, and writes x, y and z of the centre of each character that
    /// walked. Returns the threads used, or 0 on failure.
    uint32_t (*walk)(void *engine, const ovl_engine_frame *frame, double *centres);

    /// With OVL_ENGINE_CHANGES, the benchmark keeps the module's pairs from frame to frame. `step` gives
    /// those that it has gained, and this, after each step, those that it has lost. A removed box's pairs are
    /// lost without being named, and a pair that is both lost and gained is kept. A `certain` pair overlaps
    /// until it is lost; any other is tested again whenever one of its boxes moves.
    void (*lost_pairs)(void *engine, ovl_engine_found *lost);
} ovl_engine;

/// The one function that a module defines. What it returns must stay valid.
#ifdef __cplusplus
extern "C"
#endif
#ifdef __GNUC__
    __attribute__((visibility("default")))
#endif
    const ovl_engine *
    ovl_engine_module(void);

/// More than single precision can lose in a bound whose centre and half extent add up to `reach`.
/// An engine that keeps floats must widen each box by this, or it will miss boxes that only touch.
static inline double ovl_engine_float_slack(double reach)
{
    return reach / (1 << 21) + 1e-36;
}

#endif
