/* Lanes as pairs of words. */
#ifndef CS_KECCAK_WORDS_H
#define CS_KECCAK_WORDS_H

#include "extensions/rotate.h"
#include "keccak/keccak.h"

#ifdef __GNUC__
#define KECCAK_ROLLED _Pragma("GCC unroll 1")
#define KECCAK_UNROLLED _Pragma("GCC unroll 10")
#else
#define KECCAK_ROLLED
#define KECCAK_UNROLLED
#endif

typedef struct {
    uint32_t first, second;
} keccak_pair;

CS_INLINE uint32_t keccak_load_word(const uint8_t *p)
{
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

CS_INLINE void keccak_store_word(uint8_t *p, uint32_t word)
{
    p[0] = (uint8_t)word;
    p[1] = (uint8_t)(word >> 8);
    p[2] = (uint8_t)(word >> 16);
    p[3] = (uint8_t)(word >> 24);
}

/* Swaps the bits that `mask` picks in the second word with those `distance` higher in the first. */
CS_INLINE keccak_pair keccak_exchange(keccak_pair pair, unsigned distance, uint32_t mask)
{
    const uint32_t difference = (pair.first >> distance ^ pair.second) & mask;
    return (keccak_pair){pair.first ^ difference << distance, pair.second ^ difference};
}

CS_INLINE keccak_pair keccak_exchange_halves(keccak_pair pair)
{
    return (keccak_pair){(pair.first & 0xffff) | pair.second << 16, (pair.second & 0xffff0000) | pair.first >> 16};
}

/* Interleaving rotates the six bits of a bit's index. Each exchange swaps one with that which picks the word. */
CS_INLINE keccak_pair keccak_load_interleaved(const uint8_t *input)
{
    keccak_pair pair = keccak_exchange_halves((keccak_pair){keccak_load_word(input), keccak_load_word(input + 4)});
    pair = keccak_exchange(pair, 8, 0x00ff00ff);
    pair = keccak_exchange(pair, 4, 0x0f0f0f0f);
    pair = keccak_exchange(pair, 2, 0x33333333);
    return keccak_exchange(pair, 1, 0x55555555);
}

CS_INLINE void keccak_store_interleaved(uint8_t *output, keccak_pair pair)
{
    pair = keccak_exchange(pair, 1, 0x55555555);
    pair = keccak_exchange(pair, 2, 0x33333333);
    pair = keccak_exchange(pair, 4, 0x0f0f0f0f);
    pair = keccak_exchange_halves(keccak_exchange(pair, 8, 0x00ff00ff));
    keccak_store_word(output, pair.first);
    keccak_store_word(output + 4, pair.second);
}

#endif
