/* What signer and verifier both compute: the message's digest, and the matrix. */
#include "ml_dsa/ml_dsa.h"

CS_ROUTINE void cs_dsa_digest(const cs_keccak *keccak, cs_sponge *sponge, uint8_t *digest, const uint8_t *key_digest,
                              const cs_dsa_message *message)
{
    CS_TRACE((), ());
    const uint8_t prefix[] = {0, (uint8_t)message->context_bytes};
    cs_sponge_start(sponge, CS_SHAKE256_RATE);
    cs_sponge_absorb(keccak, sponge, key_digest, CS_DSA_DIGEST_BYTES);
    cs_sponge_absorb(keccak, sponge, prefix, sizeof prefix);
    cs_sponge_absorb(keccak, sponge, message->context, message->context_bytes);
    cs_sponge_absorb(keccak, sponge, message->data, message->bytes);
    cs_sponge_finish(keccak, sponge, CS_SHAKE);
    cs_sponge_squeeze(keccak, sponge, digest, CS_DSA_DIGEST_BYTES);
}

CS_ROUTINE void cs_dsa_sample_row(const cs_dsa_program *program, cs_sponge *sponge, int32_t *entries,
                                  const uint8_t *seed, size_t row)
{
    CS_TRACE((), (columns));
    CS_COUNT(columns, program->columns);
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++, entries += CS_COEFFICIENTS) {
        cs_dsa_start_entry(program->keccak, sponge, seed, 256 * row + column);
        cs_dsa_uniform(program->keccak, sponge, entries, 0, CS_COEFFICIENTS);
    }
}

CS_ROUTINE void cs_dsa_add_entry(const cs_dsa_program *program, cs_dsa_sampler *sampler, int32_t *sum, const int32_t *p,
                                 const uint8_t *seed, size_t indices)
{
    CS_TRACE((), ());
    cs_dsa_start_entry(program->keccak, &sampler->sponge, seed, indices);
    LATTICE_ROLLED
    for (unsigned first = 0, surplus = 0; first != CS_COEFFICIENTS; first += CS_DSA_SLICE) {
        surplus = cs_dsa_uniform(program->keccak, &sampler->sponge, sampler->slice, surplus, CS_DSA_SLICE);
        program->dot(sum + first, sampler->slice, p + first, CS_DSA_SLICE);
    }
}
