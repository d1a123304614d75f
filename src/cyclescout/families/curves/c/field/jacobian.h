/* The formulas of a NIST curve, for any variant. NAMED(name) names them, and an element has at most MOST_WORDS. */
#include "field/words.h"

#define STEP(op) f->op
#include "field/jacobian_steps.h"

CS_ROUTINE FIELD_OP(NAMED(jacobian_double))
{
    CS_TRACE((), ());
    jacobian_double(r, a, b, f);
}

CS_ROUTINE FIELD_OP(NAMED(jacobian_add_affine))
{
    CS_TRACE((), ());
    jacobian_add_affine(r, a, b, f);
}
