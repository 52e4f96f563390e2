#include "compare/options.h"

const char *const compare_mode_names[COMPARE_MODE_COUNT] = {"order", "frame", "state"};
