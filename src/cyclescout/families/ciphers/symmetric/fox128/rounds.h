/*
 * The routines of one layout. The including file defines `diffused`, the first S-boxes and the matrix; PLACED, if the
 * second S-boxes have a table for each byte; and NAME(part) to name the routines.
 */
#include "symmetric/fox128/fox128.h"

enum { ROUNDS = 16 };

CS_INLINE uint32_t substituted(uint32_t x)
{
    uint32_t sum = 0;
#ifdef PLACED
    CS_EACH(b, 4) sum ^= cs_fox128_placed[b][cs_byte(x, b)];
#else
    CS_EACH(b, 4) sum ^= (uint32_t)cs_fox128_sbox[cs_byte(x, b)] << 8 * b;
#endif
    return sum;
}

CS_INLINE void one_round(uint32_t s[4], const uint32_t key[4])
{
    const uint64_t mixed = diffused((const uint32_t[2]){s[0] ^ s[1] ^ key[0], s[2] ^ s[3] ^ key[1]});
    const uint32_t u = substituted((uint32_t)(mixed >> 32) ^ key[2]) ^ key[0];
    const uint32_t v = substituted((uint32_t)mixed ^ key[3]) ^ key[1];
    s[0] ^= u, s[1] ^= u, s[2] ^= v, s[3] ^= v;
}

/* What stands between two rounds. */
CS_INLINE void orthomorphism(uint32_t s[4], bool inverse)
{
    CS_EACH(i, 2) s[2 * i] = cs_rotl32(s[2 * i], 16) ^ (s[2 * i] & (inverse ? 0xffff0000 : 0xffff));
}

CS_ROUTINE void NAME(key)(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    const uint32_t complement = -(uint32_t)(key_bytes == 32);
    uint32_t stretched[8], masked[8], shift_register = 0x6a0000 | ROUNDS << 8 | (ROUNDS ^ 0xff);
    fox128_stretch(stretched, key, key_bytes);
    CS_ROLLED
    for (uint32_t *next = context, *const end = next + 4 * ROUNDS; next != end; next += 4) {
        shift_register = fox128_mask(masked, stretched, shift_register);
        uint64_t pieces[4], sum = 0;
        CS_REPEAT(false, i, 4, sum ^= pieces[i] = diffused(masked + 2 * i));
        uint32_t s[4];
        CS_EACH(i, 4) next[i] = 0;
        CS_REPEAT(false, i, 4, {
            const uint64_t others = sum ^ pieces[i];
            next[2 * i % 4] ^= substituted((uint32_t)(others >> 32) ^ cs_fox128_pad[2 * i] ^ complement);
            next[2 * i % 4 + 1] ^= substituted((uint32_t)others ^ cs_fox128_pad[2 * i + 1] ^ complement);
        });
        CS_EACH(i, 4) s[i] = next[i];
        CS_REPEAT(false, i, 2, (one_round(s, masked + 4 * i), orthomorphism(s, false)));
        orthomorphism(s, true);
        CS_EACH(i, 4) next[i] = s[i];
    }
}

/* One block, or two whose steps the compiler and the core may interleave. The second starts `apart` bytes on. */
CS_INLINE void one_pass(const uint32_t *keys, uint8_t *output, const uint8_t *input, size_t apart, unsigned blocks,
                        bool inverse)
{
#define EACH_BLOCK CS_EACH(b, 2) if (b < blocks)
    uint32_t s[2][4];
    EACH_BLOCK CS_EACH(i, 4) s[b][i] = cs_swap32(cs_get_word(input + b * apart, i));
    CS_REPEAT(false, round, ROUNDS, {
        EACH_BLOCK one_round(s[b], keys + 4 * (inverse ? ROUNDS - 1 - round : round));
        EACH_BLOCK orthomorphism(s[b], inverse);
    });
    /* The last round has none, and undoing it costs less than a test in each. */
    EACH_BLOCK orthomorphism(s[b], !inverse);
    EACH_BLOCK CS_EACH(i, 4) cs_put_word(output + b * apart, i, cs_swap32(s[b][i]));
}

/* An odd block at the end is done twice. */
#define DIRECTION(name, blocks, inverse)                                                                               \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (passes));                                                                                        \
        CS_ROLLED                                                                                                      \
        for (size_t done = 0; done < count; done += blocks) {                                                          \
            CS_COUNT(passes, 1);                                                                                       \
            one_pass(context, output + 16 * done, input + 16 * done, 16 * (size_t)(count - done > 1), blocks, inverse);\
        }                                                                                                              \
    }

DIRECTION(NAME(encrypt_1), 1, false)
DIRECTION(NAME(decrypt_1), 1, true)
DIRECTION(NAME(encrypt_2), 2, false)
DIRECTION(NAME(decrypt_2), 2, true)
