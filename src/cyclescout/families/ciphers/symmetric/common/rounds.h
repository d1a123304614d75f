/* Loops over rounds and blocks, for ciphers whose variants differ in constant arguments of one inline function. */
#ifndef CS_SYMMETRIC_ROUNDS_H
#define CS_SYMMETRIC_ROUNDS_H

#include "symmetric/common/block.h"

/* Runs a statement for `i` from 0 to below `times`. A pragma takes no variable, hence the two loops. */
#define CS_REPEAT(is_unrolled, i, times, ...)                                                                          \
    do {                                                                                                               \
        if (is_unrolled) {                                                                                             \
            CS_UNROLL_BY(times)                                                                                        \
            for (unsigned i = 0; i < times; i++)                                                                       \
                __VA_ARGS__;                                                                                           \
        } else {                                                                                                       \
            CS_ROLLED                                                                                                  \
            for (unsigned i = 0; i < times; i++)                                                                       \
                __VA_ARGS__;                                                                                           \
        }                                                                                                              \
    } while (0)

/* Defines a cs_block_function from `one_block(context, output, input, ...)`, whose cycles are always the same. */
#define CS_BLOCK_BY_BLOCK(name, block_bytes, one_block, ...)                                                           \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, count);                                                                                       \
        CS_ROLLED                                                                                                      \
        do {                                                                                                           \
            one_block(context, output, input, __VA_ARGS__);                                                            \
            input += block_bytes;                                                                                      \
            output += block_bytes;                                                                                     \
        } while (--count);                                                                                             \
    }

#endif
