// An engine module's shapes as Jolt's, and Jolt's narrow phase on them.
#pragma once

#include <overlap/engine_module.h>

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

inline JPH::Vec3 to_floats(const double *vector, double added = 0)
{
    return {static_cast<float>(vector[0] + added), static_cast<float>(vector[1] + added),
            static_cast<float>(vector[2] + added)};
}

// Jolt's capsules lie along Y, so each gets a quarter turn that takes Y to Z.
inline JPH::Quat rotation_of(const ovl_engine_shape &shape)
{
    const float root_half = 0.70710678F;
    JPH::Quat turn(JPH::Vec4(to_floats(shape.rotation), static_cast<float>(shape.rotation[3])));
    return shape.kind == OVL_ENGINE_CAPSULE ? turn * JPH::Quat(root_half, 0, 0, root_half) : turn;
}

// `place` turns each of the mesh's points into Jolt's.
template <typename function>
JPH::MeshShapeSettings mesh_settings(const ovl_engine_shape &shape, const function &place)
{
    JPH::VertexList points;
    JPH::IndexedTriangleList triangles;
    points.reserve(shape.point_count);
    triangles.reserve(shape.triangle_count);
    for (const float *point = shape.points; points.size() < shape.point_count; point += 3)
        points.push_back(place(point));
    for (const uint32_t *corners = shape.triangles; triangles.size() < shape.triangle_count; corners += 3)
        triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    return {std::move(points), std::move(triangles)};
}

inline JPH::Ref<JPH::Shape> make_mesh(const ovl_engine_shape &shape)
{
    JPH::MeshShapeSettings settings =
        mesh_settings(shape, [](const float *point) { return JPH::Float3(point[0], point[1], point[2]); });
    settings.mActiveEdgeCosThresholdAngle = -1; // rays have no use for the search for active edges
    return settings.Create().Get();
}

inline JPH::Ref<JPH::Shape> make_primitive(const ovl_engine_shape &shape, const double *half)
{
    JPH::Vec3 size = to_floats(half);
    if (shape.kind == OVL_ENGINE_BOX)
        return new JPH::BoxShape(size, 0);
    if (shape.kind == OVL_ENGINE_CAPSULE && size.GetZ() > size.GetX())
        return new JPH::CapsuleShape(size.GetZ() - size.GetX(), size.GetX());
    return new JPH::SphereShape(size.GetX());
}

enum class contact {
    apart,
    too_close_to_call,
    overlapping
};

// The first stage of Jolt's convex test: GJK between the cores, which are points, segments or boxes.
// Its sensors would go on to find the depth and a manifold, which overlap events do not need.
inline contact test_pair(const JPH::Body &first, const JPH::Body &second, float slack)
{
    JPH::ConvexShape::SupportBuffer buffers[2];
    auto core = [&](const JPH::Body &body, int side) {
        return static_cast<const JPH::ConvexShape *>(body.GetShape())
            ->GetSupportFunction(JPH::ConvexShape::ESupportMode::ExcludeConvexRadius, buffers[side],
                                 JPH::Vec3::sOne());
    };
    const JPH::ConvexShape::Support *near = core(first, 0);
    const JPH::ConvexShape::Support *far = core(second, 1);
    JPH::Quat to_local = first.GetRotation().Conjugated();
    JPH::Vec3 axis = to_local * (second.GetCenterOfMassPosition() - first.GetCenterOfMassPosition());
    JPH::TransformedConvexObject placed(
        JPH::Mat44::sRotationTranslation(to_local * second.GetRotation(), axis), *far);
    axis = axis.IsNearZero() ? JPH::Vec3::sAxisX() : -axis;

    float radii = near->GetConvexRadius() + far->GetConvexRadius();
    float most = JPH::Square(radii + slack);
    JPH::Vec3 on_near, on_far;
    float squared =
        JPH::GJKClosestPoint().GetClosestPoints(*near, placed, 1e-4F, most, axis, on_near, on_far);
    if (squared > most)
        return contact::apart;
    return radii > slack && squared < JPH::Square(radii - slack) ? contact::overlapping
                                                                 : contact::too_close_to_call;
}
