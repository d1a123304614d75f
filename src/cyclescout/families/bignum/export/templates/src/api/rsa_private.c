#include "api/internal.h"

cyclescout_status cyclescout_rsa_private(const cyclescout_key *key, uint8_t *output, const uint8_t *input,
                                         size_t length, const uint8_t *random, uint32_t *workspace,
                                         size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit(key, CYCLESCOUT_RSA_PRIVATE, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cs_pk_program *program = open->stage->program;
    if (program->blind && !random)
        return CYCLESCOUT_BAD_ARGUMENT;
    status = (cyclescout_status)cs_pk_rsa_private(program, &open->private_key, output, input, length, random, workspace);
    cyclescout_wipe(workspace, open->stage->workspace_words);
    cyclescout_wipe_frames(open->stage->stack_bytes);
    return status;
}

size_t cyclescout_random_bytes(const cyclescout_key *key)
{
    const cyclescout_stage *stage = cyclescout_opened(key)->stage;
    return stage && stage->program->blind ? cyclescout_modulus_bytes(key) + 2 * CS_PK_BLINDING_BYTES : 0;
}
