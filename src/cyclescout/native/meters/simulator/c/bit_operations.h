/* RV32's Zba, Zbb, Zbs and Zbkb, on which Unicorn traps. */
#ifndef BIT_OPERATIONS_H
#define BIT_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

/* `a` and `b` are the values of its two source fields' registers. False if the word is no such instruction. */
bool operate_on_bits(uint32_t word, uint32_t a, uint32_t b, uint32_t *result);

#endif
