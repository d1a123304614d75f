#include "pk/pk.h"

CS_ROUTINE cs_pk_status cs_pk_rsa_private(const cs_pk_program *program, const cs_pk_private_key *key, uint8_t *output,
                                          const uint8_t *input, size_t length, const uint8_t *random,
                                          cs_limb *workspace)
{
    CS_TRACE((), (checks));
    cs_pk_status status = cs_pk_load(workspace, input, length, program->ring, key->public_key->modulus);
    if (status != CS_PK_OK)
        return status;
    const cs_pk_request request = {program, key, input, random, length};
    program->operate(&request, workspace);
    CS_COUNT(checks, program->check != NULL);
    if (program->check && !program->check(&request, workspace))
        return CS_PK_CHECK_FAILED;
    cs_mp_to_bytes(output, workspace, length);
    return CS_PK_OK;
}
