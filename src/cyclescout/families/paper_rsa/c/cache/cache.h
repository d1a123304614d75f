/*
 * A bounded hash table from numbers to numbers. A key has a head and, optionally, a tail.
 * Its time reveals which keys repeat.
 */
#ifndef CS_CACHE_H
#define CS_CACHE_H

#include "mp/mp.h"

enum { CS_CACHE_SLOT_BITS = 5, CS_CACHE_SLOTS = 1 << CS_CACHE_SLOT_BITS, CS_CACHE_PROBES = 4 };

typedef struct {
    cs_limb *memory; /* a tag for each slot, 0 if it is empty; then each slot's key and value */
    size_t memory_limbs;
    size_t head_limbs, tail_limbs, slot_limbs;
} cs_cache;

/* Starts an empty table in `memory`, and returns the first limb that it does not keep. */
cs_limb *cs_cache_open(cs_cache *cache, cs_limb *memory, size_t head_limbs, size_t tail_limbs, size_t value_limbs);

/* Points `value` to the key's value. If the key was absent it returns false, and the caller must write the value. */
bool cs_cache_find(const cs_cache *cache, const cs_limb *head, const cs_limb *tail, cs_limb **value);

cs_limb cs_cache_hash(const cs_limb *a, size_t n);

#endif
