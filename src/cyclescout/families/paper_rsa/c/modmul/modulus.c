#include "modmul/modmul.h"

CS_ROUTINE cs_limb *cs_modulus_open(cs_modulus *m, const cs_multiplier *multiplier, const cs_limb *value, size_t limbs,
                                    cs_limb *memory)
{
    CS_TRACE((), (preparations, caches));
    m->multiplier = multiplier;
    m->value = value;
    m->limbs = limbs;
    m->cache.memory = NULL;
    m->cache.memory_limbs = 0;
    cs_divisor_prepare(&m->divisor, value, limbs, memory);
    memory += limbs;
    if (multiplier->prepare) {
        CS_COUNT(preparations, 1);
        memory = multiplier->prepare(m, memory);
    }
    if (multiplier->prepare_cache) {
        CS_COUNT(caches, 1);
        memory = multiplier->prepare_cache(m, memory);
    }
    return memory;
}
