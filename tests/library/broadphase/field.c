#include "field.h"

size_t available_kernels(ovl_kernel kernels[MOST_KERNELS])
{
    size_t count = 0;
    for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
        assert_true(count < MOST_KERNELS);
        count += ovl_choose_kernel(simd, &kernels[count]);
    }
    return count;
}

ovl_vec3 random_vector(dice *d, double reach)
{
    ovl_vec3 v;
    v.x = between(d, -reach, reach);
    v.y = between(d, -reach, reach);
    v.z = between(d, -reach, reach);
    return v;
}

ovl_quat random_turn(dice *d)
{
    ovl_vec3 axis = random_vector(d, 1);
    return ovl_normalise((ovl_quat){axis.x, axis.y, axis.z, between(d, 0.01, 1)});
}

ovl_component_def random_body(dice *d, ovl_vec3 position, double size)
{
    ovl_vec3 half = ovl_abs(random_vector(d, size));
    const ovl_shape shapes[] = {ovl_box(half.x, half.y, half.z), ovl_box(half.x, half.y, half.z),
                                ovl_sphere(half.x), ovl_capsule(half.x / 2, half.x / 2 + half.z / 2)};
    ovl_component_def def = ovl_default_component_def();
    def.shape = PICK(d, shapes);
    def.filter.events = false;
    def.transform.position = position;
    if (chance(d, 50))
        def.transform.rotation = random_turn(d);
    return def;
}
