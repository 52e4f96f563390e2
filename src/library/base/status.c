#include <overlap/types.h>

#define TEXT(token) #token
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *ovl_version(void)
{
    return VERSION_TEXT(OVL_VERSION_MAJOR, OVL_VERSION_MINOR, OVL_VERSION_PATCH);
}

const char *ovl_status_message(ovl_status status)
{
    static const char messages[][72] = {
        [OVL_OK] = "no error",
        [OVL_ERROR_INVALID_ARGUMENT] = "an argument is missing, unknown or in conflict with another",
        [OVL_ERROR_INVALID_NUMBER] = "a number is not finite, a size is negative or a quaternion is zero",
        [OVL_ERROR_STALE_HANDLE] = "the handle is null or names something destroyed",
        [OVL_ERROR_UNKNOWN_BONE] = "there is no such bone or socket",
        [OVL_ERROR_CYCLE] = "the attachment would form a cycle",
        [OVL_ERROR_SCOPE_OPEN] = "not allowed while a scope is open",
        [OVL_ERROR_NO_SCOPE] = "the component has no open scope",
        [OVL_ERROR_IN_CALLBACK] = "not allowed inside a handler or hook",
        [OVL_ERROR_CASCADE_LIMIT] = "handlers have reached the cascade limit",
        [OVL_ERROR_LIMIT] = "past a limit of the library",
        [OVL_ERROR_UNSUPPORTED] = "not supported by this build or processor",
        [OVL_ERROR_OUT_OF_MEMORY] = "out of memory",
        [OVL_ERROR_WORLD_FAILED] = "the world ran out of memory earlier: restore or destroy it",
        [OVL_ERROR_CORRUPT] = "the world's state is corrupt",
        [OVL_ERROR_CUT_SHORT] = "the save or recording is cut short",
        [OVL_ERROR_DAMAGED] = "the save or recording is damaged",
        [OVL_ERROR_WRITE_FAILED] = "a write failed",
        [OVL_ERROR_DEPARTED] = "the replay departs from the recorded run",
        [OVL_ERROR_NOT_REMEMBERED] = "the world does not remember that time",
    };
    return (size_t)status < sizeof messages / sizeof *messages ? messages[status] : "unknown status";
}
