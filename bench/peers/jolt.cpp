// Jolt's quad tree, driven as its own physics step drives it but with no solver. Resting bodies have a
// tree of their own, and a body that did not move sleeps, so it is not queried. Unrotated boxes need no
// narrow phase; other shapes get Jolt's.
#include "bench/peers/jolt_engine.hpp"
#include "bench/peers/jolt_shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/RegisterTypes.h>

#include <atomic>
#include <chrono>
#include <map>
#include <vector>

namespace
{

using JPH::BodyID;
using steady_clock = std::chrono::steady_clock;

// Bits of a strategy.
constexpr uint32_t rebuild_while_querying = 1;
constexpr uint32_t tree_per_channel = 2;

// An object layer is a channel, plus this if the body rests.
constexpr JPH::ObjectLayer resting_layers = 32;

// Which tree each object layer is in, and what it meets. Trees are handed out as layers first appear.
struct layer_table final : JPH::BroadPhaseLayerInterface {
    static constexpr uint8_t most_trees = 8;
    bool by_channel;
    uint8_t moving_trees = 0;
    uint8_t tree_of[2 * resting_layers] = {};
    uint32_t channels_in_tree[most_trees] = {};
    uint32_t meets[resting_layers] = {1};

    explicit layer_table(bool by_channel) : by_channel(by_channel)
    {
    }

    JPH::ObjectLayer add(uint32_t channel, bool resting)
    {
        auto layer = static_cast<JPH::ObjectLayer>(channel + (resting ? resting_layers : 0));
        if (!resting && tree_of[layer] == 0)
            tree_of[layer] = static_cast<uint8_t>(1 + moving_trees++ % (GetNumBroadPhaseLayers() - 1));
        channels_in_tree[tree_of[layer]] |= 1U << channel;
        return layer;
    }

    JPH::uint GetNumBroadPhaseLayers() const override
    {
        return by_channel ? most_trees : 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override
    {
        return JPH::BroadPhaseLayer(tree_of[layer]);
    }
};

struct layer_filter final : JPH::ObjectVsBroadPhaseLayerFilter, JPH::ObjectLayerPairFilter {
    const layer_table &table;

    explicit layer_filter(const layer_table &table) : table(table)
    {
    }

    bool ShouldCollide(JPH::ObjectLayer moving, JPH::BroadPhaseLayer tree) const override
    {
        return table.meets[moving] & table.channels_in_tree[tree.GetValue()];
    }

    bool ShouldCollide(JPH::ObjectLayer moving, JPH::ObjectLayer other) const override
    {
        return table.meets[moving] >> (other % resting_layers) & 1;
    }
};

// One thread's pairs. Those that floats cannot decide are left to the benchmark's exact test.
struct alignas(JPH_CACHE_LINE_SIZE) pair_collector final : JPH::BodyPairCollector {
    const JPH::BodyManager *shaped_bodies = nullptr; // null for unrotated boxes
    float slack = 0;
    std::vector<ovl_engine_pair> certain, doubtful;

    contact test(const JPH::BodyPair &pair) const
    {
        const JPH::Body &first = shaped_bodies->GetBody(pair.mBodyA);
        const JPH::Body &second = shaped_bodies->GetBody(pair.mBodyB);
        return first.GetUserData() == second.GetUserData() ? contact::apart : test_pair(first, second, slack);
    }

    void AddHit(const JPH::BodyPair &pair) override
    {
        contact found = shaped_bodies ? test(pair) : contact::too_close_to_call;
        if (found != contact::apart)
            (found == contact::overlapping ? certain : doubtful)
                .push_back({pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex()});
    }
};

// What NarrowPhaseQuery::CastRay does, without its body locks and filters.
struct nearest_collector final : JPH::RayCastBodyCollector {
    const JPH::BodyManager &bodies;
    JPH::RayCast ray;
    JPH::RayCastResult hit;

