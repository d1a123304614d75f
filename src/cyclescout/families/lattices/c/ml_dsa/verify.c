#include "ml_dsa/ml_dsa.h"

CS_ROUTINE bool cs_dsa_are_hints_valid(const cs_dsa_program *program, const uint8_t *hints)
{
    CS_TRACE((), (rows, places, zeros));
    size_t index = 0;
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++) {
        CS_COUNT(rows, 1);
        const size_t end = hints[program->most_hints + row];
        if (end < index || end > program->most_hints)
            return false;
        LATTICE_ROLLED
        for (int previous = -1; index != end; previous = hints[index++]) {
            CS_COUNT(places, 1);
            if (hints[index] <= previous)
                return false;
        }
    }
    LATTICE_ROLLED
    for (; index != program->most_hints; index++) {
        CS_COUNT(zeros, 1);
        if (hints[index])
            return false;
    }
    return true;
}

/* Starts the hash of the commitment with the message's digest. */
CS_INLINE void absorb_message(const cs_dsa_program *program, const uint8_t *public_key, const cs_dsa_message *message,
                              cs_dsa_verifier *verifier)
{
    cs_sponge *const sponge = &verifier->commitment;
    uint8_t *const digest = (uint8_t *)verifier->sampler.slice;
    if (!program->has_expanded_key) {
        cs_sponge_start(sponge, CS_SHAKE256_RATE);
        cs_sponge_absorb(program->keccak, sponge, public_key, CS_SEED_BYTES + CS_DSA_T1_BYTES * program->rows);
        cs_sponge_finish(program->keccak, sponge, CS_SHAKE);
        cs_sponge_squeeze(program->keccak, sponge, digest, CS_DSA_DIGEST_BYTES);
    }
    cs_dsa_digest(program->keccak, sponge, digest, program->has_expanded_key ? public_key : digest, message);
    cs_sponge_start(sponge, CS_SHAKE256_RATE);
    cs_sponge_absorb(program->keccak, sponge, digest, CS_DSA_DIGEST_BYTES);
}

CS_ROUTINE void cs_dsa_verify(const cs_dsa_program *program, uint8_t *is_valid, const uint8_t *public_key,
                              const uint8_t *signature, const cs_dsa_message *message, cs_dsa_verifier *verifier)
{
    CS_TRACE((), (rows, columns));
    const uint8_t *const responses = signature + program->commitment_bytes;
    const uint8_t *const hints = responses + program->mask_bytes * program->columns;
    *is_valid = 0;
    if (message->context_bytes > CS_DSA_MOST_CONTEXT_BYTES || !cs_dsa_are_hints_valid(program, hints))
        return;
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++) {
        CS_COUNT(columns, 1);
        int32_t *const p = verifier->polynomials[program->keeps_responses ? CS_DSA_RESPONSES + column : CS_DSA_SUM];
        program->unpack_mask(p, responses + program->mask_bytes * column);
        if (!cs_dsa_is_below(p, (int32_t)(program->gamma1 - program->beta)))
            return;
        if (program->keeps_responses)
            program->forward(p);
    }
    if (program->keeps_responses) {
        cs_dsa_take_challenge(program, &verifier->sampler, signature);
        cs_dsa_transform_challenge(program, &verifier->sampler, verifier->polynomials[CS_DSA_CHALLENGE]);
    }
    absorb_message(program, public_key, message, verifier);

    int32_t *const sum = verifier->polynomials[CS_DSA_SUM];
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++) {
        CS_COUNT(rows, 1);
        program->row(program, verifier, public_key, signature, row);
        program->inverse(sum);
        const uint8_t *const ends = hints + program->most_hints;
        const unsigned first = row ? ends[row - 1] : 0;
        program->use_hints((uint8_t *)sum, sum, hints + first, ends[row] - first);
        cs_sponge_absorb(program->keccak, &verifier->commitment, (uint8_t *)sum, program->high_bytes);
    }
    cs_sponge_finish(program->keccak, &verifier->commitment, CS_SHAKE);
    cs_sponge_squeeze(program->keccak, &verifier->commitment, (uint8_t *)sum, program->commitment_bytes);
    *is_valid = !lattice_difference((uint8_t *)sum, signature, program->commitment_bytes);
}
