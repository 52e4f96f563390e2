// Jolt's quad tree, driven as its own physics step drives it but with no narrow phase or solver.
// Resting boxes have a tree of their own, and a box that did not move sleeps, so it is not queried.
#include "bench/peers/peer_module.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

#include <atomic>
#include <chrono>
#include <vector>

namespace
{

using JPH::BodyID;
using steady_clock = std::chrono::steady_clock;

constexpr JPH::ObjectLayer resting_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;
constexpr uint32_t rebuild_while_querying = 1;
constexpr size_t block_size = 256;

struct two_layers final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override
    {
        return 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override
    {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
    }
};

struct alignas(JPH_CACHE_LINE_SIZE) pair_collector final : JPH::BodyPairCollector {
    std::vector<uint64_t> pairs;

    void AddHit(const JPH::BodyPair &pair) override
    {
        pairs.push_back(pair_key(pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex()));
    }
};

// Jolt works out bounds in floats, so a body's shape is larger than its box by what that can lose
// anywhere within `reach` of the origin.
struct box_record {
    double half[3], reach;
};

double reach_of(const flat_box &box)
{
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = std::max(reach, std::abs(box.centre[axis]) + box.half[axis]);
    return reach;
}

JPH::Vec3 to_floats(const double *vector, double added)
{
    return {static_cast<float>(vector[0] + added), static_cast<float>(vector[1] + added),
            static_cast<float>(vector[2] + added)};
}

// Hands out blocks of a range to whichever thread asks next.
struct block_queue {
    size_t count;
    std::atomic<size_t> next{0};

    bool take(size_t &first, size_t &length)
    {
        first = next.fetch_add(block_size, std::memory_order_relaxed);
        length = first < count ? std::min(block_size, count - first) : 0;
        return length > 0;
    }
};

struct jolt_peer {
    peer_setup setup;
    two_layers layers;
    JPH::BodyManager bodies;
    JPH::BroadPhaseQuadTree tree;
    std::vector<box_record> records;
    std::vector<uint32_t> woken_in; // the latest step in which each box had to be queried
    std::vector<BodyID> batch, awake;
    std::vector<pair_collector> collectors;
    std::vector<pair_list> lists;
    uint32_t steps = 0;

    explicit jolt_peer(const peer_setup &given)
        : setup(given), records(given.id_limit), woken_in(given.id_limit), collectors(given.threads)
    {
        // The tree sizes its pool of nodes by this, and in a tiny world would run out.
        bodies.Init(std::max(given.id_limit, 1024U), 0, layers);
        tree.Init(&bodies, layers);
    }

    // Calls `work(thread)` on each thread of a team that suits `count` items, and returns its size.
    template <typename function> uint32_t in_parallel(size_t count, const function &work)
    {
        [[maybe_unused]] int wanted =
            static_cast<int>(std::min<size_t>(setup.threads, count / block_size + 1));
        std::atomic<uint32_t> joined{0};
#ifdef _OPENMP
#pragma omp parallel num_threads(wanted) if (wanted > 1)
#endif
        work(joined++);
        return joined;
    }

    JPH::Ref<JPH::Shape> make_shape(const flat_box &box)
    {
        box_record &record = records[box.id];
        record = {{box.half[0], box.half[1], box.half[2]}, 4 * reach_of(box)};
        return new JPH::BoxShape(to_floats(box.half, float_slack(record.reach)), 0);
    }

    void remove(const flat_frame &frame)
    {
        batch.clear();
        for (size_t i = 0; i < frame.removed_count; i++)
            batch.emplace_back(frame.removed[i]);
        int count = static_cast<int>(batch.size());
        bodies.DeactivateBodies(batch.data(), count);
        tree.RemoveBodies(batch.data(), count);
        bodies.DestroyBodies(batch.data(), count);
    }

