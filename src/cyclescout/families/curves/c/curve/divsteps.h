/*
 * Inversion as in Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", with delta starting
 * at one half. DIVSTEPS names the routine, BITS is 15 or 30, and `wide` holds a sum of products of limbs.
 *
 * The pairs (f, g) and (d, e) are interleaved limb by limb. The top limb is signed, and the others are not. Throughout,
 * d x = 2^BITS f and e x = 2^BITS g modulo the modulus. Signed shifts to the right are taken to be arithmetic.
 */
#include "curve/curve.h"

enum { MASK = (1 << BITS) - 1 };

/* It takes (f, g) to (u f + v g, q f + r g). After k steps a row's magnitudes sum to 2^k at most, and none is -2^k. */
typedef struct {
    int32_t u, v, q, r;
} matrix;

typedef struct {
    uint32_t zeta; /* -1/2 - delta, so negative where delta is positive */
    uint32_t f, g; /* their low bits */
} state;

/* A row of the matrix is kept in one word, as u + 2^16 v. */
CS_INLINE matrix fifteen_steps(state *s)
{
    uint32_t zeta = s->zeta, f = s->f, g = s->g, f_row = 1, g_row = 1 << 16;
    CURVE_LOOP (unsigned left = 15; left; left -= UNROLLING) {
        CURVE_UNROLLED (unsigned i = 0; i < UNROLLING; i++) {
            const uint32_t is_odd = field_opaque(0 - (g & 1));
            const uint32_t swaps = field_opaque(is_odd & (uint32_t)((int32_t)zeta >> 31));
            g += ((f & is_odd) ^ swaps) - swaps;
            f += g & swaps;
            g >>= 1;
            g_row += ((f_row & is_odd) ^ swaps) - swaps;
            f_row = (f_row + (g_row & swaps)) << 1;
            zeta = (zeta ^ swaps) - 1;
        }
    }
    s->zeta = zeta, s->f = f, s->g = g;
    f_row += 0x7fff7fff;
    g_row += 0x7fff7fff;
    return (matrix){(int32_t)(f_row & 0xffff) - 0x7fff, (int32_t)(f_row >> 16) - 0x7fff,
                    (int32_t)(g_row & 0xffff) - 0x7fff, (int32_t)(g_row >> 16) - 0x7fff};
}

CS_INLINE void batch_of_steps(matrix *t, state *s)
{
    t->u = t->r = 1;
    t->v = t->q = 0;
    CURVE_LOOP (unsigned half = 0; half < BITS / 15; half++) {
        const matrix a = fifteen_steps(s);
        const int32_t u = t->u, v = t->v, q = t->q, r = t->r;
        t->u = a.u * u + a.v * q, t->v = a.u * v + a.v * r;
        t->q = a.q * u + a.r * q, t->r = a.q * v + a.r * r;
    }
}

/* The multiple of the modulus that clears a sum's low limb. It is at most 2^(BITS - 1) in magnitude. */
CS_INLINE int32_t clearing(wide sum, const cs_curve_divsteps_plan *plan)
{
    return (int32_t)((uint32_t)sum * plan->inverse << (32 - BITS)) >> (32 - BITS);
}

/* pair = t pair / 2^BITS. Where that is modular, each grows by half the modulus at most. */
CS_INLINE void transform(int32_t *pair, const matrix *t, const cs_curve_divsteps_plan *plan, bool is_modular)
{
    const int32_t u = t->u, v = t->v, q = t->q, r = t->r, *modulus = plan->modulus;
    wide x = (wide)u * pair[0] + (wide)v * pair[1], y = (wide)q * pair[0] + (wide)r * pair[1];
    const int32_t x_times = is_modular ? clearing(x, plan) : 0, y_times = is_modular ? clearing(y, plan) : 0;
    x = (x + (wide)x_times * *modulus) >> BITS;
    y = (y + (wide)y_times * *modulus) >> BITS;
    CURVE_LOOP (const int32_t *last = pair + 2 * (plan->limbs - 1); pair != last; pair += 2) {
        modulus++;
        x += (wide)u * pair[2] + (wide)v * pair[3] + (wide)x_times * *modulus;
        y += (wide)q * pair[2] + (wide)r * pair[3] + (wide)y_times * *modulus;
        pair[0] = (int32_t)(x & MASK);
        pair[1] = (int32_t)(y & MASK);
        x >>= BITS;
        y >>= BITS;
    }
    pair[0] = (int32_t)x;
    pair[1] = (int32_t)y;
}

/* Apart from their caller, these have all registers to themselves. */
static CS_ROUTINE void NAMED(next_matrix)(matrix *t, state *s)
{
    batch_of_steps(t, s);
}

static CS_ROUTINE void NAMED(exactly)(int32_t *pair, const matrix *t, const cs_curve_divsteps_plan *plan)
{
    transform(pair, t, plan, false);
}

static CS_ROUTINE void NAMED(modularly)(int32_t *pair, const matrix *t, const cs_curve_divsteps_plan *plan)
{
    transform(pair, t, plan, true);
}

CURVE_COLD void DIVSTEPS(uint32_t *x, const cs_field *f, const void *given, uint32_t *scratch)
{
    CS_TRACE((), ());
    const cs_curve_divsteps_plan *const plan = given;
    const size_t limbs = plan->limbs, n = f->n;
    int32_t *const fg = (int32_t *)scratch, *const de = fg + 2 * limbs;
    CURVE_LOOP (size_t i = 0; i < limbs; i++) {
        const size_t word = i * BITS / 32, shift = i * BITS % 32;
        const uint32_t above = word + 1 < n ? x[word + 1] : 0;
        fg[2 * i] = plan->modulus[i];
        fg[2 * i + 1] = (int32_t)((x[word] >> shift | above << 1 << (31 - shift)) & MASK);
        de[2 * i] = 0;
        de[2 * i + 1] = i == 1;
    }

    state s = {~0u, 0, 0};
    matrix t;
    CURVE_LOOP (size_t left = plan->batches; left; left--) {
        s.f = (uint32_t)fg[0];
        s.g = (uint32_t)fg[1];
        NAMED(next_matrix)(&t, &s);
        NAMED(exactly)(fg, &t, plan);
        NAMED(modularly)(de, &t, plan);
    }
    /* Now f is 1 or -1, and |d| is below 32 times the modulus. Dividing by 2^BITS f brings it below the modulus. */
    t.u = fg[2 * limbs - 2] >> 31 | 1;
    t.v = 0;
    NAMED(modularly)(de, &t, plan);

    const int32_t is_negative = (int32_t)field_opaque((uint32_t)(de[2 * limbs - 2] >> 31));
    int32_t sum = 0;
    uint32_t word = 0, *next = x;
    CURVE_LOOP (size_t i = 0, shift = 0; i < limbs; i++, sum >>= BITS) {
        sum += de[2 * i] + (plan->modulus[i] & is_negative);
        word |= (uint32_t)(sum & MASK) << shift;
        if ((shift += BITS) >= 32) {
            *next++ = word;
            shift -= 32;
            word = (uint32_t)(sum & MASK) >> (BITS - shift);
        }
    }
    FIELD_UNARY(enter, x, x, f);
}
