/*
 * Rounds go in fours, after which every word is back in its place.
 *
 * Decryption takes the words in reverse order. Each mixing then undoes the other.
 */
#include "symmetric/common/extended.h"
#include "symmetric/mars/mars.h"

/* A round looks each half of the S-box up twice, so each has two S-box caches. */
#define S0(x, byte) CS_ENTRY(uses, cs_mars_sbox, x, (byte) / 2, byte)
#define S1(x, byte) CS_ENTRY(uses, cs_mars_sbox + 256, x, 2 + (byte) / 2, byte)
#define WORDS_OF_ROUND(r) uint32_t *const a = &s[r], *const b = &s[(r + 1) % 4], *const c = &s[(r + 2) % 4],           \
                                   *const d = &s[(r + 3) % 4]

CS_INLINE void mix_forward(uint32_t s[4], unsigned uses)
{
    CS_EACH(r, 4) {
        WORDS_OF_ROUND(r);
        *b = (*b ^ S0(*a, 0)) + S1(*a, 1);
        *c += S0(*a, 2);
        *d ^= S1(*a, 3);
        *a = CS_TURNED(uses, *a, 8) + (r == 0 ? *d : r == 1 ? *b : 0);
    }
}

CS_INLINE void mix_backward(uint32_t s[4], unsigned uses)
{
    CS_EACH(r, 4) {
        WORDS_OF_ROUND(r);
        *a -= r == 2 ? *d : r == 3 ? *b : 0;
        *b ^= S1(*a, 0);
        *c -= S0(*a, 3);
        *d = (*d - S1(*a, 2)) ^ S0(*a, 1);
        *a = CS_TURNED(uses, *a, 24);
    }
}

/* SBOX takes 8 bits and this look-up 9. Choosing between two tables would cost as much as the load's address does. */
CS_INLINE void keyed_rounds(uint32_t s[4], const uint32_t *keys, unsigned pass, bool is_first_half, bool inverse,
                            unsigned uses)
{
    CS_EACH(r, 4) {
        WORDS_OF_ROUND(r);
        const uint32_t *const pair = inverse ? keys + 34 - 8 * pass - 2 * r : keys + 4 + 8 * pass + 2 * r;
        const uint32_t plain = inverse ? CS_TURNED(uses, *a, 19) : *a, turned = inverse ? *a : CS_TURNED(uses, *a, 13);
        const uint32_t sum = plain + pair[0], product = turned * pair[1];
        const uint32_t middle = cs_rotl32(sum, CS_USES(uses, CS_ROLX) ? product >> 27 : cs_rotl32(product, 5));
        const uint32_t right = CS_TURNED(uses, product, 10);
        /* The next round waits for `left` in the first half, where the entry comes last, and then for `right`. */
        const uint32_t entry = cs_mars_sbox[sum % 512];
        const uint32_t added = is_first_half ? entry ^ CS_GROUPED(CS_TURNED(uses, product, 5) ^ right)
                                             : CS_XOR_TURNED(uses, entry, product, 5) ^ right;
        const uint32_t left = cs_rotl32(added, right);
        *a = inverse ? plain : turned;
        *c += inverse ? -middle : middle;
        *(is_first_half ? b : d) += inverse ? -left : left;
        if (is_first_half)
            *d ^= right;
        else
            *b = CS_XOR_TURNED(uses, *b, product, 10);
    }
}

CS_INLINE void one_block(const uint32_t *keys, uint8_t *output, const uint8_t *input, bool inverse, bool is_unrolled,
                         unsigned uses)
{
    const unsigned order = inverse ? 3 : 0;
    uint32_t s[4];
    CS_EACH(i, 4) s[i ^ order] = cs_get_word(input, i) + keys[(inverse ? 36 : 0) + i];
    CS_REPEAT(is_unrolled, pass, 2, mix_forward(s, uses));
    CS_REPEAT(is_unrolled, pass, 2, keyed_rounds(s, keys, pass, true, inverse, uses));
    CS_REPEAT(is_unrolled, pass, 2, keyed_rounds(s, keys, 2 + pass, false, inverse, uses));
    CS_REPEAT(is_unrolled, pass, 2, mix_backward(s, uses));
    CS_EACH(i, 4) cs_put_word(output, i, s[i ^ order] - keys[(inverse ? 0 : 36) + i]);
}

#define VARIANTS(suffix, uses)                                                                                         \
    CS_BLOCK_BY_BLOCK(cs_mars_encrypt_rolled##suffix, 16, one_block, false, false, uses)                               \
    CS_BLOCK_BY_BLOCK(cs_mars_encrypt_unrolled##suffix, 16, one_block, false, true, uses)                              \
    CS_BLOCK_BY_BLOCK(cs_mars_decrypt_rolled##suffix, 16, one_block, true, false, uses)                                \
    CS_BLOCK_BY_BLOCK(cs_mars_decrypt_unrolled##suffix, 16, one_block, true, true, uses)
