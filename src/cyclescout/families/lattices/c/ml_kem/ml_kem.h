/*
 * ML-KEM, as in FIPS 203. Keys, ciphertexts, seeds and secrets have the standard's lengths, may stand at any address,
 * and do not overlap. The caller brings the randomness, and wipes the workspace.
 *
 * Time and addresses depend on the encapsulation key alone, through the rejection sampling of its matrix.
 */
#ifndef CS_ML_KEM_H
#define CS_ML_KEM_H

#include "ml_kem/ring.h"

typedef struct cs_kem_program cs_kem_program;

typedef struct {
    cs_sponge sponge;
    uint8_t message[CS_SEED_BYTES];
    uint8_t public_seed_or_secret[CS_SEED_BYTES], noise_seed[CS_SEED_BYTES]; /* the two halves of G's output */
    int16_t sum[CS_COEFFICIENTS];
    int16_t entries[]; /* of a row, or a slice of one; then the vector; then, if that is recalled, its noise's bytes */
} cs_kem_workspace;

/* Makes one transform of a vector again, from a shorter form of it all. */
typedef void cs_kem_recall(const cs_kem_program *program, int16_t *p, const uint8_t *kept, size_t column);

cs_kem_recall cs_kem_recall_key, cs_kem_recall_noise, cs_kem_recall_ciphertext;

typedef struct {
    const uint8_t *row;    /* the matrix's seed, or packed transforms */
    size_t indices, step;  /* the two bytes that follow the seed, and what each column adds; no step if it is packed */
    cs_kem_recall *recall; /* null if the workspace holds the whole vector */
    const uint8_t *kept;
} cs_kem_operands;

/* Adds F times the product of a row and the vector to `sum`. */
typedef void cs_kem_product(const cs_kem_program *program, cs_kem_workspace *workspace,
                            const cs_kem_operands *operands);

/* The first needs a dot as wide as the rank, and the whole vector. The second needs a dot of width 1. */
cs_kem_product cs_kem_product_by_row, cs_kem_product_by_slice;

/* What an operation does not call may be null. */
struct cs_kem_program {
    size_t rank, noise_bytes, u_bytes, v_bytes; /* the last three of one polynomial */
    size_t vector_at;                           /* among `entries` */
    size_t matrix_at; /* if not 0, the key is aligned, and its transposed matrix follows this far after the seed */
    const cs_keccak *keccak;
    cs_kem_transform *forward, *inverse;
    cs_kem_dot *dot;
    cs_kem_product *product;
    cs_kem_recall *recall; /* of the secret vector: from the key when generating, or else from its noise */
    cs_kem_noise *noise;
    cs_kem_compress *compress_u, *compress_v;
    cs_kem_decompress *decompress_u, *decompress_v;
};

/* The seed is d and then z. The decapsulation key holds the encapsulation key, from byte 384 * rank on. */
void cs_kem_generate(const cs_kem_program *program, uint8_t *private_key, const uint8_t *seed,
                     cs_kem_workspace *workspace);

/* All of that key but z, from G's output in the workspace. */
void cs_kem_derive(const cs_kem_program *program, uint8_t *private_key, cs_kem_workspace *workspace);

/* False, with nothing written, if the key fails the modulus check. */
bool cs_kem_encapsulate(const cs_kem_program *program, uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key,
                        const uint8_t *random, cs_kem_workspace *workspace);

/* An invalid ciphertext gives the secret of implicit rejection, in the same time. */
void cs_kem_decapsulate(const cs_kem_program *program, uint8_t *secret, const uint8_t *private_key,
                        const uint8_t *ciphertext, cs_kem_workspace *workspace);

/* The same after the hash check of the key. False, with nothing written, if that fails. */
bool cs_kem_decapsulate_checked(const cs_kem_program *program, uint8_t *secret, const uint8_t *private_key,
                                const uint8_t *ciphertext, cs_kem_workspace *workspace);

/*
 * K-PKE.Encrypt of the workspace's message, with its noise seed. Without `ciphertext`, it returns zero if and only if
 * the result equals `expected`.
 */
uint32_t cs_kem_encrypt(const cs_kem_program *program, uint8_t *ciphertext, const uint8_t *expected,
                        const uint8_t *public_key, cs_kem_workspace *workspace);

/* K-PKE.Decrypt, into the workspace's message. */
void cs_kem_decrypt(const cs_kem_program *program, const uint8_t *private_key, const uint8_t *ciphertext,
                    cs_kem_workspace *workspace);

/* H of an encapsulation key. */
void cs_kem_hash_key(const cs_kem_program *program, uint8_t *digest, const uint8_t *public_key, cs_sponge *sponge);

/* Where a polynomial of the vector stands. All share one place if they are recalled. */
CS_INLINE int16_t *cs_kem_vector(const cs_kem_program *program, cs_kem_workspace *workspace, size_t column)
{
    return workspace->entries + program->vector_at + (program->recall ? 0 : CS_COEFFICIENTS * column);
}

CS_INLINE void cs_kem_prf(const cs_kem_program *program, cs_kem_workspace *workspace, uint8_t *output, size_t bytes,
                          size_t nonce)
{
    cs_sponge_seed(program->keccak, &workspace->sponge, CS_SHAKE256_RATE, workspace->noise_seed, CS_SEED_BYTES,
                   (uint32_t)nonce | CS_SHAKE << 8);
    cs_sponge_squeeze(program->keccak, &workspace->sponge, output, bytes);
}

/* The transform of fresh noise with eta_1, times `factor`. */
CS_INLINE void cs_kem_transformed_noise(const cs_kem_program *program, cs_kem_workspace *workspace, int16_t *p,
                                        size_t nonce, int32_t factor)
{
    uint8_t *const bytes = (uint8_t *)(p + CS_COEFFICIENTS) - program->noise_bytes;
    cs_kem_prf(program, workspace, bytes, program->noise_bytes, nonce);
    program->noise(p, bytes, factor);
    program->forward(p);
}

#endif
