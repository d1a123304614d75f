/* GHASH from integer multiplications, with two levels of Karatsuba's method: nine products of words a block. */
#include "symmetric/gcm/gcm.h"

/* With three zeros after each bit, a column's sum of at most eight ones never carries into the next that counts. */
CS_HELPER uint64_t carryless(uint32_t a, uint32_t b)
{
    uint64_t product = 0;
    CS_EACH(place, 4) {
        uint64_t column = 0;
        CS_EACH(i, 4) column ^= (uint64_t)(a & 0x11111111u << i) * (b & 0x11111111u << (place - i) % 4);
        product |= column & UINT64_C(0x1111111111111111) << place;
    }
    return product;
}

/* As integers, highest word first. */
CS_INLINE void two_words(uint32_t product[4], uint32_t a0, uint32_t a1, uint32_t b0, uint32_t b1)
{
    const uint64_t high = carryless(a0, b0), low = carryless(a1, b1), middle = carryless(a0 ^ a1, b0 ^ b1) ^ high ^ low;
    product[0] = (uint32_t)(high >> 32);
    product[1] = (uint32_t)high ^ (uint32_t)(middle >> 32);
    product[2] = (uint32_t)(low >> 32) ^ (uint32_t)middle;
    product[3] = (uint32_t)low;
}

CS_INLINE void multiply(uint32_t a[4], const uint32_t b[4])
{
    uint32_t product[8], middle[4];
    two_words(product, a[0], a[1], b[0], b[1]);
    two_words(product + 4, a[2], a[3], b[2], b[3]);
    two_words(middle, a[0] ^ a[2], a[1] ^ a[3], b[0] ^ b[2], b[1] ^ b[3]);
    CS_EACH(i, 4) middle[i] ^= product[i] ^ product[4 + i];
    CS_EACH(i, 4) product[2 + i] ^= middle[i];
    /* The bits are in reverse, and a product has only 255 of them. */
    CS_UNROLL_BY(8)
    for (unsigned i = 0; i < 8; i++)
        product[i] = product[i] << 1 | (i < 7 ? product[i + 1] >> 31 : 0);
    cs_ghash_reduce(a, product);
}

CS_GHASH_ABSORBER(cs_ghash_multiply, multiply(ghash->sum, ghash->multiples[0]))
