// Does as each refusal or warning says, and checks that the table then gives its right events.
#include "running.h"

typedef struct story {
    const char *table;
    const char *columns, *options; // typed at first
    const char *links;             // in the end
} story;

// The first option in a message, with its value as a shell would take it.
static problem first_option(const char *message)
{
    problem option;
    assert_contains(message, " --");
    const char *start = must_have(strstr(message, " --"));
    const char *value = strchr(start + 1, ' ') + 1;
    const char *end = *value == '\'' ? strchr(value + 1, '\'') + 1 : value + strcspn(value, " \n");
    fail(&option, "%.*s", (int)(end - start), start);
    return option;
}

static void follow(const story *told, int steps)
{
    write_file("t.txt", told->table);
    problem columns, options;
    fail(&columns, "%s%s", told->columns ? " --columns " : "", told->columns ? told->columns : "");
    fail(&options, "%s", told->options);
    for (;; steps--) {
        problem typed;
        fail(&typed, "-q %s%s", options.text, columns.text);
        int status = run_table("t.txt", typed.text);
        const char *message = file_text("stderr");
        if (!steps) {
            assert_string_equal(message, "");
            assert_int_equal(status, 0);
            break;
        }
        problem option = first_option(message);
        if (strncmp(option.text, " --columns", 10) == 0)
            columns = option;
        else
            append(&options, "%s", option.text);
    }
    assert_string_equal(links_told(), told->links);
}

static void one_step_mends_each_refusal(void **state)
{
    (void)state;
    static const story stories[] = {
        // Headings of other names.
        {"track_id,frame_id,x,y,psi_rad,length,width\n1,1,10,20,1.571,4.6,1.8\n2,1,13.5,20,1.571,4.6,1.8\n"
         "3,1,10,24,1.571,4.6,1.8\n",
         NULL, "", "1+1/3 "},
        {"trackId,frame,xCenter,yCenter,heading,width,length\n1,1,10,20,90.5,1.8,4.6\n2,1,13.5,20,90.5,1.8,4."
         "6\n",
         NULL, "", ""},
        {"frame,id,bb_left,bb_top,bb_width,bb_height\n1,1,0,0,100,200\n1,2,90,0,40,80\n", NULL, "", "1+1/2 "},
        {"frame,id,xmin,ymin,xmax,ymax\n1,1,0,0,100,40\n1,2,90,10,110,30\n", NULL, "--radius 1", "1+1/2 "},
        {"t,Ped's id,pos.x,pos.y,pos.z\n0.5,a,0,0,0\n0.5,b,0,0,5\n0.5,c,1,0,0\n", "id=2", "--radius 1",
         "0+a/c "},
        {"#X,Y,Z: in metres\n\n#ID\tFR\tX\tY\n1 0 0 0\n2 0 1 0\n", NULL, "--radius 1", "0+1/2 "},
        {"Label,ID,TRACK_ID,POSITION_X,POSITION_Y,FRAME,RADIUS\nLabel,Spot ID,Track ID,X,Y,Frame,Radius\n"
         "Label,Spot ID,Track ID,X,Y,Frame,R\na,10,0,0,0,0,2\nb,11,1,3,0,0,2\n",
         NULL, "", "0+0/1 "},
        {"frame,id,x,y,X\n0,a,0,0,0\n0,b,1,0,9\n", NULL, "--radius 1", "0+a/b "},
        // Times.
        {"s,id,x,y\n0.5,a,0,0\n0.5,b,1,0\n", "frame=s", "--radius 1", "0+a/b "},
        {"time,frameId,id,x,y\n12:00:00,4,a,0,0\n12:00:00,4,b,1,0\n", "time=time", "--radius 1", "4+a/b "},
        // Sizes.
        {"frame,id,x,y,width,height\n1,1,0,0,100,200\n1,2,90,0,40,80\n", NULL, "", "1+1/2 "},
        {"frame,id,x,y,radius,half_x,half_y\n0,a,0,0,0.1,1,1\n0,b,1,0,0.1,1,1\n", "size_z=none", "",
         "0+a/b "},
        {"frame,id,x,y,z,half_x,half_y\n0,a,0,0,1,1,1\n0,b,1,0,2,1,1\n", NULL, "", "0+a/b "},
        {"frame,id,x,y,z,p,q\n0,a,0,0,1,1,1\n0,b,1,0,2,1,1\n", "size_x=p,size_y=q", "", "0+a/b "},
        // Rows that are no object's, or another run's.
        {"frame,id,x,y\n0,a,0,0\n0,b,1,0\n1,a,0,0\n1,b,NaN,NaN\n", NULL, "--radius 1", "0+a/b 1-b/a "},
        {"frame,Track ID,x,y\n0,a,0,0\n0,b,1,0\n0,,1,0\n", "id=track_id", "--radius 1", "0+a/b "},
        {"0 -1 0 0 -1000\n0 -1 0 0 -1000\n0 1 0 0 1\n0 2 1 0 1\n", "radius=5", "", "0+1/2 "},
        {"play,frame,id,x,y,s\n7,0,a,0,0,0.5\n7,0,b,1,0,0.5\n8,0,a,0,0,0.1\n8,0,b,9,0,0.2\n", NULL,
         "--radius 1", "0+a/b "},
        {"frame,id,x,y\n0,a,0,0\n0,b,1,0\nIn all,2,,\n", NULL, "--radius 1", "0+a/b "},
        {"side,playId,frame,id,x,y\nl,7,0,a,0,0\nl,7,0,b,1,0\nr,8,0,a,0,0\nl,9,0,a,0,0\n", NULL, "--radius 1",
         "0+a/b "},
        {"0,a,0,0\n0,b,1,0\n0,c,0,0\n0,c,0,0\n", NULL, "--radius 1", "0+a/b "},
    };
    for (size_t i = 0; i < COUNT_OF(stories); i++)
        follow(&stories[i], 1);
}

