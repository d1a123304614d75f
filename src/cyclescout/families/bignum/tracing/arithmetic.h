/* The kernels' values, in 64-bit words. It shares no code with the library, so each checks the other. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 8192 bits and their padding. Longer kernels are never sampled. */
enum { FAST_MAX_WORDS = 132 };

typedef struct {
    const uint32_t *source;
    size_t limbs, words;
    uint64_t negated_inverse, reciprocal;
    unsigned shift;
    uint64_t value[FAST_MAX_WORDS], normalised[FAST_MAX_WORDS];
} fast_modulus;

void fast_modulus_prepare(fast_modulus *m, const uint32_t *value, size_t limbs);

/* Operands are the library's 32-bit limbs. Results are whole words, which read as limbs on a little-endian host. */
void fast_product(uint64_t *t, const uint32_t *a, const uint32_t *b, size_t limbs);
void fast_low_product(uint64_t *r, const uint32_t *a, const uint32_t *b, size_t limbs);
void fast_remainder(uint64_t *r, const uint32_t *t, const fast_modulus *m);

/* True if it took the final subtraction. */
bool fast_montgomery_reduction(uint64_t *r, const uint32_t *t, const fast_modulus *m);

/* With R = 2^bits, and that subtraction only for a result of R or more. It destroys t, which is in words. */
bool fast_lazy_montgomery_reduction(uint64_t *r, uint64_t *t, size_t bits, const fast_modulus *m);

/* The number below p q with these residues, for primes of one length. `q_inverse` is modulo p. */
void fast_join_residues(uint64_t *r, const uint64_t *modulo_p, const uint64_t *modulo_q, const fast_modulus *p,
                        const fast_modulus *q, const uint32_t *q_inverse);

#endif
