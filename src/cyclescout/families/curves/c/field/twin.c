#include "field/twin.h"

#define MOST_WORDS CS_FIELD_MAX_WORDS
#define STEP(op) csi_montgomery_twin_##op
#include "field/jacobian_steps.h"

FIELD_OP(csi_montgomery_twin_multiply)
{
    field_montgomery(r, a, b, f, f->n);
}

FIELD_OP(csi_montgomery_twin_add)
{
    field_add(r, a, b, f->modulus, f->n);
}

FIELD_OP(csi_montgomery_twin_subtract)
{
    field_subtract(r, a, b, f->modulus, f->n);
}

FIELD_OP(csi_montgomery_twin_halve)
{
    field_halve(r, a, f->modulus, f->n);
}

FIELD_OP(csi_montgomery_twin_jacobian_double)
{
    jacobian_double(r, a, b, f);
}

FIELD_OP(csi_montgomery_twin_jacobian_add_affine)
{
    jacobian_add_affine(r, a, b, f);
}
