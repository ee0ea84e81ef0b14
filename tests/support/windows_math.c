/* Some of MinGW's functions are no reference: its sine and cosine know pi to only 66 bits, and its
 * fma overflows in the product. These take their place, with those of Windows' own C library. */
#include <math.h>

#ifdef _WIN32
#include <windows.h>

#define FROM_WINDOWS(type, name, parameters, value)                                                \
    type name parameters                                                                           \
    {                                                                                              \
        static type(*theirs) parameters;                                                           \
        if (!theirs)                                                                               \
            theirs = (type(*) parameters)(void (*)(void))GetProcAddress(                           \
                LoadLibraryA("ucrtbase.dll"), #name);                                              \
        return value;                                                                              \
    }
FROM_WINDOWS(double, sin, (double x), theirs(x))
FROM_WINDOWS(double, cos, (double x), theirs(x))
FROM_WINDOWS(float, fmaf, (float x, float y, float z), theirs(x, y, z))
/* Wine's loses the sign of a product that underflows, when it adds 0. */
FROM_WINDOWS(double, fma, (double x, double y, double z),
             x != 0 && y != 0 && z == 0 ? x * y : theirs(x, y, z))

long double sinl(long double x)
{
    return sin((double)x);
}

long double cosl(long double x)
{
    return cos((double)x);
}
#endif