    nearest_collector(const JPH::BodyManager &bodies, const ovl_engine_ray &given)
        : bodies(bodies), ray(to_floats(given.start), to_floats(given.goal) - to_floats(given.start))
    {
        UpdateEarlyOutFraction(hit.mFraction);
    }

    void AddHit(const JPH::BroadPhaseCastResult &candidate) override
    {
        const JPH::Body &body = bodies.GetBody(candidate.mBodyID);
        // From far away, floats would blur a round shape, so the ray starts again at the body's bounds.
        float skipped = std::max(candidate.mFraction, 0.0F);
        JPH::RayCast rest(ray.GetPointOnRay(skipped), ray.mDirection);
        JPH::RayCastResult closer;
        closer.mFraction = hit.mFraction - skipped;
        if (body.GetShape()->CastRay(rest.Transformed(body.GetInverseCenterOfMassTransform()), {}, closer)) {
            hit.mBodyID = candidate.mBodyID;
            hit.mFraction = skipped + closer.mFraction;
            UpdateEarlyOutFraction(hit.mFraction);
        }
    }
};

// Jolt works out bounds in floats, so an unrotated box's shape is larger than the box by what that can lose
// anywhere within `reach` of the origin.
struct box_record {
    double half[3], reach;
};

double reach_of(const ovl_engine_box &box)
{
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = std::max(reach, std::abs(box.centre[axis]) + box.half[axis]);
    return reach;
}

struct jolt_peer final : jolt_engine {
    ovl_engine_setup setup;
    layer_table layers;
    JPH::BodyManager bodies;
    JPH::BroadPhaseQuadTree tree;
    std::vector<box_record> records;
    std::vector<uint32_t> woken_in; // the latest step in which each box had to be queried
    std::vector<BodyID> batch, awake;
    std::vector<pair_collector> collectors;
    std::vector<ovl_engine_pairs> lists;
    std::map<std::tuple<int, double, double, double>, JPH::Ref<JPH::Shape>> shared_shapes;
    uint32_t steps = 0;

    explicit jolt_peer(const ovl_engine_setup &given)
        : setup(given), layers(given.strategy & tree_per_channel), records(given.id_limit),
          woken_in(given.id_limit), collectors(given.threads)
    {
        // The tree sizes its pool of nodes by this, and in a tiny world would run out.
        bodies.Init(std::max(given.id_limit, 1024U), 0, layers);
        tree.Init(&bodies, layers);
    }

    JPH::Ref<JPH::Shape> make_box(const ovl_engine_box &box)
    {
        box_record &record = records[box.id];
        record = {{box.half[0], box.half[1], box.half[2]}, 4 * reach_of(box)};
        return new JPH::BoxShape(to_floats(box.half, ovl_engine_float_slack(record.reach)), 0);
    }

    // Bodies of one size share a shape, as a game's would.
    JPH::Ref<JPH::Shape> shape_for(const ovl_engine_box &box, const ovl_engine_shape &shape)
    {
        if (shape.kind == OVL_ENGINE_MESH)
            return make_mesh(shape);
        JPH::Ref<JPH::Shape> &shared = shared_shapes[{shape.kind, box.half[0], box.half[1], box.half[2]}];
        if (!shared)
            shared = make_primitive(shape, box.half);
        return shared;
    }

    void remove(const ovl_engine_frame &frame)
    {
        batch.clear();
        for (size_t i = 0; i < frame.removed_count; i++)
            batch.emplace_back(frame.removed[i]);
        int count = static_cast<int>(batch.size());
        bodies.DeactivateBodies(batch.data(), count);
        tree.RemoveBodies(batch.data(), count);
        bodies.DestroyBodies(batch.data(), count);
    }

