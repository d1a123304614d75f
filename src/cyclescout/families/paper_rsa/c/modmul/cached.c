/* The intra-MM cache: it stands in front of one step of a multiplier, and remembers that step's results. */
#include "modmul/modmul.h"

CS_ROUTINE cs_limb *cs_prepare_half_cache(cs_modulus *m, cs_limb *memory)
{
    CS_TRACE((), ());
    return cs_cache_open(&m->cache, memory, m->limbs, 0, m->limbs);
}

CS_ROUTINE cs_limb *cs_prepare_pair_cache(cs_modulus *m, cs_limb *memory)
{
    CS_TRACE((), ());
    return cs_cache_open(&m->cache, memory, m->limbs, m->limbs, m->limbs);
}

CS_ROUTINE void cs_modmul_cached(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), (misses));
    cs_limb *value;
    if (!cs_cache_find(&m->cache, a, b, &value)) {
        CS_COUNT(misses, 1);
        m->multiplier->multiply_on_miss(value, a, b, m, scratch);
    }
    cs_mp_copy(r, value, m->limbs);
}

CS_ROUTINE void cs_reduce_cached(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), (misses));
    cs_limb *value;
    if (!cs_cache_find(&m->cache, t, t + m->limbs, &value)) {
        CS_COUNT(misses, 1);
        m->multiplier->reduce_on_miss(value, t, m, scratch);
    }
    cs_mp_copy(r, value, m->limbs);
}
