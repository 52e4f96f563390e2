#include "bench/workloads/hashing.h"
#include "formats/mesh/gltf.h"
#include "formats/mesh/mesh_file.h"
#include "formats/mesh/polygon.h"
#include "support/byte_reader.h"
#include "tests/support/files.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#define SEEDS OVERLAP_SOURCE_DIR "/tests/fuzz/seeds/"
#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

// Each triangle as its corners' coordinates, or else the error.
static const char *spelt(const char *path)
{
    static problem result;
    triangle_mesh mesh = {0};
    result.text[0] = '\0';
    bool read = read_mesh_file(path, &mesh, &result);
    for (size_t i = 0; read && i < 3 * mesh.triangles.count; i++) {
        ovl_vec3 at = mesh.points.items[mesh.triangles.items[i / 3].corners[i % 3]];
        fail(&result, "%s%g,%g,%g%s", result.text, at.x + 0, at.y + 0, at.z + 0, i % 3 == 2 ? "; " : " ");
    }
    free_mesh(&mesh);
    return result.text;
}

static const char *spelt_obj(const char *text)
{
    write_file("m.obj", text);
    return spelt("m.obj");
}

static void obj_is_read_as_exporters_write_it(void **state)
{
    (void)state;
    static const char *const alike[] = {
        CORNERS "f 1 2 3",
        CORNERS "f -3 -2 -1\nv 9 9 9\n",
        CORNERS "vt 0 0\nvn 0 0 1\ng wall\nusemtl caf\xe9\ns off\nl 1 2\nf 1/1/1 2//1 3/1 # a remark\n",
        CORNERS "f 3 1\nf\nf 1 2 3\nf 2\n",
        CORNERS "f 1 \\\n2 \\\n3\n",
        ("f 1 2 3\n" CORNERS),
        "\xef\xbb\xbf\tV\t0 0 0 1\r\n\r\nv  +1.  0 0 .5 .5 .5\r\nv 0 1E0 -0.0 \r\nF 1 2 3 \r\n",
    };
    for (size_t i = 0; i < COUNT_OF(alike); i++)
        assert_string_equal(spelt_obj(alike[i]), "0,0,0 1,0,0 0,1,0; ");
    assert_string_equal(spelt_obj(CORNERS "v 1 1 0\nf 1 2 4 3"), "0,0,0 1,0,0 1,1,0; 0,0,0 1,1,0 0,1,0; ");
}

static void bad_obj_names_the_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 4\nf 1 2 3", "m.obj:4: there is no vertex 4: the file has 3"},
        {CORNERS "f 0 1 2", "m.obj:4: there is no vertex 0: OBJ counts from 1"},
        {CORNERS "f -4 1 2\nv 0 0 0", "m.obj:4: there is no vertex -4"},
        {CORNERS "f 1 2 4294967299", "m.obj:4: there is no vertex 4294967299"},
        {CORNERS "f 1 2 2.5", "m.obj:4: \"2.5\" is not the number of a vertex"},
        {CORNERS "f 1 2", "m.obj: there are no faces in it, of three corners or more"},
        {CORNERS "f 1 2 3 \\", "m.obj: it ends in the middle of a statement"},
        {CORNERS "surf 0 1 0 1 1 2 3", "m.obj:4: curved surfaces are not read"},
        {CORNERS, "m.obj: there are no faces"},
        {"v 1 2", "m.obj:1: a vertex needs three numbers"},
        {"v 1 nan 2", "m.obj:1: \"nan\" is not a finite number"},
        {"v 1,5 0 0", "OBJ has decimal points"},
        {"v 1e16 0 0", "m.obj:1: 1e+16 is past the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(spelt_obj(cases[i][0]), cases[i][1]);
    assert_contains(spelt("m.fbx"), "must end in .obj, .gltf or .glb");
}

// Twice the area that the triangles cover, each counted as positive. They can add up to the face's own
// area only if none of them reaches outside it.
static double area_when_cut(int (*outline)[2], size_t count, int axis, size_t first, bool reversed)
{
    triangle_mesh mesh = {0};
    uint32_t *corners = allocate(count, sizeof *corners);
    for (size_t i = 0; i < count; i++) {
        double at[3] = {0};
        at[(axis + 1) % 3] = outline[i][0];
        at[(axis + 2) % 3] = outline[i][1];
        array_push(&mesh.points, ovl_vec(at[0], at[1], at[2]));
        corners[i] = (first + (reversed ? count - i : i)) % count;
    }
    assert_true(add_polygon(&mesh, corners, count));
    assert_int_equal(mesh.triangles.count, count - 2);
    double area = 0;
    for (size_t i = 0; i < mesh.triangles.count; i++) {
        const uint32_t *each = mesh.triangles.items[i].corners;
        const int *a = outline[each[0]], *b = outline[each[1]], *c = outline[each[2]];
        area += abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    }
    free(corners);
    free_mesh(&mesh);
    return area;
}

