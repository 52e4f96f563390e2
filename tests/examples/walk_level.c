// Walks the example character through any level, and exits with 1 if one of its moves is wrong.
#include "support/numbers.h"
#include "tests/examples/walk.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    double radius = 0;
    int64_t moves = 100000;
    uint64_t seed = 1;
    if (argc < 3 || argc > 5 || !parse_double(argv[2], &radius) || radius <= 0 ||
        (argc > 3 && !parse_integer(argv[3], &moves)) || (argc > 4 && !parse_unsigned(argv[4], &seed))) {
        fputs("Usage: walk_level LEVEL RADIUS [MOVES [SEED]]\n"
              "LEVEL is a scene, a mesh file or a workload, with Z up. RADIUS is the character's.\n",
              stderr);
        return 2;
    }
    problem why = {"out of memory"};
    walk_totals totals;
    ovl_world *world = load_level(argv[1], &why);
    int status = !world ? 2 : !walk_at_random(world, move_character, radius, moves, seed, &totals, &why);
    if (status == 0)
        printf(
            "%lld moves: %lld on the ground, %lld in the open, %lld along walls, %lld climbs, %lld falls\n",
            (long long)moves, (long long)totals.on_ground, (long long)totals.in_the_open,
            (long long)totals.along_walls, (long long)totals.climbs, (long long)totals.falls);
    else
        fprintf(stderr, "walk_level: %s\n", why.text);
    ovl_destroy_world(world);
    return status;
}
