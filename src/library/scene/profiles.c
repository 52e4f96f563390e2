// Unreal's usual collision presets.
#include <overlap/components.h>

typedef struct preset {
    char name[20];
    uint8_t channel, response, response_to_visibility;
    bool collision;
} preset;

static const preset presets[] = {
    [OVL_PROFILE_PAWN] = {"Pawn", OVL_CHANNEL_PAWN, OVL_BLOCK, OVL_IGNORE, true},
    [OVL_PROFILE_TRIGGER] = {"Trigger", OVL_CHANNEL_WORLD_DYNAMIC, OVL_OVERLAP, OVL_IGNORE, true},
    [OVL_PROFILE_BLOCK_ALL] = {"BlockAll", OVL_CHANNEL_WORLD_STATIC, OVL_BLOCK, OVL_BLOCK, true},
    [OVL_PROFILE_BLOCK_ALL_DYNAMIC] = {"BlockAllDynamic", OVL_CHANNEL_WORLD_DYNAMIC, OVL_BLOCK, OVL_BLOCK,
                                       true},
    [OVL_PROFILE_OVERLAP_ALL] = {"OverlapAll", OVL_CHANNEL_WORLD_STATIC, OVL_OVERLAP, OVL_OVERLAP, true},
    [OVL_PROFILE_OVERLAP_ALL_DYNAMIC] = {"OverlapAllDynamic", OVL_CHANNEL_WORLD_DYNAMIC, OVL_OVERLAP,
                                         OVL_OVERLAP, true},
    [OVL_PROFILE_NO_COLLISION] = {"NoCollision", OVL_CHANNEL_WORLD_STATIC, OVL_BLOCK, OVL_BLOCK, false},
};

const char *ovl_profile_name(ovl_profile profile)
{
    return (size_t)profile < sizeof presets / sizeof *presets ? presets[profile].name : NULL;
}

ovl_status ovl_apply_profile(ovl_filter *filter, ovl_profile profile)
{
    if (!filter || !ovl_profile_name(profile))
        return OVL_ERROR_INVALID_ARGUMENT;
    const preset *chosen = &presets[profile];
    filter->channel = chosen->channel;
    filter->collision = chosen->collision;
    memset(filter->responses, chosen->response, sizeof filter->responses);
    filter->responses[OVL_CHANNEL_VISIBILITY] = chosen->response_to_visibility;
    return OVL_OK;
}
