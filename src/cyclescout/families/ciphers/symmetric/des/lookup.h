/*
 * DES with a table for each S-box, which also permutes its output.
 *
 * A half is kept with its first bit at bit 3. The inputs of the even S-boxes then stand in the top six bits of its four
 * bytes, and those of the odd ones four bits higher, so the expansion costs one rotation.
 */
#include "extensions/xbox.h"
#include "symmetric/common/extended.h"
#include "symmetric/des/des.h"

CS_INLINE void exchange(uint32_t *high, uint32_t *low, unsigned distance, uint32_t mask)
{
    const uint32_t differing = (*high >> distance ^ *low) & mask;
    *low ^= differing;
    *high ^= differing << distance;
}

/* The initial permutation, from a block's two words to its right and left halves. Each step is its own inverse. */
CS_INLINE void permute(uint32_t s[2], bool inverse)
{
    const unsigned distances[5] = {4, 16, 2, 8, 1};
    const uint32_t masks[5] = {0x0f0f0f0f, 0x0000ffff, 0x33333333, 0x00ff00ff, 0x55555555};
    CS_EACH(i, 5) {
        const unsigned step = inverse ? 4 - i : i;
        exchange(&s[1 - i % 2], &s[i % 2], distances[step], masks[step]);
    }
}

/* The same with the halves' rotation, in eight instructions that wait for none of the others. */
CS_INLINE void permute_by_xbox(uint32_t s[2], bool inverse)
{
    const uint64_t block = (uint64_t)s[1] << 32 | s[0], *all_maps = cs_des_maps[inverse];
#ifdef CS_HAS_XBOX
    /* Or the compiler loads the maps before the loop over blocks, only to keep them on the stack. */
    __asm__ volatile("" : "+r"(all_maps));
#endif
    CS_EACH(i, 2) {
        const uint64_t *const maps = all_maps + 4 * i;
        s[i] = (uint32_t)(cs_xbox(block, maps[0], 0) | cs_xbox(block, maps[1], 1) | cs_xbox(block, maps[2], 2) |
                          cs_xbox(block, maps[3], 3));
    }
}

#define EVEN(i) cs_des_boxes[2 * i][cs_byte(even, i) >> 2]
#define ODD(i) cs_des_boxes[2 * i + 1][cs_byte(odd, i) >> 2]
/* There are eight tables and four S-box caches, so the later four are read from the data cache. */
#define EVEN_BY_SBOX(i) cs_sbox(cs_des_wide_boxes[2 * i], even, i, i)
#define ODD_BY_SBOX(i) cs_sbox_aliased(cs_des_wide_boxes[2 * i + 1], odd, 0, i)

/* Entries arrive two in a cycle, and are added as they come. */
CS_INLINE uint32_t with_four(uint32_t sum, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return CS_GROUPED(CS_GROUPED(sum ^ CS_GROUPED(a ^ b)) ^ CS_GROUPED(c ^ d));
}
#define WITH(sum, BOX) with_four(sum, BOX(0), BOX(1), BOX(2), BOX(3))

/* The other half, with the S-boxes of this one added. */
CS_INLINE uint32_t one_round(uint32_t other, uint32_t half, const uint32_t key[2], unsigned uses)
{
    const uint32_t even = half ^ key[0], odd = CS_XOR_TURNED(uses, key[1], half, 28);
    if (CS_USES(uses, CS_SBOX))
        return WITH(WITH(other, EVEN_BY_SBOX), ODD_BY_SBOX);
#ifdef CS_HAS_64_BIT
    return WITH(WITH(other, EVEN), ODD);
#else
    uint32_t sum = 0;
    CS_EACH(i, 4) sum ^= EVEN(i) ^ ODD(i);
    return other ^ sum;
#endif
}

/* Between the passes of 3DES the final and initial permutations cancel. */
CS_INLINE void one_block(const cs_des_context *des, uint8_t *output, const uint8_t *input, bool is_unrolled,
                         unsigned uses)
{
    uint32_t s[2] = {cs_get_word(input, 0), cs_get_word(input, 1)};
    if (CS_USES(uses, CS_XBOX)) {
        permute_by_xbox(s, false);
    } else {
        permute(s, false);
        s[0] = CS_TURNED(uses, s[0], 3), s[1] = CS_TURNED(uses, s[1], 3);
    }
    uint32_t right = s[0], left = s[1];
    const uint32_t *keys = des->round_keys, *const end = keys + 32 * des->passes;
    CS_ROLLED
    do {
        CS_REPEAT(is_unrolled, pair, 8, {
            left = one_round(left, right, keys + 4 * pair, uses);
            right = one_round(right, left, keys + 4 * pair + 2, uses);
        });
        const uint32_t swapped = left;
        left = right, right = swapped;
    } while ((keys += 32) != end);
    if (CS_USES(uses, CS_XBOX)) {
        s[0] = right, s[1] = left;
        permute_by_xbox(s, true);
    } else {
        s[0] = CS_TURNED(uses, right, 29), s[1] = CS_TURNED(uses, left, 29);
        permute(s, true);
    }
    CS_EACH(i, 2) cs_put_word(output, i, s[i]);
}

#define VARIANT(name, is_unrolled, uses)                                                                               \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (blocks, passes));                                                                                \
        const cs_des_context *const des = context;                                                                     \
        CS_COUNT(blocks, count);                                                                                       \
        CS_COUNT(passes, count * des->passes);                                                                         \
        CS_ROLLED                                                                                                      \
        for (; count; count--, input += 8, output += 8)                                                                \
            one_block(des, output, input, is_unrolled, uses);                                                          \
    }

#define VARIANTS(suffix, uses)                                                                                         \
    VARIANT(cs_des_rolled##suffix, false, uses)                                                                        \
    VARIANT(cs_des_unrolled##suffix, true, uses)
