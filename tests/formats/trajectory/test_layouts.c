// A few invented rows in the layout of each of some public data sets, and the roles that they need.
#include "running.h"

#define LAYOUTS OVERLAP_SOURCE_DIR "/tests/formats/trajectory/layouts/"

typedef struct layout {
    const char *file, *options;
    const char *links; // or null for a refusal
    const char *said;
} layout;

static void check(const char *path, const layout *expected)
{
    int status = run_table(path, expected->options);
    assert_contains(file_text("stderr"), expected->said);
    assert_int_equal(status, expected->links ? 0 : 2);
    if (!strstr(expected->said, "warning"))
        assert_null(strstr(file_text("stderr"), "warning"));
    if (expected->links)
        assert_string_equal(links_told(), expected->links);
}

static void public_layouts_give_their_results(void **state)
{
    (void)state;
    static const layout layouts[] = {
        // MOT Challenge
        {"corner-boxes-mot.txt", "--columns frame=1,id=2,min_x=3,min_y=4,size_x=5,size_y=6", "2+1/2 ",
         "flat boxes, each given by its low corner and whole size"},
        // Stanford Drone
        {"min-max-boxes-drone.txt", "--columns id=1,min_x=2,min_y=3,max_x=4,max_y=5,frame=6 --where 7=0",
         "0+0/1 ", "1 row left out by --where"},
        // INTERACTION
        {"heading-cars.csv",
         "--columns id=track_id,frame=frame_id,size_x=length,size_y=width,yaw_radians=psi_rad", "",
         "size_y = \"width\", yaw_radians = \"psi_rad\"\n  unused: \"timestamp_ms\""},
        {"heading-ignored.csv", "", "1+a/b ", "warning: "},
        {"heading-ignored.csv", "--columns yaw=yaw", "", "turned about its centre"},
        {"heading-ignored.csv", "--columns yaw=none", "1+a/b ", "unturned"},
        // TrackMate
        {"header-rows-spots.csv", "--columns id=TRACK_ID,x=POSITION_X,y=POSITION_Y", "0+0/1 ",
         "3 rows of labels or units"},
        // Pathfinder
        {"units-row.csv", "--columns time=t --radius 0.3", "0+0/1 ", "1 row of labels or units"},
        {"units-row.csv", "--columns time=1,id=2,x=4,y=5 --radius 0.3", "0+0/1 ", "z = \"z\""},
        // crowd:it
        {"seconds.csv", "--columns time=time,id=pedID,x=posX,y=posY --radius 0.3", "1+0/1 ", "radius 0.3"},
        {"seconds.csv.gz", "--columns time=time,id=pedID,x=posX,y=posY --radius 0.3", "1+0/1 ", "4 rows"},
        {"seconds.csv", "--columns frame=time,id=pedID,x=posX,y=posY --radius 0.3", NULL,
         "--columns time=time,"},
        // JuPedSim
        {"z-is-stature.txt", "--columns z=none --radius 0.3", "0+1/2 ", "unused: \"Z\""},
        // KITTI
        {"placeholder-ids.txt", "--columns frame=1,id=2,x=4,y=5 --radius 1 --where '2!=-1'", "0+0/1 ",
         "2 rows left"},
        {"placeholder-ids.txt", "--columns frame=1,id=2,x=4,y=5 --radius 1", NULL, "--where '2!=-1'"},
        // NFL tracking
        {"ball-has-no-id.tsv", "--columns id=nflId --radius 0.5", NULL, "--where 'nflId!='"},
        {"ball-has-no-id.tsv", "--columns id=nflId --radius 0.5 --where nflId!=", "", "1 row of 1 object"},
        // HERMES
        {"id-first.txt", "--radius 30", NULL, "frame=N,id=N,x=N,y=N"},
        {"id-first.txt", "--radius 30 --columns z=none", NULL,
         "1: \"1\", 2: \"10\", 3: \"0\", 4: \"0\", 5: \"180\""},
        // Metrica
        {"wide-match.csv", "--radius 0.01", NULL, "use --columns frame=Frame,x=4,y=5 --repeat 2"},
        {"wide-match.csv", "--columns frame=2,x=4,y=5 --repeat 2 --radius 0.01 --lost absent",
         "1+Player4/Ball 2-Player4/Ball ", "every 2 columns, for \"Player4\", \"Player9\", \"Ball\""},
        // DeepLabCut
        {"wide-body-parts.csv", "--radius 3", NULL, "use --columns time=1,x=2,y=3 --repeat 3"},
        {"wide-body-parts.csv", "--columns frame=1,x=2,y=3 --repeat 3 --radius 3", "1+snout/paw 2-snout/paw ",
         "6 positions of 2 objects"},
        // SUMO
        {"wide-with-ids.csv", "--radius 1", NULL, "use --columns time=_time,id=1,x=2,y=3 --repeat 3"},
        {"wide-with-ids.csv", "--columns time=7,id=1,x=2,y=3 --repeat 3 --radius 1", "1+v/p 2-v/p ",
         "every 3 columns"},
        {"vehicles.xml", "", NULL, "vehicles.xml:1: the file is XML"},
        // NGSIM
        {"front-edge-cars.csv",
         "--columns id=Vehicle_ID,frame=Frame_ID,x=Local_X,max_y=Local_Y,size_x=v_Width,size_y=v_Length",
         "10+1/2 ", "its centre and whole size in x, its high edge and whole size in y"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        char *path = format_text(LAYOUTS "%s", layouts[i].file);
        check(path, &layouts[i]);
        free(path);
    }
}

static void check_texts(const layout *layouts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_file("t.csv", layouts[i].file);
        check("t.csv", &layouts[i]);
    }
}

