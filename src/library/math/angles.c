// Degrees to rotations. The C library's sine and cosine differ between platforms, so these are our own.
#include "base/float_mode.h"
#include "math/transform.h"

// A direction in the plane: a cosine and a sine, times any positive factor.
typedef struct heading {
    double x, y;
} heading;

// The Taylor series of the cosine (`power` 0) or of sin(x) / x (`power` 1), by Horner's rule.
// Up to 45 degrees the first term left out is below 1e-20.
static double series(double squared_radians, int power)
{
    double sum = 1;
    for (int n = 18 + power; n > 1; n -= 2) {
        sum = 1 - sum * squared_radians / (n * (n - 1));
    }
    return sum;
}

static heading small_heading(double degrees)
{
    // Whole numbers keep products of quarter turns exact until they are normalised.
    if (fabs(degrees) == 45) {
        return (heading){1, degrees / 45};
    }
    double radians = degrees * 0.017453292519943295;
    return (heading){series(radians * radians, 0), radians * series(radians * radians, 1)};
}

// Reducing in degrees is exact, however large the angle.
static heading half_angle(double degrees)
{
    double half = fmod(degrees, 720) / 2;
    int quarters = (int)(half / 90 + (half < 0 ? -0.5 : 0.5));
    heading result = small_heading(half - 90 * quarters);
    for (int turn = 0; turn < (quarters + 4) % 4; turn++) {
        result = (heading){-result.y, result.x};
    }
    return result;
}

ovl_quat ovl_quat_from_angles(double pitch, double yaw, double roll)
{
    OVL_USE_DEFAULT_MODE();
    if (!isfinite(pitch) || !isfinite(yaw) || !isfinite(roll)) {
        return (ovl_quat){NAN, NAN, NAN, NAN}; // which every call refuses
    }
    heading x = half_angle(-roll);
    heading y = half_angle(-pitch);
    heading z = half_angle(yaw);
    ovl_quat tilt = ovl_compose((ovl_quat){0, y.y, 0, y.x}, (ovl_quat){x.y, 0, 0, x.x});
    ovl_quat q = ovl_normalise(ovl_compose((ovl_quat){0, 0, z.y, z.x}, tilt));

    // Adding zero turns -0 into 0.
    OVL_BEFORE_MODE_ENDS ovl_quat rotation = {q.x + 0.0, q.y + 0.0, q.z + 0.0, q.w + 0.0};
    return rotation;
}
