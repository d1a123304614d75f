/*
 * ML-DSA's signing and verifying, as in FIPS 204, without pre-hashing. Keys and signatures have the standard's lengths,
 * may stand at any address, and do not overlap. The signer's caller brings the randomness, and wipes the workspace.
 *
 * The signer's time and addresses may reveal the public matrix, each round's challenge, which check rejected a round
 * and in which polynomial, and the signature's hints. They depend on nothing else of the key, of y or of `random`. The
 * signature's buffer never holds a mask, or a response that failed its check.
 */
#ifndef CS_ML_DSA_H
#define CS_ML_DSA_H

#include "ml_dsa/ring.h"

enum {
    CS_DSA_DIGEST_BYTES = 64,
    CS_DSA_MOST_CONTEXT_BYTES = 255,
    CS_DSA_SECRETS_AT = 128, /* in a private key, after the matrix's seed, K and the public key's digest */
    CS_DSA_T0_BYTES = 416,
    CS_DSA_T1_BYTES = 320,
};

typedef struct cs_dsa_program cs_dsa_program;

typedef struct {
    const uint8_t *context;
    size_t context_bytes;
    const uint8_t *data;
    size_t bytes;
} cs_dsa_message;

/* How both workspaces begin. */
typedef struct {
    cs_sponge sponge;
    union {
        int32_t slice[CS_DSA_SLICE + CS_DSA_SLACK];
        struct {
            cs_dsa_challenge challenge;
            cs_dsa_terms terms;
        };
    };
} cs_dsa_sampler;

/*
 * Its polynomials are w, and then two spare ones, the second of which holds the packed mask at hand. With a stored
 * matrix, those are the first of y's transforms, which the matrix and all packed masks follow.
 */
typedef struct {
    cs_dsa_sampler sampler;
    uint8_t mask_seed[CS_DSA_DIGEST_BYTES], digest[CS_DSA_DIGEST_BYTES];
    int32_t polynomials[][CS_COEFFICIENTS];
} cs_dsa_signer;

/* The first is a row's sum. A narrow polynomial follows, or else the transforms of c and of z, and any whole row. */
typedef struct {
    cs_dsa_sampler sampler;
    cs_sponge commitment;
    int32_t polynomials[][CS_COEFFICIENTS];
} cs_dsa_verifier;

enum { CS_DSA_SUM, CS_DSA_CHALLENGE, CS_DSA_RESPONSES };

/* Stores the matrix. */
typedef void cs_dsa_expand(const cs_dsa_program *program, cs_dsa_signer *signer, const uint8_t *private_key);

/* Sets w to the transform of Ay, times F, for the masks from `nonce` on. */
typedef void cs_dsa_commit(const cs_dsa_program *program, cs_dsa_signer *signer, const uint8_t *private_key,
                           size_t nonce);

/* Sets the sum to a row of the transform of Az - c t1 2^13, times F. */
typedef void cs_dsa_row(const cs_dsa_program *program, cs_dsa_verifier *verifier, const uint8_t *public_key,
                        const uint8_t *signature, size_t row);

cs_dsa_expand cs_dsa_store_matrix;

/* `stored` and `whole` need a dot as wide as a row, and `streamed` one of width 1. */
cs_dsa_commit cs_dsa_commit_stored, cs_dsa_commit_streamed;
cs_dsa_row cs_dsa_row_stored, cs_dsa_row_whole, cs_dsa_row_streamed, cs_dsa_row_narrow;

/* What an operation does not call may be null. */
struct cs_dsa_program {
    size_t rows, columns, weight, beta, gamma1, gamma2, most_hints;
    size_t commitment_bytes, secret_bytes, mask_bytes, high_bytes; /* the last three of one polynomial */
    const cs_keccak *keccak;
    cs_dsa_transform *forward, *inverse;
    cs_dsa_pointwise *multiply, *dot;
    cs_dsa_unpack *unpack_mask;

    size_t masks_at; /* in bytes, among the signer's polynomials */
    cs_dsa_expand *expand;
    cs_dsa_commit *commit;
    cs_dsa_times_secret *times_secret;
    cs_dsa_decompose *decompose;
    cs_dsa_add_to_mask *add_to_mask;

    size_t keeps_responses, has_expanded_key;
    cs_dsa_row *row;
    cs_dsa_use_hints *use_hints;
};

/*
 * `random` is 32 fresh bytes, or zeros to sign deterministically. False, with no signature, if the context is too long,
 * or if 814 rounds are rejected, which takes a malformed key.
 */
