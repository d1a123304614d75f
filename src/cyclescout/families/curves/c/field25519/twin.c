#include "field/twin.h"
#include "field25519/fold.h"

#define STEP(op) csi_p25519_twin_##op
#define SELECT field_select
#include "field25519/steps.h"

FIELD_OP(csi_p25519_twin_multiply)
{
    fold_multiply(r, a, b);
}

FIELD_OP(csi_p25519_twin_add)
{
    fold_add(r, a, b);
}

FIELD_OP(csi_p25519_twin_subtract)
{
    fold_subtract(r, a, b);
}

FIELD_OP(csi_p25519_twin_add_a24)
{
    fold_add_a24(r, a, b);
}

FIELD_OP(csi_p25519_twin_ladder_step)
{
    ladder_step(r, a, b, f);
}

FIELD_OP(csi_p25519_twin_edwards_double)
{
    edwards_double(r, a, b, f);
}

FIELD_OP(csi_p25519_twin_edwards_double_projective)
{
    edwards_double_projective(r, a, b, f);
}

FIELD_OP(csi_p25519_twin_edwards_add)
{
    edwards_add(r, a, b, f);
}

FIELD_OP(csi_p25519_twin_edwards_add_affine)
{
    edwards_add_affine(r, a, b, f);
}
