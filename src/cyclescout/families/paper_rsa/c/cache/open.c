#include "cache/cache.h"

CS_ROUTINE cs_limb *cs_cache_open(cs_cache *cache, cs_limb *memory, size_t head_limbs, size_t tail_limbs,
                                  size_t value_limbs)
{
    CS_TRACE((), ());
    cache->memory = memory;
    cache->head_limbs = head_limbs;
    cache->tail_limbs = tail_limbs;
    cache->slot_limbs = head_limbs + tail_limbs + value_limbs;
    cache->memory_limbs = CS_CACHE_SLOTS * (1 + cache->slot_limbs);
    cs_mp_zero(memory, CS_CACHE_SLOTS);
    return memory + cache->memory_limbs;
}