static void check_covered(int (*outline)[2], size_t count)
{
    int area = 0;
    for (size_t i = 0; i < count; i++)
        area += outline[i][0] * outline[(i + 1) % count][1] - outline[i][1] * outline[(i + 1) % count][0];
    for (size_t i = 0; i < 2 * count; i++)
        assert_int_equal(area_when_cut(outline, count, i % 3, i / 2, i % 2), abs(area));
}

// Skylines have many corners in line and many repeated, which is what trips ear clipping.
static void concave_faces_are_covered_exactly(void **state)
{
    (void)state;
    int keyhole[][2] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}};
    check_covered(keyhole, COUNT_OF(keyhole));
    for (uint64_t seed = 0; seed < 500; seed++) {
        int outline[32][2], columns = 2 + (int)(seed % 7);
        for (int i = 0; i < 2 * columns; i++) {
            uint64_t bits = splitmix(seed * 100 + (seed % 2 ? i : i / 2));
            int *below = outline[i], *above = outline[4 * columns - 1 - i];
            below[0] = above[0] = (i + 1) / 2;
            below[1] = -1 - (int)(bits % 3);
            above[1] = 1 + (int)((bits >> 32) % 3);
        }
        check_covered(outline, 4 * (size_t)columns);
    }
}

static void only_concave_faces_have_a_limit(void **state)
{
    (void)state;
    triangle_mesh mesh = {0};
    static uint32_t corners[MAX_CONCAVE_CORNERS + 1];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        array_push(&mesh.points, ovl_vec(i, (double)i * i, 0));
        corners[i] = i;
    }
    assert_true(add_polygon(&mesh, corners, COUNT_OF(corners)));
    mesh.points.items[2].y = 99;
    assert_false(add_polygon(&mesh, corners, COUNT_OF(corners)));
    free_mesh(&mesh);
}

// The sample has a matrix under a turned and scaled parent, lines, a node outside the scene, a fan with
// a sparse accessor, and a strip of normalized shorts with a stride.
#define TILES \
    "8,2,3 8,4,3 7,4,3; 8,2,3 7,4,3 7,2,3; 0,0,0 1,0,0 1,1,5; 0,0,0 1,1,5 0,1,0; 0,0,0 1,0,0 0,-1,0; "

static const char *spelt_changed(const char *sample, const char *path, const char *old,
                                 const char *replacement)
{
    const char *text = file_text(sample), *place = must_have(strstr(text, old));
    char *changed = format_text("%.*s%s%s", (int)(place - text), text, replacement, place + strlen(old));
    write_file(path, changed);
    free(changed);
    return spelt(path);
}

static const char *spelt_with(const char *path, const char *old, const char *replacement)
{
    return spelt_changed(SEEDS "gltf/tiles.gltf", path, old, replacement);
}

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = must_have(fopen(path, "wb"));
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void gltf_is_read_in_all_three_forms(void **state)
{
    (void)state;
    assert_string_equal(spelt(SEEDS "gltf/tiles.gltf"), TILES);
    assert_string_equal(spelt(SEEDS "gltf/tiles.glb"), TILES);
    assert_string_equal(spelt_with("m.gltf", "\"scene\":0,\n\"scenes\"", "\"extras\""),
                        TILES "0,0,0 1,0,0 1,1,0; 0,0,0 1,1,0 0,1,0; ");

    problem why;
    size_t size, buffer_size = 100;
    char *glb = must_have(read_whole_file(SEEDS "gltf/tiles.glb", 1 << 20, &size, &why));
    assert_int_equal(mkdir("art", 0700), 0);
    write_bytes("art/my tiles.bin", glb + size - buffer_size, buffer_size);
    assert_string_equal(spelt_with("art/m.GLTF", "\"uri\":", "\"uri\":\"my%20tiles.bin\",\"name\":"), TILES);
    for (size_t kept = 0; kept < size; kept += 37) {
        write_bytes("m.glb", glb, kept);
        assert_contains(spelt("m.glb"), kept ? "m.glb: it is cut short" : "not valid JSON");
    }
    free(glb);
}

