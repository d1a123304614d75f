/* Of a secret number, timing reveals only its length as given, that of a prime in bits, and whether it is refused. */
#include "api/internal.h"

/* Into zeroed limbs. Returns whether the number fits. */
static bool read_number(cs_limb *limbs, size_t words, const cyclescout_bytes *number)
{
    size_t room = words * CS_LIMB_BYTES, excess = number->length > room ? number->length - room : 0;
    unsigned beyond = 0;
    for (size_t i = 0; i < excess; i++)
        beyond |= number->data[i];
    if (number->length)
        cs_mp_from_bytes(limbs, number->data + excess, number->length - excess);
    return !beyond;
}

static size_t bit_length(const cs_limb *limbs, size_t words)
{
    size_t bits = words * CS_LIMB_BITS;
    while (bits && !(limbs[(bits - 1) / CS_LIMB_BITS] >> (bits - 1) % CS_LIMB_BITS))
        bits--;
    return bits;
}

static cyclescout_status pack_pair(cs_limb *packed, const cyclescout_stage *stage, size_t index,
                                   const cyclescout_bytes *const *numbers, cs_limb *workspace)
{
    const cyclescout_room *room = &stage->rooms[index];
    cs_limb *modulus = packed + CYCLESCOUT_PAIR_HEADER_WORDS, *exponent = modulus + room->modulus_words;
    if (!read_number(modulus, room->modulus_words, numbers[0]))
        return CYCLESCOUT_WRONG_KEY_SIZE;
    size_t bits = bit_length(modulus, room->modulus_words);
    if (!(modulus[0] & 1))
        return CYCLESCOUT_BAD_KEY;
    if (bits < room->min_bits || bits > room->max_bits)
        return CYCLESCOUT_WRONG_KEY_SIZE;
    if (stage->takes_modulus && !stage->takes_modulus(modulus))
        return CYCLESCOUT_BAD_KEY;
    packed[0] = (uint32_t)bits;

    /* Every exponent of RSA is odd. A secret one counts as long as its modulus. */
    if (room->exponent_words) {
        bool is_secret = index > 0;
        if (!read_number(exponent, room->exponent_words, numbers[1]))
            return is_secret ? CYCLESCOUT_BAD_KEY : CYCLESCOUT_WRONG_KEY_SIZE;
        packed[1] = (uint32_t)(is_secret ? bits : bit_length(exponent, room->exponent_words));
        if (!(exponent[0] & 1) || packed[1] < 2 || (is_secret && !cs_ct_below(exponent, modulus, room->modulus_words)))
            return CYCLESCOUT_BAD_KEY;
    }
    if (room->stored_words) {
        cs_limb *stored = exponent + room->exponent_words;
        const cs_ring_modulus own = {modulus, bits, stored};
        cs_ring ring;
        cs_ring_open(&ring, stage->program->ring, &own, workspace);
        cyclescout_store_constant(stage, stored, &ring, workspace);
    }
    return CYCLESCOUT_OK;
}

static CS_ROUTINE cyclescout_status pack(cs_limb *packed, const cyclescout_stage *stage,
                                         const cyclescout_numbers *numbers, cs_limb *workspace)
{
    bool has_crt = stage->pair_count == CYCLESCOUT_MAX_PAIRS;
    const cyclescout_bytes *const pairs[CYCLESCOUT_MAX_PAIRS][2] = {
        {&numbers->modulus, &numbers->e},
        {has_crt ? &numbers->p : &numbers->modulus, has_crt ? &numbers->dp : &numbers->d},
        {&numbers->q, &numbers->dq},
    };
    *packed++ = stage->tag;
    for (size_t i = 0; i < stage->pair_count; i++) {
        cyclescout_status status = pack_pair(packed, stage, i, pairs[i], workspace);
        if (status != CYCLESCOUT_OK)
            return status;
        const cyclescout_room *room = &stage->rooms[i];
        packed += CYCLESCOUT_PAIR_HEADER_WORDS + room->modulus_words + room->exponent_words + room->stored_words;
    }
    const cyclescout_bytes *q_inverse = &numbers->q_inverse;
    if (has_crt && !(q_inverse->length && read_number(packed, stage->rooms[1].modulus_words, q_inverse)))
        return CYCLESCOUT_BAD_KEY;
    return CYCLESCOUT_OK;
}

cyclescout_status cyclescout_key_pack(uint32_t *packed, size_t packed_words, const cyclescout_stage *stage,
                                      const cyclescout_numbers *numbers, uint32_t *workspace, size_t workspace_words)
{
    cs_mp_zero(packed, packed_words);
    if (packed_words < stage->packed_words)
        return CYCLESCOUT_WRONG_LENGTH;
    if (workspace_words < stage->workspace_words)
        return CYCLESCOUT_SHORT_WORKSPACE;
    cyclescout_status status = pack(packed, stage, numbers, workspace);
    cyclescout_wipe(workspace, stage->workspace_words);
    if (stage->operation == CYCLESCOUT_RSA_PRIVATE)
        cyclescout_wipe_frames(stage->packing_stack_bytes);
    if (status != CYCLESCOUT_OK)
        cyclescout_wipe(packed, stage->packed_words);
    return status;
}
