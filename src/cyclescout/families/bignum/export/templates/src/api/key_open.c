#include "api/internal.h"

cyclescout_status cyclescout_key_open(cyclescout_key *key, const cyclescout_stage *stage, const uint32_t *packed)
{
    cyclescout_open_key *open = (void *)key;
    open->stage = NULL;
    if (*packed++ != stage->tag)
        return CYCLESCOUT_WRONG_STAGE;
    for (size_t i = 0; i < stage->pair_count; i++) {
        const cyclescout_room *room = &stage->rooms[i];
        size_t bits = packed[0], exponent_bits = packed[1];
        if (bits < room->min_bits || bits > room->max_bits || exponent_bits > room->exponent_words * CS_LIMB_BITS ||
            (room->exponent_words && !exponent_bits))
            return CYCLESCOUT_BAD_KEY;
        const cs_limb *modulus = packed + CYCLESCOUT_PAIR_HEADER_WORDS, *exponent = modulus + room->modulus_words;
        const cs_limb *stored = exponent + room->exponent_words;
        if (stage->takes_modulus && !stage->takes_modulus(modulus))
            return CYCLESCOUT_BAD_KEY;
        open->pairs[i].modulus = (cs_ring_modulus){modulus, bits, stored};
        open->pairs[i].exponent = (cs_exponent){exponent, exponent_bits};
        open->pairs[i].key = (cs_pk_key){&open->pairs[i].modulus, &open->pairs[i].exponent};
        packed = stored + room->stored_words;
    }
    /* The program knows whether the second pair is the whole key or p. */
    const cs_pk_key *second = &open->pairs[1].key;
    if (stage->operation == CYCLESCOUT_GROUP_POWER)
        open->group = (cs_pk_group){&open->pairs[0].modulus, stage->group_exponent_bits};
    else
        open->private_key = (cs_pk_private_key){&open->pairs[0].key, second, second, &open->pairs[2].key, packed};
    open->stage = stage;
    return CYCLESCOUT_OK;
}

size_t cyclescout_modulus_bytes(const cyclescout_key *key)
{
    const cyclescout_open_key *open = cyclescout_opened(key);
    return open->stage ? (open->pairs[0].modulus.bits + 7) / 8 : 0;
}
