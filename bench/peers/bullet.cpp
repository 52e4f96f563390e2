// Bullet's dynamic bounding volume tree. It has one thread.
#include <overlap/engine_module.h>

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace
{

constexpr int moving_group = 1;
constexpr int resting_group = 2;
constexpr size_t moves_between_clock_readings = 1024;

// The first two collide tree against tree once a frame. The third queries each box that leaves its margin.
enum strategy : uint32_t {
    clean_tenth,
    clean_all,
    wide_margin
};

struct bounds {
    btVector3 low{0, 0, 0}, high{0, 0, 0};

    explicit bounds(const ovl_engine_box &box)
    {
        for (int axis = 0; axis < 3; axis++) {
            double half =
                box.half[axis] + ovl_engine_float_slack(std::abs(box.centre[axis]) + box.half[axis]);
            low[axis] = static_cast<btScalar>(box.centre[axis] - half);
            high[axis] = static_cast<btScalar>(box.centre[axis] + half);
        }
    }
};

// Bullet's default margin assumes metres. A narrow one of 5 suits centimetres, and small boxes get less.
btScalar margin_for(const ovl_engine_frame &frame, bool wide)
{
    std::vector<double> halves;
    for (size_t i = 0; i < frame.added_count; i++)
        halves.push_back(frame.added[i].half[0]);
    auto middle = halves.begin() + static_cast<ptrdiff_t>(halves.size() / 2);
    std::nth_element(halves.begin(), middle, halves.end());
    return static_cast<btScalar>(wide ? *middle : std::min(5.0, *middle / 5));
}

struct bullet_peer {
    btDbvtBroadphase tree;
    std::vector<btBroadphaseProxy *> proxies;
    std::vector<ovl_engine_pair> pairs;
    ovl_engine_pairs list{};
    btScalar margin = 0;
    bool has_margin = false;

    explicit bullet_peer(const ovl_engine_setup &setup) : proxies(setup.id_limit)
    {
        tree.m_deferedcollide = setup.strategy != wide_margin;
        if (setup.strategy == wide_margin)
            tree.setVelocityPrediction(1);
        // By default a tenth of the pair cache is cleaned a frame, and boxes that jump far flood it.
        if (setup.strategy == clean_all)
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

    bool change(const ovl_engine_frame &frame, double seconds_allowed)
    {
        auto start = std::chrono::steady_clock::now();
        if (!has_margin && frame.added_count > 0) {
            margin = margin_for(frame, !tree.m_deferedcollide);
            has_margin = true;
        }
        gDbvtMargin = margin; // a global, which the other strategies in a race also set
        for (size_t i = 0; i < frame.removed_count; i++) {
            tree.destroyProxy(proxies[frame.removed[i]], nullptr);
            proxies[frame.removed[i]] = nullptr;
        }
        for (size_t i = 0; i < frame.added_count; i++) {
            const ovl_engine_box &box = frame.added[i];
            bounds given(box);
            proxies[box.id] =
                tree.createProxy(given.low, given.high, BOX_SHAPE_PROXYTYPE, &proxies[box.id],
                                 box.resting ? resting_group : moving_group,
                                 box.resting ? moving_group : moving_group | resting_group, nullptr);
        }
        for (size_t i = 0; i < frame.moved_count; i++) {
            bounds given(frame.moved[i]);
            tree.setAabb(proxies[frame.moved[i].id], given.low, given.high, nullptr);
            if (i % moves_between_clock_readings == 0 &&
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() >
                    seconds_allowed)
                return false;
        }
        return true;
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
                pairs.push_back({id_of(first), id_of(second)});
        }
        list = {pairs.data(), pairs.size(), false};
    }
};

void *create(const ovl_engine_setup *setup)
{
    return new bullet_peer(*setup);
}

bool step(void *opaque, const ovl_engine_frame *frame, double seconds_allowed, ovl_engine_found *found)
{
    auto *peer = static_cast<bullet_peer *>(opaque);
    if (!peer->change(*frame, seconds_allowed))
        return false;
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

const ovl_engine *ovl_engine_module(void)
{
    static const ovl_engine module = {OVL_ENGINE_VERSION,
                                      0,
                                      INT32_MAX,
                                      {"clean-tenth", "clean-all", "wide-margin"},
                                      create,
                                      step,
                                      nullptr,
                                      destroy,
                                      nullptr,
                                      nullptr};
    return &module;
}
