/* The verifier's rows, from the one that keeps most to the one that keeps least. */
#include "ml_dsa/ml_dsa.h"

CS_INLINE void transform_t1(const cs_dsa_program *program, int32_t *p, const uint8_t *public_key, size_t row)
{
    cs_dsa_unpack_t1(p, public_key + CS_SEED_BYTES + CS_DSA_T1_BYTES * row);
    program->forward(p);
}

CS_INLINE int32_t *begin_sum(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                             size_t row)
{
    int32_t *const sum = verifier->polynomials[CS_DSA_SUM];
    transform_t1(program, sum, public_key, row);
    program->multiply(sum, sum, verifier->polynomials[CS_DSA_CHALLENGE], CS_COEFFICIENTS);
    return sum;
}

CS_ROUTINE void cs_dsa_row_stored(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                                  const uint8_t *signature, size_t row)
{
    CS_TRACE((), ());
    (void)signature;
    const int32_t *const entries = (const int32_t *)(const void *)(public_key + CS_DSA_DIGEST_BYTES) +
                                   CS_COEFFICIENTS * (program->columns + 1) * row;
    const int32_t *const t1 = entries + CS_COEFFICIENTS * program->columns;
    program->multiply(verifier->polynomials[CS_DSA_SUM], t1, verifier->polynomials[CS_DSA_CHALLENGE], CS_COEFFICIENTS);
    program->dot(verifier->polynomials[CS_DSA_SUM], entries, verifier->polynomials[CS_DSA_RESPONSES], CS_COEFFICIENTS);
}

CS_ROUTINE void cs_dsa_row_whole(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                                 const uint8_t *signature, size_t row)
{
    CS_TRACE((), ());
    (void)signature;
    int32_t *const entries = verifier->polynomials[CS_DSA_RESPONSES + program->columns];
    cs_dsa_sample_row(program, &verifier->sampler.sponge, entries, public_key, row);
    int32_t *const sum = begin_sum(program, verifier, public_key, row);
    program->dot(sum, entries, verifier->polynomials[CS_DSA_RESPONSES], CS_COEFFICIENTS);
}

CS_ROUTINE void cs_dsa_row_streamed(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                                    const uint8_t *signature, size_t row)
{
    CS_TRACE((), (columns));
    CS_COUNT(columns, program->columns);
    (void)signature;
    int32_t *const sum = begin_sum(program, verifier, public_key, row);
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++) {
        const int32_t *const response = verifier->polynomials[CS_DSA_RESPONSES + column];
        cs_dsa_add_entry(program, &verifier->sampler, sum, response, public_key, 256 * row + column);
    }
}

/* Every factor is transformed again in the one whole polynomial, while the sum waits in the narrow one. */
CS_ROUTINE void cs_dsa_row_narrow(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                                  const uint8_t *signature, size_t row)
{
    CS_TRACE((), (columns));
    CS_COUNT(columns, program->columns);
    int32_t *const p = verifier->polynomials[CS_DSA_SUM], *const slice = verifier->sampler.slice;
    cs_dsa_narrow *const narrow = (cs_dsa_narrow *)(void *)verifier->polynomials[CS_DSA_SUM + 1];
    cs_dsa_take_challenge(program, &verifier->sampler, signature);
    cs_dsa_transform_challenge(program, &verifier->sampler, p);
    cs_dsa_narrow_all(narrow, p);
    transform_t1(program, p, public_key, row);
    LATTICE_ROLLED
    for (unsigned first = 0; first != CS_COEFFICIENTS; first += CS_DSA_SLICE) {
        cs_dsa_widen(slice, narrow, first);
        program->multiply(p + first, p + first, slice, CS_DSA_SLICE);
    }
    cs_dsa_narrow_all(narrow, p);

    const uint8_t *responses = signature + program->commitment_bytes;
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++, responses += program->mask_bytes) {
        program->unpack_mask(p, responses);
        program->forward(p);
        cs_dsa_start_entry(program->keccak, &verifier->sampler.sponge, public_key, 256 * row + column);
        LATTICE_ROLLED
        for (unsigned first = 0, surplus = 0; first != CS_COEFFICIENTS; first += CS_DSA_SLICE) {
            surplus = cs_dsa_uniform(program->keccak, &verifier->sampler.sponge, slice, surplus, CS_DSA_SLICE);
            program->multiply(slice, slice, p + first, CS_DSA_SLICE);
            cs_dsa_add_to_narrow(narrow, slice, first);
        }
    }
    LATTICE_ROLLED
    for (unsigned first = 0; first != CS_COEFFICIENTS; first += CS_DSA_SLICE)
        cs_dsa_widen(p + first, narrow, first);
}