static void bad_gltf_names_the_part_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"\"scene\":0,", "\"scene\":0", "m.gltf:4: not valid JSON"},
        {"\"2.0\"", "\"1.0\"", "m.gltf: it is not glTF 2"},
        {"\"scene\":0", "\"scene\":1", "there is no scenes[1]"},
        {"\"nodes\":[0,2]", "\"nodes\":[]", "there are no triangles"},
        {"\"children\":[1]", "\"children\":[0]", "nodes[0] has two parents, or is its own ancestor"},
        {"\"children\":[1]", "\"children\":[-1]", "there is no nodes[-1]"},
        {"\"children\":[1]", "\"children\":1", "\"children\" must be lists"},
        {"\"primitives\"", "\"parts\"", "meshes[0] needs \"primitives\""},
        {"[10,0,0]", "[10,0]", "nodes[0]: \"translation\" must be a list of 3 numbers"},
        {"[10,0,0]", "[1e20,0,0]", "vertex 0 is not finite, or is past the limit"},
        {"\"count\":4", "\"count\":3", "nodes[1]: meshes[0].primitives[0]: there is no vertex 3"},
        {"\"count\":4", "\"count\":5", "accessors[0]: its 5 elements reach past the 48 bytes of its view"},
        {"\"count\":6", "\"count\":5", "5 corners do not make whole triangles"},
        {"\"byteLength\":48", "\"byteLength\":480", "its view reaches past the 100 bytes of the buffer"},
        {"base64,", "base64,!", "not valid base64"},
        {"\"uri\":", "\"uri\":\"lost.bin\",\"name\":", "lost.bin"},
        {"KHR_mesh_quantization", "KHR_draco_mesh_compression", "it requires KHR_draco_mesh_compression"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(spelt_with("m.gltf", cases[i][0], cases[i][1]), cases[i][2]);
}

#define UNIT "0,0,0 1,0,0 0,1,0; "
#define SAMPLE(name) SEEDS "gltf/" name ".gltf"

