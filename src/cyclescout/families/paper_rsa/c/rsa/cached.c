/* The pre-ME cache: a block seen before needs no exponentiation. */
#include "rsa/rsa.h"

CS_ROUTINE cs_limb *cs_rsa_prepare_cached(cs_rsa *rsa, cs_limb *memory)
{
    CS_TRACE((), ());
    memory = rsa->program->prepare_behind_cache(rsa, memory);
    return cs_cache_open(&rsa->cache, memory, rsa->program->block_limbs, 0, rsa->key->n->limbs);
}

CS_ROUTINE void cs_rsa_cached(cs_limb *r, const cs_limb *block, const cs_rsa *rsa, cs_limb *scratch)
{
    CS_TRACE((), (misses));
    cs_limb *value;
    if (cs_cache_find(&rsa->cache, block, NULL, &value)) {
        cs_mp_copy(r, value, rsa->key->n->limbs);
        return;
    }
    CS_COUNT(misses, 1);
    rsa->program->operate_on_miss(r, block, rsa, scratch);
    cs_mp_copy(value, r, rsa->key->n->limbs);
}