    void add(const flat_frame &frame)
    {
        batch.clear();
        for (size_t i = 0; i < frame.added_count; i++) {
            const flat_box &box = frame.added[i];
            JPH::BodyCreationSettings settings(
                make_shape(box), to_floats(box.centre, 0), JPH::Quat::sIdentity(),
                box.resting ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
                box.resting ? resting_layer : moving_layer);
            settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
            settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
            batch.emplace_back(box.id);
            bodies.AddBodyWithCustomID(bodies.AllocateBody(settings), batch.back());
        }
        int count = static_cast<int>(batch.size());
        tree.AddBodiesFinalize(batch.data(), count, tree.AddBodiesPrepare(batch.data(), count));
    }

    void move_block(const flat_box *boxes, size_t count)
    {
        BodyID ids[block_size];
        for (size_t i = 0; i < count; i++) {
            const flat_box &box = boxes[i];
            const box_record &record = records[box.id];
            ids[i] = BodyID(box.id);
            JPH::Body &body = bodies.GetBody(ids[i]);
            if (reach_of(box) > record.reach || !std::equal(box.half, box.half + 3, record.half))
                body.SetShapeInternal(make_shape(box), false);
            body.SetPositionAndRotationInternal(to_floats(box.centre, 0), JPH::Quat::sIdentity(), false);
        }
        tree.NotifyBodiesAABBChanged(ids, static_cast<int>(count), false);
    }

    void move(const flat_frame &frame)
    {
        block_queue blocks{frame.moved_count};
        in_parallel(blocks.count, [&](uint32_t) {
            for (size_t first = 0, length = 0; blocks.take(first, length);)
                move_block(frame.moved + first, length);
        });
    }

    void wake(uint32_t id)
    {
        if (woken_in[id] != steps)
            awake.emplace_back(id);
        woken_in[id] = steps;
    }

    void choose_awake(const flat_frame &frame)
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

    // Querying the stretched old tree while one thread builds the new one wins unless boxes jump far.
    bool rebuild_and_query(double seconds_allowed, candidates &found)
    {
        auto start = steady_clock::now();
        bool at_once = setup.strategy == rebuild_while_querying;
        JPH::BroadPhase::UpdateState update{};
        if (!at_once)
            tree.UpdateFinalize(tree.UpdatePrepare());

        block_queue blocks{awake.size()};
        std::atomic<bool> late{false};
        found.threads_used = in_parallel(blocks.count, [&](uint32_t thread) {
            if (at_once && thread == 0)
                update = tree.UpdatePrepare();
            collectors[thread].pairs.clear();
            for (size_t first = 0, length = 0; !late && blocks.take(first, length);) {
                tree.FindCollidingPairs(awake.data() + first, static_cast<int>(length), 0, {}, {},
                                        collectors[thread]);
                if (std::chrono::duration<double>(steady_clock::now() - start).count() > seconds_allowed)
                    late = true;
            }
        });
        if (at_once)
            tree.UpdateFinalize(update);

        lists.clear();
        for (uint32_t thread = 0; thread < found.threads_used; thread++)
            lists.push_back({collectors[thread].pairs.data(), collectors[thread].pairs.size()});
        found.lists = lists.data();
        found.list_count = lists.size();
        return !late;
    }

    bool step(const flat_frame &frame, double seconds_allowed, candidates &found)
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
};

void *create(const peer_setup *setup)
{
    JPH::RegisterDefaultAllocator();
    return JPH::VerifyJoltVersionID() ? new jolt_peer(*setup) : nullptr;
}

bool step(void *peer, const flat_frame *frame, double seconds_allowed, candidates *found)
{
    return static_cast<jolt_peer *>(peer)->step(*frame, seconds_allowed, *found);
}

void destroy(void *peer)
{
    delete static_cast<jolt_peer *>(peer);
}

} // namespace

const peer_module *overlap_peer_module(void)
{
    static const peer_module module = {PEER_MODULE_VERSION,
                                       BodyID::cMaxBodyIndex,
                                       {"rebuild-first", "rebuild-during"},
                                       create,
                                       step,
                                       destroy};
    return &module;
}