static void gltf_may_hold_what_does_not_bear_on_its_triangles(void **state)
{
    (void)state;
    static const char *const alike[] = {SAMPLE("sparse-no-view"), SAMPLE("requires-visibility"),
                                        SAMPLE("extras-uint64"), SAMPLE("name-nul"), SAMPLE("duplicate-key")};
    for (size_t i = 0; i < COUNT_OF(alike); i++)
        assert_string_equal(spelt(alike[i]), UNIT);
    assert_string_equal(spelt(SAMPLE("bin-starts-1f")), "0.46,0,0 1,0,0 0,1,0; ");

    // The first float's bytes are those that gzip starts with.
    write_bytes("bin-starts-1f.bin", (const char *)(float[9]){0x1.11163ep-1f, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    assert_memory_equal(file_text("bin-starts-1f.bin"), "\x1f\x8b\x08", 3);
    assert_string_equal(spelt_changed(SAMPLE("bin-starts-1f"), "m.gltf", "{", "\xef\xbb\xbf{"),
                        "0.533373,0,0 1,0,0 0,1,0; ");
}

static void gltf_is_posed_as_a_viewer_shows_it(void **state)
{
    (void)state;
    static const char skin[] = SAMPLE("skinned-node-transform"), morph[] = SAMPLE("morph-default-weight"),
                      copies[] = SAMPLE("instancing");
    static const char *const cases[][4] = {
        {skin, "", "", UNIT},
        {skin, "{\"name\": \"joint\"}", "{\"translation\":[0,0,2]},{\"children\":[1],\"scale\":[3,3,3]}",
         "0,0,6 3,0,6 0,3,6; "},
        {skin, "\"JOINTS_0\": 1, ", "", "100,0,0 101,0,0 100,1,0; "},
        {morph, "", "", "0,0,5 1,0,5 0,1,5; "},
        {morph, "{\"mesh\": 0", "{\"weights\":[0.5],\"scale\":[1,1,3],\"mesh\":0",
         "0,0,7.5 1,0,7.5 0,1,7.5; "},
        {morph, ", \"weights\": [1]", "", UNIT},
        {morph, "\"bufferView\": 1, ", "", UNIT},
        {copies, "", "", UNIT "10,0,0 11,0,0 10,1,0; "},
        {copies, "{\"mesh\": 0", "{\"scale\":[2,1,1],\"mesh\":0",
         "0,0,0 2,0,0 0,1,0; 20,0,0 22,0,0 20,1,0; "},
        {copies, "TRANSLATION", "SCALE", "0,0,0 0,0,0 0,0,0; 0,0,0 10,0,0 0,0,0; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(spelt_changed(cases[i][0], "m.gltf", cases[i][1], cases[i][2]), cases[i][3]);

    static const char *const mistakes[][4] = {
        {skin, "\"joints\": [1]", "\"joints\": [7]", "there is no nodes[7]"},
        {skin, "\"name\": \"joint\"", "\"children\":[1]", "is its own ancestor"},
        {copies, "\"TRANSLATION\": 1", "\"TRANSLATION\":1,\"SCALE\":0",
         "it has 3 elements, where 2 are wanted"},
        {morph, "\"bufferView\": 0, ", "", "its positions have no data"},
        {SAMPLE("sparse-no-view"), "\"count\": 3", "\"count\": 30000000", "past the limit of 65536"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_contains(spelt_changed(mistakes[i][0], "m.gltf", mistakes[i][1], mistakes[i][2]),
                        mistakes[i][3]);
}

// The first joint is bound where it stands, and the second has since moved 8 up. Its weights are in a second
// set.
static void skins_blend_their_joints(void **state)
{
    (void)state;
    static const struct {
        float positions[9], weights[2][12], inverses[2][16];
        uint8_t joints[2][12];
    } data = {{0, 0, 0, 1, 0, 0, 0, 1, 0},
              {{[0] = 1, [4] = 0.375f}, {[4] = 0.125f, [8] = 1}},
              {{[0] = 1, [5] = 1, [10] = 1, [12] = -5, [15] = 1}, {[0] = 1, [5] = 1, [10] = 1, [15] = 1}},
              {{[1] = 9}, {[4] = 1, [8] = 1}}};
    write_bytes("skin.bin", (const char *)&data, sizeof data);
    write_file(
        "skin.gltf",
        "{\"asset\":{\"version\":\"2.0\"},"
        "\"nodes\":[{\"mesh\":0,\"skin\":0},{\"translation\":[5,0,0]},{\"translation\":[0,0,8]}],"
        "\"skins\":[{\"joints\":[1,2],\"inverseBindMatrices\":3}],\"meshes\":[{\"primitives\":[{"
        "\"attributes\":"
        "{\"POSITION\":0,\"WEIGHTS_0\":1,\"WEIGHTS_1\":2,\"JOINTS_0\":4,\"JOINTS_1\":5}}]}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":3,\"type\":\"VEC4\"},"
        "{\"bufferView\":0,\"byteOffset\":84,\"componentType\":5126,\"count\":3,\"type\":\"VEC4\"},"
        "{\"bufferView\":0,\"byteOffset\":132,\"componentType\":5126,\"count\":2,\"type\":\"MAT4\"},"
        "{\"bufferView\":0,\"byteOffset\":260,\"componentType\":5121,\"count\":3,\"type\":\"VEC4\"},"
        "{\"bufferView\":0,\"byteOffset\":272,\"componentType\":5121,\"count\":3,\"type\":\"VEC4\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":284}],\"buffers\":[{\"uri\":\"skin.bin\"}]}");
    assert_string_equal(spelt("skin.gltf"), "0,0,0 1,0,2 0,1,8; ");
}

static bool read_endless_junk(void *given, char *bytes, size_t room, size_t *count, problem *why)
{
    memset(bytes, 'x', room);
    *(size_t *)given += *count = room;
    return *(size_t *)given < 1 << 20 || fail(why, "too much was read");
}

static void junk_is_refused_at_its_start(void **state)
{
    (void)state;
    size_t given = 0;
    problem why;
    triangle_mesh mesh = {0};
    line_reader *junk = open_lines_from("m.gltf", (byte_source){read_endless_junk, &given});
    assert_false(read_gltf(junk, &mesh, &why));
    assert_contains(why.text, "m.gltf: it is not glTF");
    close_lines(junk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_is_read_as_exporters_write_it),
        cmocka_unit_test(bad_obj_names_the_line_and_cause),
        cmocka_unit_test(concave_faces_are_covered_exactly),
        cmocka_unit_test(only_concave_faces_have_a_limit),
        cmocka_unit_test(gltf_is_read_in_all_three_forms),
        cmocka_unit_test(bad_gltf_names_the_part_and_cause),
        cmocka_unit_test(gltf_may_hold_what_does_not_bear_on_its_triangles),
        cmocka_unit_test(gltf_is_posed_as_a_viewer_shows_it),
        cmocka_unit_test(skins_blend_their_joints),
        cmocka_unit_test(junk_is_refused_at_its_start),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
