/* The routines of block.h in portable C, for the tracer and for processors that lack a kernel's instructions. */
#include "ct/select.h"

CS_INLINE cs_limb cs_block_row(cs_limb *t, const cs_limb *a, cs_limb x)
{
    cs_limb carry = 0;
    for (size_t i = 0; i < CS_BLOCK_LIMBS; i++) {
        cs_double_limb sum = cs_multiply_add(a[i], x, t[i], carry);
        t[i] = (cs_limb)sum;
        carry = cs_high(sum);
    }
    return carry;
}

CS_INLINE void cs_block_product(cs_limb *t, const cs_limb *a, const cs_limb *b)
{
    for (size_t i = 0; i < CS_BLOCK_LIMBS; i++)
        t[i] = 0;
    for (size_t i = 0; i < CS_BLOCK_LIMBS; i++)
        t[CS_BLOCK_LIMBS + i] = cs_block_row(t + i, a, b[i]);
}

CS_INLINE cs_limb cs_block_reduce(cs_limb *t, const cs_limb *m, cs_limb inverse)
{
    cs_limb carry = 0;
    for (size_t i = 0; i < CS_BLOCK_LIMBS; i++) {
        cs_limb q = t[i] * inverse;
        t[CS_BLOCK_LIMBS + i] = cs_add_carrying(t[CS_BLOCK_LIMBS + i], cs_block_row(t + i, m, q), &carry);
        t[i] = q;
    }
    return carry;
}

CS_INLINE void cs_block_montgomery(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_limb *m, cs_limb inverse)
{
    cs_limb t[2 * CS_BLOCK_LIMBS];
    cs_block_product(t, a, b);
    cs_subtract_masked(r, t + CS_BLOCK_LIMBS, m, CS_BLOCK_LIMBS, cs_block_reduce(t, m, inverse));
}

CS_ROUTINE CS_BLOCK_PRODUCT(CS_KERNEL(block_product))
{
    CS_TRACE((), ());
    cs_block_product(t, a, b);
}

CS_ROUTINE CS_BLOCK_SQUARE(CS_KERNEL(block_square))
{
    CS_TRACE((), ());
    cs_block_product(t, a, a);
}

CS_ROUTINE CS_BLOCK_REDUCE(CS_KERNEL(block_reduce))
{
    CS_TRACE((), ());
    return cs_block_reduce(t, m, inverse);
}

CS_ROUTINE CS_BLOCK_MONTGOMERY_PRODUCT(CS_KERNEL(montgomery_product))
{
    CS_TRACE((), ());
    cs_block_montgomery(r, a, b, m, inverse);
}

CS_ROUTINE CS_BLOCK_MONTGOMERY_SQUARE(CS_KERNEL(montgomery_square))
{
    CS_TRACE((), ());
    cs_block_montgomery(r, a, a, m, inverse);
}

CS_ROUTINE CS_BLOCK_ACCUMULATE(CS_KERNEL(accumulate))
{
    CS_TRACE((), ());
    for (size_t i = 0; i < CS_BLOCK_LIMBS; i++)
        t[i] = cs_add_carrying(t[i], a[i], &carry);
    return carry;
}

#ifdef CS_OWN_SELECT
CS_ROUTINE CS_BLOCK_SELECT(CS_KERNEL(select))
{
    CS_TRACE((entries, n), ());
    cs_gather(room, table, entries, index, n, CS_WIDEST_SELECT);
    return room;
}
#endif
