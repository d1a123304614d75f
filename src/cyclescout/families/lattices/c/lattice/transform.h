/*
 * The number-theoretic transform of both schemes: Cooley-Tukey butterflies forward, Gentleman-Sande back. A pass takes
 * several layers at once, on values that stay in registers. The file that includes this one defines:
 *
 *     coefficient, LAYERS    the type in memory, and how many layers there are
 *     twiddle, twiddles[]    the powers of the root in bit-reversed order, as `times` takes them
 *     scales[2]              what the inverse's last layer multiplies its sums and its differences by
 *     times(a, twiddle)      their product, reduced
 *     settled(a)             a, reduced to about q/2
 *     finished(a)            a result of `times`, in the range that the inverse promises
 */
#include "lattice/fields.h"

enum { MOST_VALUES = 16 };

/* The `layers` that follow the first `done`. */
CS_INLINE void forward_pass(coefficient *p, unsigned done, unsigned layers)
{
    const unsigned values = 1u << layers, span = CS_COEFFICIENTS >> done, step = span >> layers;
    LATTICE_ROLLED
    for (unsigned node = 1u << done; node != 2u << done; node++, p += span - step) {
        const coefficient *const end = p + step;
        LATTICE_ROLLED
        do {
            int32_t x[MOST_VALUES];
            LATTICE_EACH(i, values)
                x[i] = p[i * step];
            LATTICE_EACH(layer, layers) {
                const unsigned half = values >> (layer + 1);
                LATTICE_EACH(pair, values / 2) {
                    const unsigned block = pair / half, low = pair + block * half;
                    const int32_t product = times(x[low + half], &twiddles[(node << layer) + block]);
                    x[low + half] = x[low] - product;
                    x[low] += product;
                }
            }
            LATTICE_EACH(i, values)
                p[i * step] = (coefficient)x[i];
        } while (++p != end);
    }
}

/*
 * Undoes that pass. The table read backward holds the negated inverses. Sums double in each layer, so the first
 * `settling` values are reduced: the first is the sum of all, and the second that of half as many products.
 */
CS_INLINE void inverse_pass(coefficient *p, unsigned done, unsigned layers, unsigned settling, bool is_last)
{
    const unsigned values = 1u << layers, span = CS_COEFFICIENTS >> done, step = span >> layers;
    LATTICE_ROLLED
    for (unsigned after = 2u << done; after != 1u << done; after--, p += span - step) {
        const coefficient *const end = p + step;
        LATTICE_ROLLED
        do {
            int32_t x[MOST_VALUES];
            LATTICE_EACH(i, values)
                x[i] = p[i * step];
            LATTICE_EACH(undone, layers) {
                const unsigned half = 1u << undone, layer = layers - 1 - undone;
                LATTICE_EACH(pair, values / 2) {
                    const unsigned block = pair / half, low = pair + block * half;
                    const int32_t sum = x[low + half] + x[low], difference = x[low + half] - x[low];
                    if (is_last && layer == 0) {
                        x[low] = finished(times(sum, &scales[0]));
                        x[low + half] = finished(times(difference, &scales[1]));
                    } else {
                        x[low] = sum;
                        x[low + half] = times(difference, &twiddles[(after << layer) - 1 - block]);
                    }
                }
            }
            LATTICE_EACH(i, values)
                p[i * step] = (coefficient)(i < settling ? settled(x[i]) : x[i]);
        } while (++p != end);
    }
}

CS_INLINE void forward_by_layer(coefficient *p)
{
    LATTICE_ROLLED
    for (unsigned done = 0; done != LAYERS; done++)
        forward_pass(p, done, 1);
}

/* It reduces the sums of its second layer and of its fifth. */
CS_INLINE void inverse_by_layer(coefficient *p)
{
    LATTICE_ROLLED
    for (unsigned done = LAYERS - 1; done != 0; done--) {
        if (done == LAYERS - 2 || done == LAYERS - 5)
            inverse_pass(p, done, 1, 1, false);
        else
            inverse_pass(p, done, 1, 0, false);
    }
    inverse_pass(p, 0, 1, 0, true);
}

/* The layers of up to four passes, with 0 for those that it lacks. */
CS_INLINE void forward_merged(coefficient *p, unsigned first, unsigned second, unsigned third, unsigned fourth)
{
    forward_pass(p, 0, first);
    forward_pass(p, first, second);
    if (third)
        forward_pass(p, first + second, third);
    if (fourth)
        forward_pass(p, first + second + third, fourth);
}

CS_INLINE void inverse_merged(coefficient *p, unsigned first, unsigned second, unsigned third, unsigned fourth)
{
    if (fourth)
        inverse_pass(p, first + second + third, fourth, 1, false);
    if (third)
        inverse_pass(p, first + second, third, 1, false);
    inverse_pass(p, first, second, first == 4 ? 2 : 1, false);
    inverse_pass(p, 0, first, 0, true);
}

#define TRANSFORM(name, work)                                                                                          \
    CS_ROUTINE void name(coefficient *p)                                                                               \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        work;                                                                                                          \
    }

#define TRANSFORMS_BY_LAYER(forward, inverse)                                                                          \
    TRANSFORM(forward, forward_by_layer(p))                                                                            \
    TRANSFORM(inverse, inverse_by_layer(p))

#define TRANSFORMS_MERGED(forward, inverse, ...)                                                                       \
    TRANSFORM(forward, forward_merged(p, __VA_ARGS__))                                                                 \
    TRANSFORM(inverse, inverse_merged(p, __VA_ARGS__))
