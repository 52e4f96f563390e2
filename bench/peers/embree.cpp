// Embree, for nearest-hit rays at meshes.
//
// Like Overlap's, its rays are watertight, and each mesh is an instance that could be moved or shared.
#include "blocks.hpp"

#include <overlap/engine_module.h>

#include <embree3/rtcore.h>

#include <cstring>
#include <string>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace
{

// The second also splits triangles, and the third has smaller leaves.
enum strategy : uint32_t {
    medium_quality,
    high_quality,
    compact
};

// Embree's manual asks for subnormal numbers to be flushed.
struct flushing {
#ifdef __SSE2__
    unsigned before = _mm_getcsr();

    flushing()
    {
        _mm_setcsr(before | 0x8040);
    }

    flushing(const flushing &) = delete;
    flushing &operator=(const flushing &) = delete;

    ~flushing()
    {
        _mm_setcsr(before);
    }
#endif
};

struct embree_peer {
    ovl_engine_setup setup;
    RTCDevice device;
    RTCScene world;

    embree_peer(const ovl_engine_setup &given, RTCDevice made)
        : setup(given), device(made), world(make_scene())
    {
    }

    embree_peer(const embree_peer &) = delete;
    embree_peer &operator=(const embree_peer &) = delete;

    ~embree_peer()
    {
        rtcReleaseScene(world);
        rtcReleaseDevice(device);
    }

    RTCScene make_scene() const
    {
        RTCScene scene = rtcNewScene(device);
        int flags = RTC_SCENE_FLAG_ROBUST | (setup.strategy == compact ? RTC_SCENE_FLAG_COMPACT : 0);
        rtcSetSceneFlags(scene, static_cast<RTCSceneFlags>(flags));
        rtcSetSceneBuildQuality(scene, setup.strategy == high_quality ? RTC_BUILD_QUALITY_HIGH
                                                                      : RTC_BUILD_QUALITY_MEDIUM);
        return scene;
    }

    RTCScene make_mesh(const ovl_engine_shape &shape) const
    {
        RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        const size_t stride = 3 * sizeof(float);
        void *points = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, stride,
                                               shape.point_count);
        void *triangles = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, stride,
                                                  shape.triangle_count);
        if (points != nullptr && triangles != nullptr) {
            std::memcpy(points, shape.points, shape.point_count * stride);
            std::memcpy(triangles, shape.triangles, shape.triangle_count * stride);
        }
        rtcCommitGeometry(mesh);
        RTCScene scene = make_scene();
        rtcAttachGeometry(scene, mesh);
        rtcReleaseGeometry(mesh);
        rtcCommitScene(scene);
        return scene;
    }

    void add(const ovl_engine_box &box, const ovl_engine_shape &shape) const
    {
        const auto [x, y, z, w] = shape.rotation;
        const double rows[3][4] = {
            {1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), box.centre[0]},
            {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), box.centre[1]},
            {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), box.centre[2]}};
        float placement[12];
        for (size_t i = 0; i < 12; i++)
            placement[i] = static_cast<float>(rows[i / 4][i % 4]);
        RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
        RTCScene mesh = make_mesh(shape);
        rtcSetGeometryInstancedScene(instance, mesh);
        rtcReleaseScene(mesh);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, placement);
        rtcCommitGeometry(instance);
        rtcAttachGeometryByID(world, instance, box.id);
        rtcReleaseGeometry(instance);
    }

    ovl_engine_hit cast(const ovl_engine_ray &given) const
    {
        RTCRayHit query;
        RTCRay &ray = query.ray;
        ray.org_x = static_cast<float>(given.start[0]);
        ray.org_y = static_cast<float>(given.start[1]);
        ray.org_z = static_cast<float>(given.start[2]);
        ray.dir_x = static_cast<float>(given.goal[0] - given.start[0]);
        ray.dir_y = static_cast<float>(given.goal[1] - given.start[1]);
        ray.dir_z = static_cast<float>(given.goal[2] - given.start[2]);
        ray.tnear = ray.time = 0;
        ray.tfar = 1;
        ray.mask = UINT32_MAX;
        ray.id = ray.flags = 0;
        query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(world, &context, &query);
        return {query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? OVL_ENGINE_MISS : query.hit.instID[0],
                ray.tfar};
    }
};

void *create(const ovl_engine_setup *setup)
{
    RTCDevice device = rtcNewDevice(("threads=" + std::to_string(setup->threads)).c_str());
    return device != nullptr ? new embree_peer(*setup, device) : nullptr;
}

bool step(void *opaque, const ovl_engine_frame *frame, double /*seconds_allowed*/,
          ovl_engine_found * /*found*/)
{
    auto *peer = static_cast<embree_peer *>(opaque);
    for (size_t i = 0; i < frame->removed_count; i++)
        rtcDetachGeometry(peer->world, frame->removed[i]);
    for (size_t i = 0; i < frame->added_count; i++)
        peer->add(frame->added[i], frame->shapes[frame->added[i].id]);
    if (frame->frame == 0 || frame->removed_count + frame->added_count > 0)
        rtcCommitScene(peer->world);
    return rtcGetDeviceError(peer->device) == RTC_ERROR_NONE;
}

uint32_t cast_rays(void *opaque, const ovl_engine_ray *rays, size_t count, ovl_engine_hit *hits)
{
    const auto *peer = static_cast<embree_peer *>(opaque);
    block_queue blocks{count};
    return in_parallel(peer->setup.threads, count, [&](uint32_t) {
        [[maybe_unused]] const flushing mode{};
        for (size_t first = 0, length = 0; blocks.take(first, length);)
            for (size_t i = first; i < first + length; i++)
                hits[i] = peer->cast(rays[i]);
    });
}

void destroy(void *peer)
{
    delete static_cast<embree_peer *>(peer);
}

} // namespace

const ovl_engine *ovl_engine_module(void)
{
    static const ovl_engine module = {OVL_ENGINE_VERSION,
                                      OVL_ENGINE_SHAPES | OVL_ENGINE_RAYS | OVL_ENGINE_ONLY_MESHES,
                                      0,
                                      {"medium-quality", "high-quality", "compact"},
                                      create,
                                      step,
                                      cast_rays,
                                      destroy,
                                      nullptr,
                                      nullptr};
    return &module;
}