    void add(const ovl_engine_frame &frame)
    {
        batch.clear();
        for (size_t i = 0; i < frame.added_count; i++) {
            const ovl_engine_box &box = frame.added[i];
            const ovl_engine_shape *shape = frame.shapes ? &frame.shapes[box.id] : nullptr;
            JPH::BodyCreationSettings settings(
                shape ? shape_for(box, *shape) : make_box(box), to_floats(box.centre),
                shape ? rotation_of(*shape) : JPH::Quat::sIdentity(),
                box.resting ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
                layers.add(shape ? shape->channel : 0, box.resting));
            settings.mUserData = shape ? shape->actor : 0;
            settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
            settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
            batch.emplace_back(box.id);
            bodies.AddBodyWithCustomID(bodies.AllocateBody(settings), batch.back());
        }
        if (frame.meets)
            std::copy_n(frame.meets, resting_layers, layers.meets);
        int count = static_cast<int>(batch.size());
        tree.AddBodiesFinalize(batch.data(), count, tree.AddBodiesPrepare(batch.data(), count));
    }

    void move_block(const ovl_engine_box *boxes, size_t count, const ovl_engine_shape *shapes)
    {
        BodyID ids[block_size];
        for (size_t i = 0; i < count; i++) {
            const ovl_engine_box &box = boxes[i];
            const box_record &record = records[box.id];
            ids[i] = BodyID(box.id);
            JPH::Body &body = bodies.GetBody(ids[i]);
            if (!shapes && (reach_of(box) > record.reach || !std::equal(box.half, box.half + 3, record.half)))
                body.SetShapeInternal(make_box(box), false);
            body.SetPositionAndRotationInternal(
                to_floats(box.centre), shapes ? rotation_of(shapes[box.id]) : JPH::Quat::sIdentity(), false);
        }
        tree.NotifyBodiesAABBChanged(ids, static_cast<int>(count), false);
    }

    void move(const ovl_engine_frame &frame)
    {
        block_queue blocks{frame.moved_count};
        in_parallel(setup.threads, blocks.count, [&](uint32_t) {
            for (size_t first = 0, length = 0; blocks.take(first, length);)
                move_block(frame.moved + first, length, frame.shapes);
        });
    }

    void wake(uint32_t id)
    {
        if (woken_in[id] != steps)
            awake.emplace_back(id);
        woken_in[id] = steps;
    }

    void choose_awake(const ovl_engine_frame &frame)
    {
        awake.clear();
        bool added_resting = false;
        for (size_t i = 0; i < frame.added_count; i++) {
            added_resting |= frame.added[i].resting;
            if (!frame.added[i].resting)
                wake(frame.added[i].id);
        }
        for (size_t i = 0; i < frame.moved_count; i++)
            wake(frame.moved[i].id);
        // Only a query from the other side can find a resting box.
        if (added_resting)
            for (const JPH::Body *body : bodies.GetBodies())
                if (JPH::BodyManager::sIsValidBodyPointer(body) && !body->IsStatic())
                    wake(body->GetID().GetIndex());
    }

    void activate_only_awake()
    {
        const BodyID *active = bodies.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
        uint32_t active_count = bodies.GetNumActiveBodies(JPH::EBodyType::RigidBody);
        batch.clear();
        for (uint32_t i = 0; i < active_count; i++)
            if (woken_in[active[i].GetIndex()] != steps)
                batch.push_back(active[i]);
        bodies.DeactivateBodies(batch.data(), static_cast<int>(batch.size()));
        if (active_count - batch.size() < awake.size())
            bodies.ActivateBodies(awake.data(), static_cast<int>(awake.size()));
    }

    // What floats can lose in the distance between two shapes, anywhere among the bodies.
    float shape_slack() const
    {
        JPH::AABox all = tree.GetBounds();
        float reach = JPH::Vec3::sMax(all.mMin.Abs(), all.mMax.Abs()).ReduceMax();
        return all.IsValid() ? static_cast<float>(ovl_engine_float_slack(reach)) + 0.01F : 0;
    }

