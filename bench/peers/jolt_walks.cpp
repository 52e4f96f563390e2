// Jolt's CharacterVirtual, in the metres and the +Y up that its tolerances and its capsules are made for.
#include "bench/peers/jolt_engine.hpp"
#include "bench/peers/jolt_shapes.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace
{

constexpr double metres_a_centimetre = 0.01;
constexpr JPH::uint scratch_bytes = 1 << 20;
constexpr uint32_t channel_count = 32;
constexpr int64_t frames_a_rebuild = 4;

float to_metres(double centimetres)
{
    return static_cast<float>(centimetres * metres_a_centimetre);
}

template <typename number> JPH::Vec3 to_jolt(const number *vector)
{
    return {to_metres(vector[0]), to_metres(vector[2]), -to_metres(vector[1])};
}

void from_jolt(JPH::Vec3 vector, double *numbers)
{
    numbers[0] = vector.GetX() / metres_a_centimetre;
    numbers[1] = -vector.GetZ() / metres_a_centimetre;
    numbers[2] = vector.GetY() / metres_a_centimetre;
}

// An object layer is a channel, plus the count of channels for a character. The level has one tree, and the
// characters' inner bodies have the other.
struct two_trees final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override
    {
        return 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override
    {
        return JPH::BroadPhaseLayer(layer >= channel_count);
    }
};

struct channel_filter final : JPH::ObjectLayerFilter {
    uint32_t blockers;

    explicit channel_filter(uint32_t blockers) : blockers(blockers)
    {
    }

    bool ShouldCollide(JPH::ObjectLayer layer) const override
    {
        return blockers >> (layer % channel_count) & 1;
    }
};

struct walker {
    JPH::Ref<JPH::CharacterVirtual> character;
    uint32_t blockers; // a bit for each channel
};

struct jolt_walkers final : jolt_engine {
    uint32_t threads;
    two_trees trees;
    JPH::ObjectVsBroadPhaseLayerFilter any_tree;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::PhysicsSystem system;
    JPH::JobSystemSingleThreaded jobs{1};
    std::deque<JPH::TempAllocatorImpl> scratch; // one for each thread
    std::map<std::pair<double, double>, JPH::Ref<JPH::Shape>> capsules;
    std::vector<walker> walkers; // by id
    bool has_inner_bodies = false;

    explicit jolt_walkers(const ovl_engine_setup &setup) : threads(setup.threads), walkers(setup.id_limit)
    {
        // Nothing is simulated, so there need be next to no room for pairs and contacts.
        system.Init(std::max(setup.id_limit, 1024U), 0, 4, 4, trees, any_tree, any_pair);
        while (scratch.size() < threads)
            scratch.emplace_back(scratch_bytes);
    }

    bool add_level(const ovl_engine_box &box, const ovl_engine_shape &shape)
    {
        JPH::MeshShapeSettings mesh = mesh_settings(shape, [](const float *point) {
            JPH::Float3 placed;
            to_jolt(point).StoreFloat3(&placed);
            return placed;
        });
        mesh.mMaxTrianglesPerLeaf = 4; // the fastest that Jolt advises
        JPH::Shape::ShapeResult made = mesh.Create();
        if (made.HasError())
            return false;
        const double *turn = shape.rotation;
        JPH::Quat rotation(static_cast<float>(turn[0]), static_cast<float>(turn[2]),
                           static_cast<float>(-turn[1]), static_cast<float>(turn[3]));
        JPH::BodyCreationSettings settings(made.Get(), to_jolt(box.centre), rotation,
                                           JPH::EMotionType::Static,
                                           static_cast<JPH::ObjectLayer>(shape.channel));
        return !system.GetBodyInterface()
                    .CreateAndAddBody(settings, JPH::EActivation::DontActivate)
                    .IsInvalid();
    }

    // Only a character that blocks others pays for an inner body, which is how they find it.
    void add_character(const ovl_engine_box &box, const ovl_engine_frame &frame, uint32_t character_channels)
    {
        const ovl_engine_shape &shape = frame.shapes[box.id];
        const double half[] = {box.half[0] * metres_a_centimetre, 0, box.half[2] * metres_a_centimetre};
        JPH::Ref<JPH::Shape> &capsule = capsules[{half[0], half[2]}];
        if (!capsule)
            capsule = make_primitive(shape, half);

        JPH::CharacterVirtualSettings settings;
        settings.mShape = capsule;
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(static_cast<float>(frame.walking->slope));
        // It stands only on what touches its lower cap.
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), static_cast<float>(half[2] - half[0]));
        // Both save time. Nothing is behind a face, and looking half as far ahead gives much the same paths.
        settings.mBackFaceMode = JPH::EBackFaceMode::IgnoreBackFaces;
        settings.mPredictiveContactDistance = 0.05F;
        uint32_t blockers = frame.meets[shape.channel];
        if (blockers & character_channels) {
            settings.mInnerBodyShape = capsule;
            settings.mInnerBodyLayer = static_cast<JPH::ObjectLayer>(channel_count + shape.channel);
            has_inner_bodies = true;
        }
        // Jolt holds the shape this far above the character's position.
        JPH::Vec3 padding(0, settings.mCharacterPadding, 0);
        walkers[box.id] = {new JPH::CharacterVirtual(&settings, to_jolt(box.centre) - padding,
                                                     JPH::Quat::sIdentity(), &system),
                           blockers};
    }

    bool build(const ovl_engine_frame &frame)
    {
        const ovl_engine_box *end = frame.added + frame.added_count;
        uint32_t character_channels = 0;
        for (const ovl_engine_box *box = frame.added; box < end; box++)
            character_channels |= box->resting ? 0 : 1U << frame.shapes[box->id].channel;
        for (const ovl_engine_box *box = frame.added; box < end; box++) {
            if (!box->resting)
                add_character(*box, frame, character_channels);
            else if (!add_level(*box, frame.shapes[box->id]))
                return false;
        }
        system.OptimizeBroadPhase();
        return true;
    }

    // The velocity is set as ExtendedUpdate's own comment says.
    void walk_one(const ovl_engine_walking &walking,
                  const JPH::CharacterVirtual::ExtendedUpdateSettings &stairs, size_t id,
                  JPH::TempAllocator &allocator)
    {
        JPH::CharacterVirtual &character = *walkers[id].character;
        auto seconds = static_cast<float>(walking.seconds);
        JPH::Vec3 gravity(0, -to_metres(walking.gravity), 0);
        JPH::Vec3 velocity = to_jolt(&walking.velocities[3 * id]) + seconds * gravity;
        if (character.GetGroundState() != JPH::CharacterBase::EGroundState::OnGround)
            velocity += JPH::Vec3(0, character.GetLinearVelocity().GetY(), 0);
        character.SetLinearVelocity(velocity);
        character.ExtendedUpdate(seconds, gravity, stairs, {}, channel_filter(walkers[id].blockers), {}, {},
                                 allocator);
    }

    uint32_t walk(const ovl_engine_frame &frame, double *centres)
    {
        if (frame.added_count > 0 && !build(frame))
            return 0;
        // An update of no time does nothing but rebuild the tree that the inner bodies have stretched.
        if (has_inner_bodies && frame.frame % frames_a_rebuild == 0)
            system.Update(0, 1, &scratch.front(), &jobs);

        const ovl_engine_walking &walking = *frame.walking;
        JPH::CharacterVirtual::ExtendedUpdateSettings stairs;
        stairs.mWalkStairsStepUp = JPH::Vec3(0, to_metres(walking.step_height), 0);
        stairs.mStickToFloorStepDown = -stairs.mWalkStairsStepUp;
        block_queue blocks{walking.count};
        return in_parallel(threads, blocks.count, [&](uint32_t thread) {
            for (size_t first = 0, length = 0; blocks.take(first, length);) {
                for (size_t id = first; id < first + length; id++) {
                    walk_one(walking, stairs, id, scratch[thread]);
                    from_jolt(walkers[id].character->GetCenterOfMassPosition(), &centres[3 * id]);
                }
            }
        });
    }
};

// This fills in the tables by which Jolt's queries choose a test for two shapes.
void register_shapes()
{
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
}

} // namespace

jolt_engine *create_walkers(const ovl_engine_setup &setup)
{
    static std::once_flag registered;
    std::call_once(registered, register_shapes);
    return setup.strategy == 0 ? new jolt_walkers(setup) : nullptr;
}

uint32_t walk_characters(void *engine, const ovl_engine_frame *frame, double *centres)
{
    return engine_as<jolt_walkers>(engine).walk(*frame, centres);
}
