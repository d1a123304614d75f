/*
 * Montgomery's arithmetic on LIMBS limbs of BITS bits, so that a whole column of products fits in 64 bits and no
 * addition needs a carry flag. NAMED(name) names the routines. `prime` has signed limbs, most of them zero, INVERSE is
 * -1 / prime modulo 2^BITS, and a plain number has N words.
 */
#define FIELD_UNROLLED
#include "field/words.h"

#define LIMB_MASK ((1u << BITS) - 1)

/* r = t mod prime, for signed limbs whose value is from -prime to below the prime. */
CS_INLINE void settle(uint32_t *r, const int32_t *t)
{
    int32_t carry = 0;
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++)
        carry = (carry + t[i]) >> BITS;
    const int32_t negative = (int32_t)field_opaque((uint32_t)carry);
    carry = 0;
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++) {
        carry += t[i] + (prime[i] & negative);
        r[i] = (uint32_t)carry & LIMB_MASK;
        carry >>= BITS;
    }
}

CS_INLINE void multiply(uint32_t *r, const uint32_t *a, const uint32_t *b, bool squares)
{
    int32_t quotient[LIMBS], t[LIMBS];
    int64_t sum = 0;
    FIELD_LOOP (size_t k = 0; k < 2 * LIMBS; k++) {
        FIELD_LOOP (size_t i = 0; i < LIMBS; i++) {
            const size_t j = k - i;
            if (i > k || j >= LIMBS)
                continue;
            if (!squares || i <= j)
                sum += (int64_t)((uint64_t)(squares && i < j ? 2 * a[i] : a[i]) * b[j]);
            if (j && prime[j])
                sum += (int64_t)quotient[i] * prime[j];
        }
        if (k < LIMBS) {
            quotient[k] = (int32_t)((uint32_t)sum * INVERSE & LIMB_MASK);
            sum += (int64_t)quotient[k] * prime[0];
        } else {
            t[k - LIMBS] = (int32_t)((uint32_t)sum & LIMB_MASK) - prime[k - LIMBS];
        }
        sum >>= BITS;
    }
    settle(r, t);
}

CS_ROUTINE FIELD_OP(NAMED(multiply))
{
    CS_TRACE((), ());
    multiply(r, a, b, false);
}

CS_ROUTINE FIELD_OP(NAMED(square))
{
    CS_TRACE((), ());
    multiply(r, a, a, true);
}

CS_ROUTINE FIELD_OP(NAMED(add))
{
    CS_TRACE((), ());
    int32_t t[LIMBS];
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++)
        t[i] = (int32_t)(a[i] + b[i]) - prime[i];
    settle(r, t);
}

CS_ROUTINE FIELD_OP(NAMED(subtract))
{
    CS_TRACE((), ());
    int32_t t[LIMBS];
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++)
        t[i] = (int32_t)a[i] - (int32_t)b[i];
    settle(r, t);
}

#ifdef HAS_A24
CS_ROUTINE FIELD_OP(NAMED(add_a24))
{
    CS_TRACE((), ());
    enum { TOP_BITS = 255 - (LIMBS - 1) * BITS };
    int32_t t[LIMBS];
    uint64_t sum = 0;
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++) {
        sum = (sum >> BITS) + (uint64_t)a[i] * 121665 + b[i];
        t[i] = (int32_t)((uint32_t)sum & (i < LIMBS - 1 ? LIMB_MASK : (1u << TOP_BITS) - 1)) - prime[i];
    }
    t[0] += 19 * (int32_t)(sum >> TOP_BITS);
    settle(r, t);
}
#else
CS_ROUTINE FIELD_OP(NAMED(halve))
{
    CS_TRACE((), ());
    const int32_t odd = (int32_t)field_mask(a[0] & 1);
    int32_t sum = (int32_t)a[0] + (prime[0] & odd);
    FIELD_LOOP (size_t i = 1; i <= LIMBS; i++) {
        const uint32_t below = (uint32_t)sum & LIMB_MASK;
        sum = (sum >> BITS) + (i < LIMBS ? (int32_t)a[i] + (prime[i] & odd) : 0);
        r[i - 1] = below >> 1 | ((uint32_t)sum & 1) << (BITS - 1);
    }
}
#endif

CS_ROUTINE FIELD_OP(NAMED(enter))
{
    CS_TRACE((), ());
    uint32_t t[LIMBS];
    FIELD_LOOP (size_t i = 0; i < LIMBS; i++) {
        const size_t word = i * BITS / 32;
        const uint64_t pair = (uint64_t)(word + 1 < N ? a[word + 1] : 0) << 32 | a[word];
        t[i] = (uint32_t)(pair >> i * BITS % 32) & LIMB_MASK;
    }
    NAMED(multiply)(r, t, f->entry_factor, f);
}

CS_ROUTINE FIELD_OP(NAMED(leave))
{
    static const uint32_t one[LIMBS] = {1};
    CS_TRACE((), ());
    uint32_t t[LIMBS];
    NAMED(multiply)(t, a, one, f);
    FIELD_LOOP (size_t i = 0; i < N; i++) {
        const size_t limb = i * 32 / BITS, shift = i * 32 % BITS;
        _Static_assert(BITS == 28 || N == 8, "or a word would span three limbs");
        r[i] = t[limb] >> shift | t[limb + 1] << (BITS - shift);
    }
}
