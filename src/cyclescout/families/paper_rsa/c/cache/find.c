#include "cache/cache.h"

CS_INLINE cs_limb *slot_at(const cs_cache *cache, size_t index)
{
    return cache->memory + CS_CACHE_SLOTS + index * cache->slot_limbs;
}

CS_ROUTINE bool cs_cache_find(const cs_cache *cache, const cs_limb *head, const cs_limb *tail, cs_limb **value)
{
    CS_TRACE((), (hits, further_probes, evictions, tails));
    size_t head_limbs = cache->head_limbs, tail_limbs = cache->tail_limbs;
    cs_limb *tags = cache->memory;
    cs_limb tag = cs_cache_hash(head, head_limbs);
    if (tail_limbs) {
        CS_COUNT(tails, 1);
        tag += 2 * cs_cache_hash(tail, tail_limbs);
    }
    tag |= 1;

    size_t home = tag >> (CS_LIMB_BITS - CS_CACHE_SLOT_BITS), index = home;
    for (size_t probe = 1; tags[index]; probe++) {
        cs_limb *slot = slot_at(cache, index);
        if (tags[index] == tag && !cs_mp_compare(slot, head, head_limbs) &&
            (!tail_limbs || !cs_mp_compare(slot + head_limbs, tail, tail_limbs))) {
            CS_COUNT(hits, 1);
            *value = slot + head_limbs + tail_limbs;
            return true;
        }
        if (probe == CS_CACHE_PROBES) {
            CS_COUNT(evictions, 1);
            index = home;
            break;
        }
        CS_COUNT(further_probes, 1);
        index = (home + probe) % CS_CACHE_SLOTS;
    }

    cs_limb *slot = slot_at(cache, index);
    tags[index] = tag;
    cs_mp_copy(slot, head, head_limbs);
    if (tail_limbs)
        cs_mp_copy(slot + head_limbs, tail, tail_limbs);
    *value = slot + head_limbs + tail_limbs;
    return false;
}
