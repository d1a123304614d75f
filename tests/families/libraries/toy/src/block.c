#include <stdint.h>

#ifdef TOY_HARDWARE
#error "this chip has no accelerator"
#endif
#ifndef TOY_DOUBLE_ROUNDS
#define TOY_DOUBLE_ROUNDS 10
#endif
#ifdef TOY_UNROLLED
#define QUARTER static inline __attribute__((always_inline))
#else
#define QUARTER static __attribute__((noinline))
#endif

#define MIX(a, b, d, bits) (x[a] += x[b], x[d] ^= x[a], x[d] = x[d] << bits | x[d] >> (32 - bits))

QUARTER void quarter(uint32_t *x, int a, int b, int c, int d)
{
    MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7);
}

void toy_block(uint32_t *x, const uint32_t *state)
{
    for (int i = 0; i < 16; i++)
        x[i] = state[i];
    for (int round = 0; round < TOY_DOUBLE_ROUNDS; round++) {
        quarter(x, 0, 4, 8, 12), quarter(x, 1, 5, 9, 13), quarter(x, 2, 6, 10, 14), quarter(x, 3, 7, 11, 15);
        quarter(x, 0, 5, 10, 15), quarter(x, 1, 6, 11, 12), quarter(x, 2, 7, 8, 13), quarter(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        x[i] += state[i];
}
