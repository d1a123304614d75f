#include "pk/pk.h"

CS_ROUTINE cs_pk_status cs_pk_rsa_public(const cs_pk_program *program, const cs_pk_key *key, uint8_t *output,
                                         const uint8_t *input, size_t length, cs_limb *workspace)
{
    CS_TRACE((), ());
    cs_pk_status status = cs_pk_load(workspace, input, length, program->ring, key->modulus);
    if (status != CS_PK_OK)
        return status;
    cs_pk_raise(workspace, key, program->ring, program->power);
    cs_mp_to_bytes(output, workspace, length);
    return CS_PK_OK;
}
