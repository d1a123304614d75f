#include "pk/pk.h"

CS_ROUTINE cs_pk_status cs_pk_group_power(const cs_pk_program *program, const cs_pk_group *group, uint8_t *output,
                                          const uint8_t *base, size_t length, const uint8_t *exponent,
                                          const uint8_t *factor, cs_limb *workspace)
{
    CS_TRACE((), (factors));
    const cs_ring_method *method = program->ring;
    cs_limb *x = workspace + cs_limbs_for(group->exponent_bits);
    cs_pk_status status = cs_pk_load(x, base, length, method, group->modulus);
    if (status != CS_PK_OK)
        return status;
    cs_mp_from_bytes(workspace, exponent, (group->exponent_bits + 7) / 8);

    cs_ring ring;
    cs_limb *scratch = cs_ring_open(&ring, method, group->modulus, x);
    method->enter(x, &ring, scratch);
    program->power->power(x, &(cs_exponent){workspace, group->exponent_bits}, program->power, &ring, scratch);
    if (factor) {
        CS_COUNT(factors, 1);
        if ((status = cs_pk_load(scratch, factor, length, method, group->modulus)) != CS_PK_OK)
            return status;
        method->enter(scratch, &ring, scratch + ring.digits);
        cs_ring_multiply(x, x, scratch, &ring, scratch + ring.digits);
    }
    method->leave(x, &ring, scratch);
    cs_mp_to_bytes(output, x, length);
    return CS_PK_OK;
}
