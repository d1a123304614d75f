/* Sums of little-endian numbers, without the last carry. No routine's time depends on their values. */
#ifndef CS_SUM_H
#define CS_SUM_H

#include "routine.h"

/* r = a + b + carry, on 16 bytes. Returns the carry. */
typedef uint32_t cs_add_block(uint8_t *r, const uint8_t *a, const uint8_t *b, uint32_t carry);
cs_add_block cs_add_rolled, cs_add_unrolled;

typedef struct {
    cs_add_block *add;
} cs_summing;

/* On 16 and on 64 bytes. */
typedef void cs_sum(const cs_summing *program, uint8_t *r, const uint8_t *a, const uint8_t *b);
cs_sum cs_sum_narrow, cs_sum_wide;

#endif