    // Querying the stretched old tree while one thread builds the new one wins unless boxes jump far.
    bool rebuild_and_query(double seconds_allowed, ovl_engine_found &found)
    {
        auto start = steady_clock::now();
        bool at_once = setup.strategy & rebuild_while_querying;
        JPH::BroadPhase::UpdateState update{};
        if (!at_once)
            tree.UpdateFinalize(tree.UpdatePrepare());

        block_queue blocks{awake.size()};
        std::atomic<bool> late{false};
        const layer_filter filter(layers);
        bool shaped = setup.features & OVL_ENGINE_SHAPES;
        float slack = shaped ? shape_slack() : 0;
        found.threads_used = in_parallel(setup.threads, blocks.count, [&](uint32_t thread) {
            if (at_once && thread == 0)
                update = tree.UpdatePrepare();
            pair_collector &collector = collectors[thread];
            collector.shaped_bodies = shaped ? &bodies : nullptr;
            collector.slack = slack;
            collector.certain.clear();
            collector.doubtful.clear();
            for (size_t first = 0, length = 0; !late && blocks.take(first, length);) {
                tree.FindCollidingPairs(awake.data() + first, static_cast<int>(length), slack, filter, filter,
                                        collector);
                if (std::chrono::duration<double>(steady_clock::now() - start).count() > seconds_allowed)
                    late = true;
            }
        });
        if (at_once)
            tree.UpdateFinalize(update);

        lists.clear();
        for (uint32_t thread = 0; thread < found.threads_used; thread++) {
            const pair_collector &collector = collectors[thread];
            lists.push_back({collector.certain.data(), collector.certain.size(), true});
            lists.push_back({collector.doubtful.data(), collector.doubtful.size(), false});
        }
        found.lists = lists.data();
        found.list_count = lists.size();
        return !late;
    }

    bool step(const ovl_engine_frame &frame, double seconds_allowed, ovl_engine_found &found)
    {
        if (frame.removed_count > 0)
            remove(frame);
        if (frame.added_count > 0)
            add(frame);
        if (steps++ == 0)
            tree.Optimize();
        choose_awake(frame);
        activate_only_awake();

        tree.FrameSync();
        tree.LockModifications();
        move(frame);
        bool finished = rebuild_and_query(seconds_allowed, found);
        tree.UnlockModifications();
        return finished;
    }

    uint32_t cast_rays(const ovl_engine_ray *rays, size_t count, ovl_engine_hit *hits)
    {
        block_queue blocks{count};
        return in_parallel(setup.threads, count, [&](uint32_t) {
            for (size_t first = 0, length = 0; blocks.take(first, length);) {
                for (size_t i = first; i < first + length; i++) {
                    nearest_collector nearest(bodies, rays[i]);
                    tree.CastRay(nearest.ray, nearest, {}, {});
                    BodyID met = nearest.hit.mBodyID;
                    hits[i] = {met.IsInvalid() ? OVL_ENGINE_MISS : met.GetIndex(), nearest.hit.mFraction};
                }
            }
        });
    }
};

void *create(const ovl_engine_setup *setup)
{
    JPH::RegisterDefaultAllocator();
    if (!JPH::VerifyJoltVersionID())
        return nullptr;
    return setup->features & OVL_ENGINE_WALKS ? create_walkers(*setup) : new jolt_peer(*setup);
}

bool step(void *peer, const ovl_engine_frame *frame, double seconds_allowed, ovl_engine_found *found)
{
    return engine_as<jolt_peer>(peer).step(*frame, seconds_allowed, *found);
}

uint32_t cast_rays(void *peer, const ovl_engine_ray *rays, size_t count, ovl_engine_hit *hits)
{
    return engine_as<jolt_peer>(peer).cast_rays(rays, count, hits);
}

void destroy(void *peer)
{
    delete static_cast<jolt_engine *>(peer);
}

} // namespace

const ovl_engine *ovl_engine_module(void)
{
    static const ovl_engine module = {
        OVL_ENGINE_VERSION,
        OVL_ENGINE_SHAPES | OVL_ENGINE_RAYS | OVL_ENGINE_WALKS,
        BodyID::cMaxBodyIndex,
        {"rebuild-first", "rebuild-during", "channels-first", "channels-during"},
        create,
        step,
        cast_rays,
        destroy,
        walk_characters,
        nullptr};
    return &module;
}
