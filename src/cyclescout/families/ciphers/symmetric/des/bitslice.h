/*
 * Bitsliced DES, after Biham, "A Fast New DES Implementation in Software". Slice n holds bit n of every block, so
 * permutations cost nothing and an S-box is a circuit. The swizzles are routines of their own, to be counted apart.
 *
 * The including file defines `word`, which has a bit for each lane; `element`, its widest part that shifts as one;
 * and NAME(part) to name the routines.
 */
#include "symmetric/des/circuits.h"
#include "symmetric/des/des.h"

enum { LANES = 8 * sizeof(word) };

/* Slices in memory, which the swizzles also read and write as 32-bit words. */
#ifdef __GNUC__
typedef word __attribute__((aligned(4), may_alias)) slice;
#else
typedef word slice;
#endif

CS_INLINE void exchange(word *high, word *low, unsigned distance)
{
    const element mask = (element)-1 / ((1u << distance) + 1);
    const word differing = (*high >> distance ^ *low) & mask;
    *low ^= differing;
    *high ^= differing << distance;
}

/* The stages of a transposition that stay within `count` slices, `stride` apart. `flip` swaps neighbours first. */
CS_INLINE void transpose_some(slice *slices, unsigned count, unsigned stride, unsigned flip)
{
    word x[8];
    CS_EACH(i, 8) if (i < count) x[i] = slices[(i ^ flip) * stride];
    CS_EACH(stage, 3) {
        const unsigned step = 1u << stage;
        CS_EACH(i, 8) if (i + step < count && !(i & step)) exchange(&x[i], &x[i + step], step * stride);
    }
    CS_EACH(i, 8) if (i < count) slices[i * stride] = x[i];
}

/* Transposes every square of 32 slices by 32 bits. */
CS_INLINE void transpose(slice *slices, unsigned flip)
{
    CS_REPEAT(false, i, 8, transpose_some(slices + 8 * i, 8, 1, flip));
    CS_REPEAT(false, i, 16, transpose_some(slices + 32 * (i / 8) + i % 8, 4, 8, 0));
}

/* `count` is from 1 to LANES. The other lanes are cleared. */
CS_ROUTINE void NAME(swizzle_in)(slice *slices, const uint8_t *input, size_t count)
{
    CS_TRACE((), (blocks, full_swipes));
    CS_COUNT(blocks, count);
    CS_COUNT(full_swipes, count == LANES);
    if (count < LANES)
        CS_REPEAT(false, i, 16, CS_EACH(j, 4) slices[4 * i + j] = (word){0});
    CS_ROLLED
    for (size_t block = 0; block < count; block++)
        CS_EACH(half, 2) cs_put_word(slices, LANES * half + block, cs_get_word(input, 2 * block + half));
    transpose(slices, 0);
}

/* It also makes the cipher's last swap of the halves. */
CS_ROUTINE void NAME(swizzle_out)(slice *slices, uint8_t *output, size_t count)
{
    CS_TRACE((), (blocks));
    CS_COUNT(blocks, count);
    transpose(slices, 1);
    CS_ROLLED
    for (size_t block = 0; block < count; block++)
        CS_EACH(half, 2) cs_put_word(output, 2 * block + half, cs_get_word(slices, LANES * half + block));
}

CS_INLINE void one_round(slice *target, const slice *source, const int32_t *masks)
{
#define IN(place, mask) source[place] ^ (element)masks[mask]
#define BOX(number, y0, y1, y2, y3, ...)                                                                               \
    {                                                                                                                  \
        word y[4];                                                                                                     \
        sbox_##number(y, (const word[6]){__VA_ARGS__});                                                                \
        target[y0] ^= y[0], target[y1] ^= y[1], target[y2] ^= y[2], target[y3] ^= y[3];                                \
    }
#include "symmetric/des/wiring.h"
}

/* The initial permutation leaves the left half in the even slices, and the right half in the odd ones. */
CS_ROUTINE void NAME(rounds)(slice *slices, const cs_des_sliced_context *des)
{
    CS_TRACE((), (passes));
    CS_COUNT(passes, des->passes);
    CS_ROLLED
    for (size_t round = 0; round < 16 * des->passes; round++) {
        const size_t side = (round ^ round / 16) % 2;
        one_round(slices + side, slices + (side ^ 1), des->masks + des->starts[round]);
    }
}

CS_ROUTINE void NAME(blocks)(const void *context, uint8_t *output, const uint8_t *input, size_t count)
{
    CS_TRACE((), (swipes, full_swipes));
    CS_COUNT(full_swipes, count / LANES);
    word slices[64];
    CS_ROLLED
    for (size_t swipe; count; count -= swipe, input += 8 * swipe, output += 8 * swipe) {
        CS_COUNT(swipes, 1);
        swipe = count < LANES ? count : LANES;
        NAME(swizzle_in)(slices, input, swipe);
        NAME(rounds)(slices, context);
        NAME(swizzle_out)(slices, output, swipe);
    }
}