static void one_step_mends_each_misreading(void **state)
{
    (void)state;
    static const story stories[] = {
        {"frame,id,x,y,half_x,half_y,yaw\n1,a,10,20,2.3,0.9,90\n1,b,13.5,20,2.3,0.9,90\n", NULL, "", ""},
        {"frame,id,x,y,half_x,half_y,yaw\n1,a,10,20,2.3,0.9,1.57\n1,b,13.5,20,2.3,0.9,1.57\n", NULL, "", ""},
        {"frame,id,x,y,half_x,half_y,a\n1,a,10,20,2.3,0.9,1.57\n1,b,13.5,20,2.3,0.9,1.57\n", "yaw=a", "", ""},
        {"frame,id,x,y,half_x,half_y,a\n1,a,10,20,2.3,0.9,180\n1,b,14.5,20,2.3,0.9,180\n", "yaw_radians=a",
         "", "1+a/b "},
        {"frame,id,x,y,size_x,size_y\n0,a,0,0,4,4\n0,b,3,0,4,4\n", NULL, "--radius 1", "0+a/b "},
        {"frame,id,x,y,z (m)\n0,a,0,0,0\n0,b,0,0,5\n", NULL, "--radius 1", ""},
        {"frame,id,x,y,z\n0,a,0,0,1.95\n0,b,0.5,0,1.55\n", NULL, "--radius 0.3", "0+a/b "},
        {"frame,id,track_id,x,y\n0,1,a,0,0\n0,2,b,1,0\n1,3,a,0,0\n1,4,b,1,0\n", NULL, "--radius 1", "0+a/b "},
        {"1 10 0 0\n1 11 10 0\n2 10 500 0\n2 11 510 0\n", NULL, "--radius 30", ""},
        {"0,a,0,0\n1,b,1,0\n2,a,0,0\n3,b,1,0\n", NULL, "--radius 1", "1+b/a "},
        {"0,a,0,0\n0,b,9,0\n0,-1,0,0\n", NULL, "--radius 1", ""},
    };
    for (size_t i = 0; i < COUNT_OF(stories); i++)
        follow(&stories[i], 1);
}

static void nothing_is_guessed_that_the_headings_leave_open(void **state)
{
    (void)state;
    static const char *const tables[][2] = {
        {"frame,who,x,y\n0,a,0,0\n", "--columns id=COLUMN with"},
        {"frame,id,lat,lon\n0,a,0,0\n", "--columns x=COLUMN,y=COLUMN with"},
        {"frame,id,x,y,length,width\n0,a,0,0,4,2\n", "add the columns of a size"},
        {"frame,id,x,y,width,height\n0,a,0,0,4,2\n", "if they are its centre, use --columns size_x=width,"},
        {"frame,x1,y1,x2,y2\n0,0,0,4,2\n", "use --columns frame=frame,x=2,y=3 --repeat 2"},
        {"frame,x,y,x,y\n0,0,0,4,2\n", "use --columns frame=frame,x=2,y=3 --repeat 2"},
        {"frame,x,y,vx,vy\n0,0,0,4,2\n", "--columns id=COLUMN"},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_file("t.csv", tables[i][0]);
        expect_failure("overlap run t.csv", tables[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_mends_each_refusal),
        cmocka_unit_test(one_step_mends_each_misreading),
        cmocka_unit_test(nothing_is_guessed_that_the_headings_leave_open),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
