/*
 * SHA-3 and SHAKE, as in FIPS 202. Bytes may stand at any address. The time depends on lengths alone.
 *
 * A sponge is started, absorbs, is finished, and is then squeezed. It may be copied at any point. The permutation runs
 * only once its result is needed, and pieces that are multiples of 8 bytes are the quickest.
 */
#ifndef CS_KECCAK_H
#define CS_KECCAK_H

#include "routine.h"

enum { CS_KECCAK_LANES = 25, CS_KECCAK_ROUNDS = 24 };
enum { CS_SHAKE128_RATE = 168, CS_SHAKE256_RATE = 136, CS_SHA3_256_RATE = 136, CS_SHA3_512_RATE = 72 };
/* The bits that follow a message, with the first bit of the padding. */
enum { CS_SHA3 = 0x06, CS_SHAKE = 0x1f };

/* Each form has its own order of a lane's bits. All zeros are the empty state in every form. */
typedef union {
    uint64_t lanes[CS_KECCAK_LANES];
    uint32_t words[2 * CS_KECCAK_LANES];
} cs_keccak_state;

typedef void cs_keccak_permute(cs_keccak_state *state);
/* XORs bytes into lanes, at least one, from lane `first` on. */
typedef void cs_keccak_add(cs_keccak_state *state, size_t first, const uint8_t *input, size_t lanes);
typedef void cs_keccak_read(const cs_keccak_state *state, size_t first, uint8_t *output, size_t lanes);

typedef struct {
    cs_keccak_permute *permute;
    cs_keccak_add *add;
    cs_keccak_read *read;
} cs_keccak;

typedef struct {
    cs_keccak_state state;
    uint32_t rate, position; /* in bytes */
} cs_sponge;

void cs_sponge_start(cs_sponge *sponge, unsigned rate);
void cs_sponge_absorb(const cs_keccak *keccak, cs_sponge *sponge, const uint8_t *input, size_t bytes);
void cs_sponge_finish(const cs_keccak *keccak, cs_sponge *sponge, unsigned suffix);
void cs_sponge_squeeze(const cs_keccak *keccak, cs_sponge *sponge, uint8_t *output, size_t bytes);

/*
 * Starts, absorbs and finishes at once. `bytes` is a multiple of 8 from 8 to 64. `tail` holds up to three more bytes
 * and then the suffix, the first byte lowest.
 */
void cs_sponge_seed(const cs_keccak *keccak, cs_sponge *sponge, unsigned rate, const uint8_t *seed, size_t bytes,
                    uint32_t tail);

/* A lane is a number of 64 bits. */
cs_keccak_permute cs_keccak_compact, cs_keccak_lanes;
cs_keccak_add cs_keccak_add_plain;
cs_keccak_read cs_keccak_read_plain;

/* A lane is a word of its even bits and a word of its odd bits, so that rotating it is rotating two words. */
cs_keccak_permute cs_keccak_interleaved, cs_keccak_thumb;
cs_keccak_add cs_keccak_add_interleaved;
cs_keccak_read cs_keccak_read_interleaved;

/* Interleaved, and each word still lacks a rotation to the right, by its entry in `cs_keccak_deferred_bits`. */
cs_keccak_permute cs_keccak_thumb2;
cs_keccak_add cs_keccak_add_deferred;
cs_keccak_read cs_keccak_read_deferred;

extern const uint64_t cs_keccak_constants[CS_KECCAK_ROUNDS];
extern const uint32_t cs_keccak_interleaved_constants[2 * CS_KECCAK_ROUNDS];
extern const uint8_t cs_keccak_deferred_bits[2 * CS_KECCAK_LANES];

#endif
