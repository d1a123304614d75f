/*
 * Unpadded RSA over blocks of data, as the paper explores it. Not fit to protect anything.
 *
 * In the memory needs below, n, p and q stand for those numbers' lengths in limbs.
 */
#ifndef CS_RSA_H
#define CS_RSA_H

#include "modexp/modexp.h"

typedef struct {
    const cs_number *n, *exponent;
    size_t n_bytes;
    /* For CRT alone. */
    const cs_number *p, *q;
    const cs_number *p_exponent, *q_exponent; /* the exponent modulo p - 1 and q - 1 */
    const cs_limb *q_inverse;                 /* modulo p, in p's length */
} cs_rsa_key;

typedef struct cs_rsa cs_rsa;

/* The work done once a key. Returns the first limb of `memory` that it does not keep. */
typedef cs_limb *cs_rsa_prepare(cs_rsa *rsa, cs_limb *memory);

/* r = block^exponent mod n. r has room for n + 1 limbs. */
typedef void cs_rsa_operate(cs_limb *r, const cs_limb *block, const cs_rsa *rsa, cs_limb *scratch);

/* A configuration is a constant table. It leaves null what its routines do not call. */
typedef struct {
    const cs_multiplier *multiplier;
    cs_modexp *exponentiate;
    cs_rsa_prepare *prepare;
    cs_rsa_operate *operate;
    cs_rsa_prepare *prepare_behind_cache;
    cs_rsa_operate *operate_on_miss;
    size_t block_limbs; /* a block must be below the modulus */
} cs_rsa_program;

struct cs_rsa {
    const cs_rsa_program *program;
    const cs_rsa_key *key;
    cs_modulus moduli[2];     /* n; or p and q */
    const cs_limb *basis[2];  /* for Gauss's sum: 1 modulo one prime and 0 modulo the other */
    cs_cache cache;
};

/* Returns the first limb of `memory` that `rsa` does not keep. */
cs_limb *cs_rsa_open(cs_rsa *rsa, const cs_rsa_program *program, const cs_rsa_key *key, cs_limb *memory);

/*
 * Cuts the input into blocks, of which the last may be shorter, and writes n_bytes for each. Both are big-endian.
 * Workspace: what the program keeps, a block, n + 1, then the operation's scratch.
 */
void cs_rsa_blocks(const cs_rsa_program *program, const cs_rsa_key *key, uint8_t *output, const uint8_t *input,
                   size_t input_bytes, cs_limb *workspace);

cs_rsa_prepare cs_rsa_prepare_plain;
cs_rsa_prepare cs_rsa_prepare_primes;
cs_rsa_prepare cs_rsa_prepare_gauss; /* keeps p + q + n more than the primes do */
cs_rsa_prepare cs_rsa_prepare_cached;

cs_rsa_operate cs_rsa_plain;
cs_rsa_operate cs_rsa_gauss;  /* scratch: p + q, then an exponentiation's, or 2 max(p, q) + 3n + 3 */
cs_rsa_operate cs_rsa_garner; /* scratch: p + q, then an exponentiation's, or p + max(2p, q) + 1 */
cs_rsa_operate cs_rsa_cached;

/*
 * Two declarations for the tracer, which take no semicolon. The first tells it a key's primes. The second is
 * CS_TRACE_SHARED for what is left of a routine: every multiplier gives the same half powers to join.
 */
#ifdef CS_TRACING
#define CS_TRACE_PRIMES(key)                                                                                           \
    if (key->p && key->p->limbs == key->q->limbs)                                                                      \
        trace_note_primes(&(trace_primes){key->n->value, {key->p->value, key->q->value},                               \
                                          {key->p_exponent->value, key->q_exponent->value}, key->q_inverse,            \
                                          key->p->limbs, {key->p_exponent->limbs, key->q_exponent->limbs}});
#else
#define CS_TRACE_PRIMES(key)
#define CS_TRACE_SHARED_REST(...)
#endif

/* The block's power modulo p, then modulo q, side by side. Returns the limb after them. */
CS_INLINE cs_limb *cs_rsa_half_powers(cs_limb *powers, const cs_limb *block, const cs_rsa *rsa)
{
    const cs_rsa_program *program = rsa->program;
    const cs_modulus *p = &rsa->moduli[0], *q = &rsa->moduli[1];
    cs_limb *rest = powers + p->limbs + q->limbs;
    program->exponentiate(powers, block, program->block_limbs, rsa->key->p_exponent, p, rest);
    program->exponentiate(powers + p->limbs, block, program->block_limbs, rsa->key->q_exponent, q, rest);
    return rest;
}

#endif
