// The nearest point of a segment, triangle or tetrahedron to the origin.
//
// Directions come from cross products of edges, and not from subtracting the nearest point, so they stay
// true however small the distance is and however thin the triangle.
#include "narrowphase/simplex.h"

typedef struct nearest {
    double distance;
    ovl_vec3 away; // towards the origin, of any length
    double weights[4];
} nearest;

static void keep_nearer(nearest *best, const nearest *other)
{
    if (other->distance < best->distance) {
        *best = *other;
    }
}

static nearest on_corner(const ovl_vec3 *points, int i)
{
    nearest found = {ovl_length(points[i]), ovl_negate(points[i]), {0}};
    found.weights[i] = 1;
    return found;
}

static nearest on_segment(const ovl_vec3 *points, int i, int j)
{
    ovl_vec3 edge = ovl_sub(points[j], points[i]);
    double squared = ovl_dot(edge, edge);
    double along = -ovl_dot(points[i], edge);
    if (along <= 0 || along >= squared) {
        return on_corner(points, along <= 0 ? i : j);
    }
    ovl_vec3 away = ovl_cross(edge, ovl_cross(edge, points[i]));
    nearest found = {ovl_length(away) / squared, away, {0}};
    found.weights[j] = along / squared;
    found.weights[i] = 1 - found.weights[j];
    return found;
}

static double span(const ovl_vec3 *points, int i, int j)
{
    return ovl_taxicab_length(ovl_sub(points[j], points[i]));
}

// The edge from `a` to `b` is the longest.
static nearest on_ordered_triangle(const ovl_vec3 *points, int a, int b, int c, double noise)
{
    ovl_vec3 base = ovl_sub(points[b], points[a]);
    ovl_vec3 side = ovl_sub(points[c], points[a]);
    ovl_vec3 normal = ovl_true_cross(base, side);
    ovl_vec3 upward = ovl_cross(normal, base);
    double area = ovl_length(normal);
    double height = ovl_dot(side, upward);
    if (area <= noise * span(points, a, b) || !(height > 0)) {
        return on_segment(points, a, b);
    }
    double per_base = 1 / ovl_dot(base, base);
    double along = -ovl_dot(points[a], base) * per_base;
    double apex = ovl_dot(side, base) * per_base;
    double of_c = -ovl_dot(points[a], upward) / height;
    double of_b = along - of_c * apex;

    // Within rounding of an edge the face is preferred, since its normal is the surer. That allowance must
    // not reach on past a sharp tip.
    double slack = noise / area;
    bool past_tip = along < ovl_min(apex, 0) || along > ovl_max(apex, 1);
    const bool beyond[3] = {of_c < -slack * span(points, a, b), of_b < -slack * span(points, a, c),
                            1 - of_b - of_c < -slack * span(points, b, c)};
    if (past_tip || beyond[0] || beyond[1] || beyond[2]) {
        const int ends[3][2] = {{a, b}, {a, c}, {b, c}};
        nearest best = {(double)INFINITY, {0, 0, 0}, {0}};
        for (int i = 0; i < 3; i++) {
            if (past_tip || beyond[i]) {
                nearest found = on_segment(points, ends[i][0], ends[i][1]);
                keep_nearer(&best, &found);
            }
        }
        return best;
    }

    double above = -ovl_dot(points[a], normal) / area;
    nearest found = {fabs(above), above < 0 ? ovl_negate(normal) : normal, {0}};

    // Across a sliver the weight is unsure, so it gives way to the one along it.
    of_c = apex > 0 && of_c * apex > along ? along / apex : of_c;
    of_c = apex < 1 && of_c * (1 - apex) > 1 - along ? (1 - along) / (1 - apex) : of_c;
    found.weights[c] = ovl_clamp(of_c, 0, 1);
    found.weights[b] = ovl_clamp(along - found.weights[c] * apex, 0, 1 - found.weights[c]);
    found.weights[a] = 1 - found.weights[c] - found.weights[b];

    // A corner with no share is kept all the same, or the next step would fetch it again.
    for (int i = 0; i < 4; i++) {
        found.weights[i] += i == a || i == b || i == c ? 1e-300 : 0;
    }
    return found;
}

static nearest on_triangle(const ovl_vec3 *points, int i, int j, int k, double noise)
{
    double ij = span(points, i, j);
    double jk = span(points, j, k);
    double ki = span(points, k, i);
    if (ij >= jk && ij >= ki) {
        return on_ordered_triangle(points, i, j, k, noise);
    }
    return jk >= ki ? on_ordered_triangle(points, j, k, i, noise)
                    : on_ordered_triangle(points, k, i, j, noise);
}

static nearest on_tetrahedron(const ovl_vec3 *points, double noise)
{
    nearest inside = {0, {0, 0, 0}, {0}};
    nearest best = {(double)INFINITY, {0, 0, 0}, {0}};
    bool enclosed = true;
    for (int apex = 0; apex < 4; apex++) {
        int i = (apex + 1) % 4, j = (apex + 2) % 4, k = (apex + 3) % 4;
        ovl_vec3 normal = ovl_true_cross(ovl_sub(points[j], points[i]), ovl_sub(points[k], points[i]));
        double height = ovl_dot(ovl_sub(points[apex], points[i]), normal);
        double depth = -ovl_dot(points[i], normal);
        double unsure = noise * ovl_taxicab_length(normal);
        if (fabs(height) > unsure && (height > 0 ? depth : -depth) > unsure) {
            inside.weights[apex] = depth / height;
        } else {
            nearest found = on_triangle(points, i, j, k, noise);
            keep_nearer(&best, &found);
            enclosed = false;
        }
    }
    return enclosed ? inside : best;
}

void ovl_reduce_simplex(ovl_simplex *simplex, ovl_vec3 place, double noise)
{
    ovl_vec3 points[4];
    int count = simplex->count;
    points[0] = ovl_sub(simplex->corners[0].point, place);
    for (int i = 1; i < count; i++) {
        points[i] = ovl_sub(simplex->corners[i].point, place);
    }
    nearest found = count == 4   ? on_tetrahedron(points, noise)
                    : count == 3 ? on_triangle(points, 0, 1, 2, noise)
                    : count == 2 ? on_segment(points, 0, 1)
                                 : on_corner(points, 0);
    simplex->count = 0;
    for (int i = 0; i < count; i++) {
        if (found.weights[i] > 0) {
            simplex->corners[simplex->count] = simplex->corners[i];
            simplex->corners[simplex->count++].weight = found.weights[i];
        }
    }
    simplex->distance = found.distance;
    if (found.distance > 0) {
        simplex->normal = ovl_unit(found.away);
    }
}

ovl_vec3 ovl_simplex_witness(const ovl_simplex *simplex)
{
    // Measuring from one corner keeps a coordinate exact where all the corners agree on it.
    ovl_vec3 first = simplex->corners[0].on_target;
    ovl_vec3 witness = first;
    for (int i = 1; i < simplex->count; i++) {
        witness =
            ovl_advance(witness, ovl_sub(simplex->corners[i].on_target, first), simplex->corners[i].weight);
    }
    return witness;
}
