/*
 * Serpent, in the byte order of NESSIE's vectors. Its S-boxes are circuits, so it is constant time.
 *
 * The including file defines `word`, which is a 32-bit word or a vector of them. Each lane holds a block of its own.
 */
#include "symmetric/common/rounds.h"
#include "symmetric/serpent/circuits.h"

enum { LANES = sizeof(word) / 4 };

CS_INLINE word turned(word x, unsigned bits)
{
#if defined(__riscv) && defined(CS_HAS_ROTATE)
    union {
        word whole;
        uint32_t lanes[LANES];
    } each = {x};
    CS_EACH(i, LANES) each.lanes[i] = cs_rotl32(each.lanes[i], bits);
    return each.whole;
#else
    return x << bits | x >> (32 - bits);
#endif
}

CS_INLINE void mix(word s[4])
{
    s[0] = turned(s[0], 13), s[2] = turned(s[2], 3);
    s[1] = turned(s[1] ^ s[0] ^ s[2], 1), s[3] = turned(s[3] ^ s[2] ^ s[0] << 3, 7);
    s[0] = turned(s[0] ^ s[1] ^ s[3], 5), s[2] = turned(s[2] ^ s[3] ^ s[1] << 7, 22);
}

CS_INLINE void unmix(word s[4])
{
    s[0] = turned(s[0], 27) ^ s[1] ^ s[3], s[2] = turned(s[2], 10) ^ s[3] ^ s[1] << 7;
    s[1] = turned(s[1], 31) ^ s[0] ^ s[2], s[3] = turned(s[3], 25) ^ s[2] ^ s[0] << 3;
    s[0] = turned(s[0], 19), s[2] = turned(s[2], 29);
}

CS_INLINE void add_key(word s[4], const uint32_t *key)
{
    CS_EACH(i, 4) s[i] ^= key[i];
}

/* One round with each S-box. The cipher's very last round does not mix. */
CS_INLINE void eight_rounds(word s[4], const uint32_t *keys, unsigned pass, bool inverse)
{
    CS_EACH(r, 8) {
        if (inverse)
            inverse_sbox(7 - r, s, s);
        else
            sbox(r, s, s);
        if (!inverse && (r < 7 || pass < 3))
            mix(s);
        add_key(s, inverse ? keys + 124 - 32 * pass - 4 * r : keys + 4 + 32 * pass + 4 * r);
        if (inverse && (r < 7 || pass < 3))
            unmix(s);
    }
}

/* Lanes beyond `count` repeat the last block. */
CS_INLINE void one_pass(const uint32_t *keys, uint8_t *output, const uint8_t *input, size_t count, bool inverse,
                        bool is_unrolled)
{
    union {
        word whole;
        uint32_t lanes[LANES];
    } columns[4];
    word s[4];
    size_t starts[LANES] = {0};
    CS_EACH(lane, LANES) {
        if (lane)
            starts[lane] = starts[lane - 1] + 4 * (size_t)(lane < count);
        CS_EACH(i, 4) columns[i].lanes[lane] = cs_get_word(input, starts[lane] + i);
    }
    CS_EACH(i, 4) s[i] = columns[i].whole;
    add_key(s, inverse ? keys + 128 : keys);
    CS_REPEAT(is_unrolled, pass, 4, eight_rounds(s, keys, pass, inverse));
    CS_EACH(i, 4) columns[i].whole = s[i];
    CS_EACH(lane, LANES) CS_EACH(i, 4) cs_put_word(output, starts[lane] + i, columns[i].lanes[lane]);
}

#define DIRECTION(name, inverse, is_unrolled)                                                                          \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (passes));                                                                                        \
        CS_ROLLED                                                                                                      \
        for (size_t done = 0; done < count; done += LANES) {                                                           \
            CS_COUNT(passes, 1);                                                                                       \
            one_pass(context, output + 16 * done, input + 16 * done, count - done, inverse, is_unrolled);              \
        }                                                                                                              \
    }

#define VARIANT(name, is_unrolled)                                                                                     \
    DIRECTION(cs_serpent_encrypt_##name, false, is_unrolled)                                                           \
    DIRECTION(cs_serpent_decrypt_##name, true, is_unrolled)