bool cs_dsa_sign(const cs_dsa_program *program, uint8_t *signature, const uint8_t *private_key, const uint8_t *random,
                 const cs_dsa_message *message, cs_dsa_signer *signer);

/*
 * The part of that which handles secrets, from the digest in the workspace to the responses in the signature and the
 * hints in w. Each round writes its `commitment`, and takes its challenge from the start of the signature. To sign,
 * those are one place. Apart, they show that the time depends on a round's mask only through its challenge.
 */
bool cs_dsa_solve(const cs_dsa_program *program, uint8_t *signature, uint8_t *commitment, const uint8_t *private_key,
                  const uint8_t *random, cs_dsa_signer *signer);

/* Whether the round is accepted. The challenge is drawn. */
bool cs_dsa_respond(const cs_dsa_program *program, uint8_t *responses, const uint8_t *private_key, size_t nonce,
                    cs_dsa_signer *signer);

/* HintBitPack of the hints in w. */
void cs_dsa_pack_hints(const cs_dsa_program *program, uint8_t *output, const cs_dsa_signer *signer);

/*
 * `*is_valid` becomes 1 or 0. An expanded key is aligned to 4 bytes. It holds the key's digest, and then for each row
 * the matrix's entries and the transform of -t1 * 2^13, as coefficients from 0 to q - 1.
 */
void cs_dsa_verify(const cs_dsa_program *program, uint8_t *is_valid, const uint8_t *public_key,
                   const uint8_t *signature, const cs_dsa_message *message, cs_dsa_verifier *verifier);

/* Whether HintBitUnpack takes them. */
bool cs_dsa_are_hints_valid(const cs_dsa_program *program, const uint8_t *hints);

/* Mu, from the key's digest, which it may overwrite. */
void cs_dsa_digest(const cs_keccak *keccak, cs_sponge *sponge, uint8_t *digest, const uint8_t *key_digest,
                   const cs_dsa_message *message);

/* A whole row of the matrix, with CS_DSA_SLACK coefficients of room after it. */
void cs_dsa_sample_row(const cs_dsa_program *program, cs_sponge *sponge, int32_t *entries, const uint8_t *seed,
                       size_t row);

/* Adds F times the product of `p` and an entry of the matrix to `sum`. `indices` is 256 * row + column. */
void cs_dsa_add_entry(const cs_dsa_program *program, cs_dsa_sampler *sampler, int32_t *sum, const int32_t *p,
                      const uint8_t *seed, size_t indices);

CS_INLINE void cs_dsa_start_entry(const cs_keccak *keccak, cs_sponge *sponge, const uint8_t *seed, size_t indices)
{
    cs_sponge_seed(keccak, sponge, CS_SHAKE128_RATE, seed, CS_SEED_BYTES, (uint32_t)indices | CS_SHAKE << 16);
}

CS_INLINE void cs_dsa_take_challenge(const cs_dsa_program *program, cs_dsa_sampler *sampler, const uint8_t *commitment)
{
    cs_sponge_seed(program->keccak, &sampler->sponge, CS_SHAKE256_RATE, commitment, program->commitment_bytes,
                   CS_SHAKE);
    cs_dsa_draw_challenge(program->keccak, &sampler->sponge, &sampler->challenge, (unsigned)program->weight);
}

CS_INLINE void cs_dsa_transform_challenge(const cs_dsa_program *program, const cs_dsa_sampler *sampler, int32_t *p)
{
    cs_dsa_spread_challenge(p, &sampler->challenge, (unsigned)program->weight);
    program->forward(p);
}

/* Where a packed mask stands. All share one place unless the matrix is stored. */
CS_INLINE uint8_t *cs_dsa_mask_at(const cs_dsa_program *program, cs_dsa_signer *signer, size_t column)
{
    return (uint8_t *)signer->polynomials + program->masks_at + (program->expand ? program->mask_bytes * column : 0);
}

/* One polynomial of ExpandMask, packed. */
CS_INLINE void cs_dsa_draw_mask(const cs_dsa_program *program, cs_dsa_signer *signer, uint8_t *mask, size_t nonce)
{
    cs_sponge_seed(program->keccak, &signer->sampler.sponge, CS_SHAKE256_RATE, signer->mask_seed, CS_DSA_DIGEST_BYTES,
                   (uint32_t)nonce | CS_SHAKE << 16);
    cs_sponge_squeeze(program->keccak, &signer->sampler.sponge, mask, program->mask_bytes);
}

#endif
