// The floats that search a mesh lose no triangle, with vectors of either width.
#include "solids.h"

#include "base/quad.h"
#include "narrowphase/midphase.h"

#include <fenv.h>

enum {
    MOST = 40000,
    MESHES = 48,
    RAYS = 40
};

// A soup that is sparse or so dense that a ray's lists fill, near its origin or far from it.
static ovl_geometry *roll_mesh(dice *random, int kind)
{
    static ovl_vec3 points[3 * MOST];
    static uint32_t indices[3 * MOST];
    uint32_t count = kind % 16 < 2 ? MOST : 1 + roll_below(random, 3000);
    double spread = ldexp(1, -(int)roll_below(random, 6));
    ovl_vec3 middle = ovl_scale(roll_direction(random), kind % 3 ? 0 : 1000), centre = middle;
    for (uint32_t i = 0; i < 3 * count; i++) {
        centre = i % 6 ? centre : ovl_add(middle, roll_vector(random, 2));
        ovl_vec3 point = ovl_advance(centre, roll_direction(random), spread);
        ovl_quad narrow = ovl_narrow(point.x, point.y, point.z);
        points[i] = kind % 2 ? point : ovl_vec(narrow[0], narrow[1], narrow[2]);
        indices[i] = i;
    }
    return make_mesh(points, 3 * count, indices, count);
}

static void scaled_corners(const ovl_bvh_search *search, uint32_t triangle, ovl_vec3 corners[3])
{
    ovl_corners_of(search->mesh, triangle, corners);
    for (int i = 0; i < 3; i++) {
        corners[i] = ovl_mul(corners[i], search->scale);
    }
}

// It passes just inside an edge or corner of some triangle, where floats cannot tell.
static ovl_bvh_search roll_ray(dice *random, const ovl_geometry *mesh)
{
    double unit = ldexp(1, (int)roll_below(random, 80) - 40);
    ovl_bvh_search ray = {.mesh = mesh,
                          .scale = ovl_scale(ovl_vec(1, roll_between(random, -3, -0.1), 0.7), unit)};
    ovl_vec3 corners[3];
    scaled_corners(&ray, roll_below(random, mesh->info.face_count), corners);
    double along = roll_below(random, 2) ? 1e-7 : roll_between(random, 0.1, 0.9);
    ovl_vec3 point = ovl_advance(ovl_advance(corners[0], ovl_sub(corners[1], corners[0]), along),
                                 ovl_sub(corners[2], corners[0]), 1e-7);
    ovl_vec3 direction = roll_below(random, 4) ? roll_direction(random) : ovl_vec(0, 0, -1);
    ray.travel = ovl_scale(direction, ldexp(unit, (int)roll_below(random, 20) - 8));
    ray.block.centre = ovl_advance(point, ray.travel, -roll_between(random, 0.001, 0.999));
    return ray;
}

static bool passes_through(const ovl_bvh_search *ray, uint32_t triangle)
{
    ovl_vec3 corners[3];
    scaled_corners(ray, triangle, corners);
    ovl_vec3 first = ovl_sub(corners[1], corners[0]), second = ovl_sub(corners[2], corners[0]);
    ovl_vec3 start = ovl_sub(ray->block.centre, corners[0]), normal = ovl_cross(first, second);
    double closing = -ovl_dot(ray->travel, normal);
    if (closing == 0) {
        return false;
    }
    ovl_vec3 moment = ovl_cross(start, ray->travel);
    double u = ovl_dot(second, moment) / closing, v = -ovl_dot(first, moment) / closing;
    double time = ovl_dot(start, normal) / closing;
    return u >= 0 && v >= 0 && u + v <= 1 && time >= 0 && time <= 1;
}

typedef struct visits {
    uint8_t counts[MOST];
    uint64_t order;
} visits;

static void note(void *context, uint32_t triangle)
{
    visits *seen = context;
    seen->counts[triangle]++;
    seen->order = seen->order * 1000003 + triangle + 1;
}

static void note_some(void *context, const uint32_t *triangles, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        note(context, triangles[i]);
    }
}

static void gather(const ovl_bvh_search *search)
{
    ovl_gather_from_bvh(search, note_some);
}