static void shapes_turn_and_grow_from_frame_to_frame(void **state)
{
    (void)state;
#define TURNING                                                                              \
    "frame,id,x,y,half_x,half_y,a\n0,rod,0,0,5,1,0\n0,dot,3,3,0.1,0.1,0\n1,rod,0,0,5,1,45\n" \
    "1,dot,3,3,0.1,0.1,0\n2,rod,0,0,5,1,-45\n2,dot,3,3,0.1,0.1,0\n"
    static const layout layouts[] = {
        {TURNING, "--columns yaw=a", "1+rod/dot 2-rod/dot ", "turned"},
        {TURNING, "--columns yaw=a --moves immediate", "1+rod/dot 2-rod/dot ", "turned"},
        {"frame,id,x,y,z,h\n0,a,0,0,0,2\n0,b,0,0,4.5,2\n1,a,0,0,0,2.5\n1,b,0,0,4.5,2\n2,a,0,0,0,2.5\n2,b,2.1,"
         "0,0,2\n",
         "--columns half_height=h --radius 1", "1+a/b 2-a/b ", "upright capsules of radius 1"},
    };
    check_texts(layouts, COUNT_OF(layouts));
}

static void conditions_choose_rows(void **state)
{
    (void)state;
#define THREE "frame,id,x,y,kind,n\n0,a,0,0,car,1.0\n0,b,0,0,\"van, red\",1e0\n0,c,0,0,car,9007199254740993\n"
    static const layout layouts[] = {
        {THREE, "--radius 1 --where kind=car", "0+a/c ", "1 row left out"},
        {THREE, "--radius 1 --where 'Kind != van, red'", "0+a/c ", "1 row left out"},
        {THREE, "--radius 1 --where n=1", "0+a/b ", "1 row left out"},
        {THREE, "--radius 1 --where n=1 --where kind==car", "", "2 rows left out"},
        {THREE, "--radius 1 --where n=1,kind=car", "", "2 rows left out"},
        {THREE, "--radius 1 --where n=9007199254740992", NULL, "--where leaves no rows"},
        {THREE, "--radius 1 --where kind=Car", NULL, "the first rows have \"car\", \"van, red\""},
        {THREE, "--radius 1 --where kind!=Car", "0+a/b 0+a/c 0+b/c ",
         "warning: t.csv: no row has \"Car\" in \"kind\""},
        {THREE, "--radius 1 --where sort=car", NULL, "the column \"sort\", but there is none"},
        {THREE, "--radius 1 --where 'n>=1'", NULL, "--where wants COLUMN=VALUE"},
        {"0,a,0,0\n0,b,0,0\n0,c,0,0\n", "--radius 1 --where id!=b", "0+a/c ", "1 row left out"},
    };
    check_texts(layouts, COUNT_OF(layouts));
}

static void doubtful_readings_are_warned_of(void **state)
{
    (void)state;
    static const layout layouts[] = {
        {"frame,id,x (m),y (m),radius (cm)\n0,a,0,0,30\n", "", "",
         "warning: t.csv: x is in m, but radius is in cm"},
        {"frame,id,x,y,Diameter\n0,a,0,0,3\n", "--radius 1", "",
         "warning: t.csv: \"Diameter\" looks like a size"},
        {"frame,id,x,y,Diameter\n0,a,0,0,3\n", "--radius 1 --columns size_z=none", "", "1 row"},
        {"frame,id,x,y\n", "--radius 1", "", "warning: t.csv: the table has no rows"},
        {"0,a,0,0\n1,a,0,0\n", "--radius 1", "", "warning: t.csv: there is only one id"},
        {"frame,id,x,y,h\n0,a,0,0,1\n", "--radius 2 --columns half_height=h", "",
         "warning: t.csv: half_height includes"},
        {"frame,id,x,y\n0,a,0,0\n0,b,NaN,NaN\n0,c,NA,NA\n0,d,,\n", "--radius 1 --lost absent", "",
         "3 rows with no position"},
    };
    check_texts(layouts, COUNT_OF(layouts));
}

static void any_file_may_be_gzipped(void **state)
{
    (void)state;
    write_file("t", "0,a,0,0\n0,b,0,0\n");
    write_file("u", "1,a,0,0\n1,b,9,0\n");
    assert_int_equal(shell("gzip -c t u >t.gz; cat t.gz | overlap run - --radius 1"), 0);
    assert_string_equal(links_told(), "0+a/b 1-a/b ");
    assert_int_equal(
        shell("overlap run t.gz --radius 1 | gzip >r.jsonl.gz; overlap compare r.jsonl.gz - <r.jsonl.gz"), 0);
    expect_failure("gzip -c t | head -c -3 >cut.gz; overlap run cut.gz --radius 1",
                   "gzipped data is cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_layouts_give_their_results),
        cmocka_unit_test(shapes_turn_and_grow_from_frame_to_frame),
        cmocka_unit_test(conditions_choose_rows),
        cmocka_unit_test(doubtful_readings_are_warned_of),
        cmocka_unit_test(any_file_may_be_gzipped),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
