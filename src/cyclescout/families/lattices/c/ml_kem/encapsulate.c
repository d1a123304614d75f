/* Encapsulation and decapsulation, with the checks of their keys. */
#include "ml_kem/ml_kem.h"

/* G of the message and a key's hash: the secret, and the seed of the noise. */
CS_INLINE void derive_secret(const cs_keccak *keccak, cs_kem_workspace *workspace, const uint8_t *key_hash)
{
    cs_sponge *const sponge = &workspace->sponge;
    cs_sponge_start(sponge, CS_SHA3_512_RATE);
    cs_sponge_absorb(keccak, sponge, workspace->message, CS_SEED_BYTES);
    cs_sponge_absorb(keccak, sponge, key_hash, CS_SEED_BYTES);
    cs_sponge_finish(keccak, sponge, CS_SHA3);
    cs_sponge_squeeze(keccak, sponge, workspace->public_seed_or_secret, CS_SEED_BYTES);
    cs_sponge_squeeze(keccak, sponge, workspace->noise_seed, CS_SEED_BYTES);
}

CS_ROUTINE bool cs_kem_encapsulate(const cs_kem_program *program, uint8_t *ciphertext, uint8_t *secret,
                                   const uint8_t *public_key, const uint8_t *random, cs_kem_workspace *workspace)
{
    CS_TRACE((), ());
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rank; row++) {
        if (!cs_kem_is_reduced(public_key + CS_KEM_PACKED_BYTES * row))
            return false;
    }
    lattice_copy(workspace->message, random, CS_SEED_BYTES);
    cs_kem_hash_key(program, workspace->noise_seed, public_key, &workspace->sponge);
    derive_secret(program->keccak, workspace, workspace->noise_seed);
    cs_kem_encrypt(program, ciphertext, NULL, public_key, workspace);
    lattice_copy(secret, workspace->public_seed_or_secret, CS_SEED_BYTES);
    return true;
}

CS_ROUTINE void cs_kem_decapsulate(const cs_kem_program *program, uint8_t *secret, const uint8_t *private_key,
                                   const uint8_t *ciphertext, cs_kem_workspace *workspace)
{
    CS_TRACE((), ());
    const size_t vector_bytes = CS_KEM_PACKED_BYTES * program->rank;
    const uint8_t *const public_key = private_key + vector_bytes;
    const uint8_t *const key_hash = public_key + vector_bytes + CS_SEED_BYTES;
    cs_kem_decrypt(program, private_key, ciphertext, workspace);
    derive_secret(program->keccak, workspace, key_hash);
    const uint32_t difference = cs_kem_encrypt(program, NULL, ciphertext, public_key, workspace);

    cs_sponge *const sponge = &workspace->sponge;
    uint8_t *const rejection = workspace->message;
    cs_sponge_start(sponge, CS_SHAKE256_RATE);
    cs_sponge_absorb(program->keccak, sponge, key_hash + CS_SEED_BYTES, CS_SEED_BYTES);
    cs_sponge_absorb(program->keccak, sponge, ciphertext, program->u_bytes * program->rank + program->v_bytes);
    cs_sponge_finish(program->keccak, sponge, CS_SHAKE);
    cs_sponge_squeeze(program->keccak, sponge, rejection, CS_SEED_BYTES);

    const int32_t negative_if_different = (int32_t)(difference | lattice_opaque(0 - difference));
    const uint32_t is_rejected = lattice_opaque((uint32_t)(negative_if_different >> 31));
    LATTICE_ROLLED
    for (size_t word = 0; word != CS_SEED_BYTES / 4; word++) {
        const uint32_t accepted = lattice_word(workspace->public_seed_or_secret, word);
        keccak_store_word(secret + 4 * word, accepted ^ (is_rejected & (accepted ^ lattice_word(rejection, word))));
    }
}

CS_ROUTINE bool cs_kem_decapsulate_checked(const cs_kem_program *program, uint8_t *secret, const uint8_t *private_key,
                                           const uint8_t *ciphertext, cs_kem_workspace *workspace)
{
    CS_TRACE((), ());
    const size_t vector_bytes = CS_KEM_PACKED_BYTES * program->rank;
    cs_kem_hash_key(program, workspace->message, private_key + vector_bytes, &workspace->sponge);
    if (lattice_difference(workspace->message, private_key + 2 * vector_bytes + CS_SEED_BYTES, CS_SEED_BYTES))
        return false;
    cs_kem_decapsulate(program, secret, private_key, ciphertext, workspace);
    return true;
}
