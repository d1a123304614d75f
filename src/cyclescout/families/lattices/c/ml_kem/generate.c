#include "ml_kem/ml_kem.h"

CS_ROUTINE void cs_kem_hash_key(const cs_kem_program *program, uint8_t *digest, const uint8_t *public_key,
                                cs_sponge *sponge)
{
    CS_TRACE((), ());
    cs_sponge_start(sponge, CS_SHA3_256_RATE);
    cs_sponge_absorb(program->keccak, sponge, public_key, CS_KEM_PACKED_BYTES * program->rank + CS_SEED_BYTES);
    cs_sponge_finish(program->keccak, sponge, CS_SHA3);
    cs_sponge_squeeze(program->keccak, sponge, digest, CS_SEED_BYTES);
}

CS_ROUTINE void cs_kem_derive(const cs_kem_program *program, uint8_t *private_key, cs_kem_workspace *workspace)
{
    CS_TRACE((), (rows));
    const size_t rank = program->rank;
    CS_COUNT(rows, rank);
    uint8_t *next = private_key;
    LATTICE_ROLLED
    for (size_t column = 0; column != rank; column++, next += CS_KEM_PACKED_BYTES) {
        int16_t *const p = cs_kem_vector(program, workspace, column);
        cs_kem_transformed_noise(program, workspace, p, column, 1);
        cs_kem_pack(next, p, CS_KEM_OVER_F);
    }
    const uint8_t *const public_key = next;
    cs_kem_operands operands = {workspace->public_seed_or_secret, 0, 1, program->recall, private_key};
    LATTICE_ROLLED
    for (size_t row = 0; row != rank; row++, next += CS_KEM_PACKED_BYTES, operands.indices += 0x100) {
        /* The error takes the factor that the product leaves, and packing removes it from both. */
        cs_kem_transformed_noise(program, workspace, workspace->sum, rank + row, CS_KEM_F);
        program->product(program, workspace, &operands);
        cs_kem_pack(next, workspace->sum, CS_KEM_OVER_F_SQUARED);
    }
    lattice_copy(next, workspace->public_seed_or_secret, CS_SEED_BYTES);
    cs_kem_hash_key(program, next + CS_SEED_BYTES, public_key, &workspace->sponge);
}

CS_ROUTINE void cs_kem_generate(const cs_kem_program *program, uint8_t *private_key, const uint8_t *seed,
                                cs_kem_workspace *workspace)
{
    CS_TRACE((), ());
    cs_sponge_seed(program->keccak, &workspace->sponge, CS_SHA3_512_RATE, seed, CS_SEED_BYTES,
                   (uint32_t)program->rank | CS_SHA3 << 8);
    cs_sponge_squeeze(program->keccak, &workspace->sponge, workspace->public_seed_or_secret, CS_SEED_BYTES);
    cs_sponge_squeeze(program->keccak, &workspace->sponge, workspace->noise_seed, CS_SEED_BYTES);
    uint8_t *const rejection_seed = private_key + 2 * (CS_KEM_PACKED_BYTES * program->rank + CS_SEED_BYTES);
    lattice_copy(rejection_seed, seed + CS_SEED_BYTES, CS_SEED_BYTES);
    cs_kem_derive(program, private_key, workspace);
}