// First four at a time, and then as the processor would.
static void search_both_ways(ovl_geometry *mesh, ovl_bvh_search search, void (*run)(const ovl_bvh_search *),
                             visits seen[2])
{
    memset(seen, 0, 2 * sizeof *seen);
    search.visit = note;
    for (int i = 0; i < 2; i++) {
        mesh->bvh.uses_avx2 = i && ovl_cpu_has_avx2();
        search.context = &seen[i];
        feclearexcept(FE_ALL_EXCEPT);
        run(&search);
        assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    }
}

static void a_ray_visits_once_each_triangle_that_it_passes_through(void **state)
{
    (void)state;
    dice random = {1};
    static visits seen[2];
    size_t passed = 0;
    for (int kind = 0; kind < MESHES; kind++) {
        ovl_geometry *mesh = roll_mesh(&random, kind);
        for (int i = 0; i < RAYS; i++) {
            ovl_bvh_search ray = roll_ray(&random, mesh);
            ray.limit = &(double){1};
            search_both_ways(mesh, ray, ovl_trace_bvh, seen);
            for (uint32_t triangle = 0; triangle < mesh->info.face_count; triangle++) {
                if (passes_through(&ray, triangle)) {
                    assert_true(seen[0].counts[triangle] == 1 && seen[1].counts[triangle] == 1);
                    passed++;
                }
            }
        }
        ovl_release_geometry(mesh);
    }
    assert_true(passed > (size_t)MESHES * RAYS);
}

static void other_searches_visit_in_one_order_on_any_processor(void **state)
{
    (void)state;
    dice random = {2};
    static visits seen[2], gathered[2];
    for (int kind = 0; kind < MESHES; kind++) {
        ovl_geometry *mesh = roll_mesh(&random, kind);
        for (int i = 0; i < RAYS / 4; i++) {
            ovl_bvh_search search = roll_ray(&random, mesh);
            double limit = 1;
            search.limit = &limit;
            search.block.reach = ovl_scale(ovl_abs(search.scale), roll_between(&random, 0, 1));
            search_both_ways(mesh, search, ovl_search_bvh, seen);
            assert_true(seen[0].order != 0 && seen[0].order == seen[1].order);

            search.by_distance = true;
            limit = search.scale.x;
            search_both_ways(mesh, search, ovl_search_bvh, seen);
            search_both_ways(mesh, search, gather, gathered);
            assert_true(seen[0].order == seen[1].order && gathered[0].order == gathered[1].order);
            assert_int_equal(memcmp(seen[0].counts, gathered[0].counts, MOST), 0);
        }
        ovl_release_geometry(mesh);
    }
}

static void the_shortcut_for_rays_gives_the_bits_of_the_midphase(void **state)
{
    (void)state;
    dice random = {3};
    for (int kind = 0; kind < MESHES; kind++) {
        ovl_geometry *mesh = roll_mesh(&random, kind);
        for (int i = 0; i < RAYS; i++) {
            ovl_bvh_search ray = roll_ray(&random, mesh);
            ovl_volume target = volume_of(mesh);
            target.size = ray.scale;
            target.position = ovl_scale(roll_direction(&random), i * ray.scale.x);
            target.rotation = i % 2 ? roll_rotation(&random) : target.rotation;
            ovl_volume dot =
                ovl_point_volume(ovl_add(target.position, ovl_rotate(target.rotation, ray.block.centre)));
            ovl_path path = {&dot, ovl_rotate(target.rotation, ray.travel), i % 3 ? 1 : 0.5, i % 5 == 0,
                             false};
            ovl_meeting quick = {0}, general = {0};
            bool met = ovl_parts_meet(&path, &target, &general);
            assert_int_equal(ovl_meet(&path, &target, &quick), met);
            if (met) {
                assert_memory_equal(&quick.contact, &general.contact, offsetof(ovl_contact, penetrating) + 1);
                assert_int_equal(quick.contact.triangle, general.contact.triangle);
            }
        }
        ovl_release_geometry(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_visits_once_each_triangle_that_it_passes_through),
        cmocka_unit_test(other_searches_visit_in_one_order_on_any_processor),
        cmocka_unit_test(the_shortcut_for_rays_gives_the_bits_of_the_midphase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
