/* The formulas of X25519 and Ed25519, for any variant. */
#include "field/words.h"

#define STEP(op) f->op
#define SELECT cs_field_select
#include "field25519/steps.h"

CS_ROUTINE FIELD_OP(cs_ladder_step)
{
    CS_TRACE((), ());
    ladder_step(r, a, b, f);
}

CS_ROUTINE FIELD_OP(cs_edwards_double)
{
    CS_TRACE((), ());
    edwards_double(r, a, b, f);
}

CS_ROUTINE FIELD_OP(cs_edwards_double_projective)
{
    CS_TRACE((), ());
    edwards_double_projective(r, a, b, f);
}

CS_ROUTINE FIELD_OP(cs_edwards_add)
{
    CS_TRACE((), ());
    edwards_add(r, a, b, f);
}

CS_ROUTINE FIELD_OP(cs_edwards_add_affine)
{
    CS_TRACE((), ());
    edwards_add_affine(r, a, b, f);
}
