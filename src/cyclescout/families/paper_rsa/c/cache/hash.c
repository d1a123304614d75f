#include "cache/cache.h"

CS_ROUTINE cs_limb cs_cache_hash(const cs_limb *a, size_t n)
{
    CS_TRACE((n), ());
    /* One addition a limb keeps a miss cheap. Keys that collide cost a comparison, never a wrong answer. */
    cs_limb sum = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++)
        sum += a[i];
    return sum * 0x9e3779b9u; /* 2^32 / the golden ratio, which mixes the sum into the top bits */
}
