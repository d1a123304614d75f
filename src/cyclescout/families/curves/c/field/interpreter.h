/* The formulas of a NIST curve as two bytes a step, for the least code. NAMED(name) names them; elements have N words. */
#include "field/words.h"

/* A step has four bits for each of three places, and above them the number of its operation's member in cs_field. */
enum { R = 0, A = 4, B = 8, T = 12 };
#define CODE(op, r, a, b) (uint16_t)(offsetof(cs_field, op) / sizeof(size_t) << 12 | (b) << 8 | (a) << 4 | (r))
#include "field/jacobian_codes.h"

CS_ROUTINE void NAMED(interpret)(uint32_t *r, const uint32_t *a, const uint32_t *b, const cs_field *f,
                                 const uint16_t *steps, size_t count)
{
    CS_TRACE((count), ());
    uint32_t t[4 * N];
    const uint32_t *const starts[] = {r, a, b, t};
#define PLACE(bits) (starts[(bits) >> 2 & 3] + ((bits) & 3) * N)
    FIELD_LOOP (; count; count--) {
        const unsigned step = *steps++;
        cs_field_op *const op = *(cs_field_op *const *)((const size_t *)f + (step >> 12));
        op((uint32_t *)PLACE(step), PLACE(step >> 4), PLACE(step >> 8), f);
    }
}

#define INTERPRETED(name)                                                                                              \
    CS_ROUTINE FIELD_OP(NAMED(interpreted_##name))                                                                     \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        NAMED(interpret)(r, a, b, f, name##_steps, sizeof name##_steps / sizeof *name##_steps);                        \
    }

INTERPRETED(jacobian_double)
INTERPRETED(jacobian_add_affine)
