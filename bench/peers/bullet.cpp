// Bullet's dynamic bounding volume tree, colliding tree against tree once a frame. It has one thread.
#include "bench/peers/peer_module.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace
{

constexpr int moving_group = 1;
constexpr int resting_group = 2;
constexpr uint32_t clean_all_pairs = 1;

struct bounds {
    btVector3 low{0, 0, 0}, high{0, 0, 0};

    explicit bounds(const flat_box &box)
    {
        for (int axis = 0; axis < 3; axis++) {
            double half = box.half[axis] + float_slack(std::abs(box.centre[axis]) + box.half[axis]);
            low[axis] = static_cast<btScalar>(box.centre[axis] - half);
            high[axis] = static_cast<btScalar>(box.centre[axis] + half);
        }
    }
};

// Bullet's default margin assumes metres. 5 suits centimetres, and smaller boxes get a smaller one.
btScalar margin_for(const flat_frame &frame)
{
    std::vector<double> halves;
    for (size_t i = 0; i < frame.added_count; i++)
        halves.push_back(frame.added[i].half[0]);
    auto middle = halves.begin() + static_cast<ptrdiff_t>(halves.size() / 2);
    std::nth_element(halves.begin(), middle, halves.end());
    return static_cast<btScalar>(std::min(5.0, *middle / 5));
}

struct bullet_peer {
    btDbvtBroadphase tree;
    std::vector<btBroadphaseProxy *> proxies;
    std::vector<uint64_t> pairs;
    pair_list list{};
    bool has_margin = false;

    explicit bullet_peer(const peer_setup &setup) : proxies(setup.id_limit)
    {
        tree.m_deferedcollide = true;
        // By default a tenth of the pair cache is cleaned a frame, and boxes that jump far flood it.
        if (setup.strategy == clean_all_pairs)
            tree.m_cupdates = 100;
    }

    bullet_peer(const bullet_peer &) = delete;
    bullet_peer &operator=(const bullet_peer &) = delete;

    // destroyProxy would search the whole pair cache for each.
    ~bullet_peer()
    {
        for (btBroadphaseProxy *proxy : proxies)
            btAlignedFree(proxy);
    }

    void change(const flat_frame &frame)
    {
        if (!has_margin && frame.added_count > 0) {
            gDbvtMargin = margin_for(frame);
            has_margin = true;
        }
        for (size_t i = 0; i < frame.removed_count; i++) {
            tree.destroyProxy(proxies[frame.removed[i]], nullptr);
            proxies[frame.removed[i]] = nullptr;
        }
        for (size_t i = 0; i < frame.added_count; i++) {
            const flat_box &box = frame.added[i];
            bounds given(box);
            proxies[box.id] =
                tree.createProxy(given.low, given.high, BOX_SHAPE_PROXYTYPE, &proxies[box.id],
                                 box.resting ? resting_group : moving_group,
                                 box.resting ? moving_group : moving_group | resting_group, nullptr);
        }
        for (size_t i = 0; i < frame.moved_count; i++) {
            bounds given(frame.moved[i]);
            tree.setAabb(proxies[frame.moved[i].id], given.low, given.high, nullptr);
        }
    }

    uint32_t id_of(const btBroadphaseProxy &proxy) const
    {
        return static_cast<uint32_t>(static_cast<btBroadphaseProxy **>(proxy.m_clientObject) -
                                     proxies.data());
    }

    // The cache also holds pairs that only their margins join, and stale ones.
    void collect()
    {
        const btBroadphasePairArray &cached = tree.getOverlappingPairCache()->getOverlappingPairArray();
        pairs.clear();
        for (int i = 0; i < cached.size(); i++) {
            const btBroadphaseProxy &first = *cached[i].m_pProxy0;
            const btBroadphaseProxy &second = *cached[i].m_pProxy1;
            if (TestAabbAgainstAabb2(first.m_aabbMin, first.m_aabbMax, second.m_aabbMin, second.m_aabbMax))
                pairs.push_back(pair_key(id_of(first), id_of(second)));
        }
        list = {pairs.data(), pairs.size()};
    }
};

void *create(const peer_setup *setup)
{
    return new bullet_peer(*setup);
}

bool step(void *opaque, const flat_frame *frame, double /*seconds_allowed*/, candidates *found)
{
    auto *peer = static_cast<bullet_peer *>(opaque);
    peer->change(*frame);
    peer->tree.calculateOverlappingPairs(nullptr);
    peer->collect();
    *found = {&peer->list, 1, 1};
    return true;
}

void destroy(void *peer)
{
    delete static_cast<bullet_peer *>(peer);
}

} // namespace

const peer_module *overlap_peer_module(void)
{
    static const peer_module module = {
        PEER_MODULE_VERSION, INT32_MAX, {"clean-tenth", "clean-all"}, create, step, destroy};
    return &module;
}
